# Usage: DMH_SERVER=… DMH_KEY=… python3 mlda.py data.tsv samples.tsv
import os
import sys

import requests


def call(verb, path, **options):
    headers = {"Authorization": "Bearer " + os.environ["DMH_KEY"]}
    response = requests.request(verb, os.environ["DMH_SERVER"] + path, headers=headers, timeout=600, **options)
    if not response.ok:
        sys.exit(response.json()["detail"])
    return response.json()


with open(sys.argv[1], "rb") as data, open(sys.argv[2], "rb") as samples:
    experiment = call("POST", "/v1/experiments", files={"data": data, "samples": samples})
job = call("POST", f"/v1/experiments/{experiment['id']}/jobs", json={"method": "mlda", "params": {"baseline": "sensitive"}})
while job["finished_at"] is None:
    job = call("GET", f"/v1/jobs/{job['id']}?wait=30")
if job["state"] != "succeeded":
    sys.exit(f"{job['state']}: {job['error']}")
for warning in job["warnings"]:
    print(warning, file=sys.stderr)

path = job["tables"]["loci"]["url"]
while path:
    page = call("GET", path)
    for locus in page["items"]:
        print(locus["probe"], locus["direction"])
    path = page["next"]
