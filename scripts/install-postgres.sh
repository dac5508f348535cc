#!/bin/sh
# Installs PostgreSQL's server programs with the system's package manager.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

as_root() {
	if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

echo "Installing PostgreSQL." >&2
if has brew; then
	brew install postgresql@17
elif has apt-get; then
	as_root apt-get update
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql
elif has dnf; then
	# RHEL 8 and 9 default to a version that is too old, and keep newer ones as modules.
	as_root dnf module enable -y postgresql:16 2>/dev/null || true
	as_root dnf install -y postgresql-server
elif has zypper; then
	as_root zypper --non-interactive install postgresql-server
elif has pacman; then
	as_root pacman -S --needed --noconfirm postgresql
elif has apk; then
	as_root apk add postgresql
else
	echo "Found no package manager. Install PostgreSQL 14 or later (on macOS: https://brew.sh or Postgres.app), and run this again." >&2
	exit 1
fi

go run ./internal/localpg/findpg
