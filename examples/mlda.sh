#!/bin/sh
# Usage: DMH_SERVER=… DMH_KEY=… sh mlda.sh data.tsv samples.tsv
set -eu
call() { curl -sS --fail-with-body -H "Authorization: Bearer $DMH_KEY" "$@"; }

experiment=$(call -F "data=@$1" -F "samples=@$2" "$DMH_SERVER/v1/experiments" | jq -er '.id // error(.detail)')
job=$(call -d '{"method": "mlda", "params": {"baseline": "sensitive"}}' "$DMH_SERVER/v1/experiments/$experiment/jobs?wait=600" | jq -er '.id // error(.detail)')
call "$DMH_SERVER/v1/jobs/$job/loci?format=tsv"
