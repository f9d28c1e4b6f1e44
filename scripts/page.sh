#!/usr/bin/env bash
# Usage: page.sh lint|format|test
# Runs that script of report/page/package.json, after installing the packages that it pins.
set -euo pipefail
cd "$(dirname "$0")/.."
# scripts/setup.sh puts Node.js there if the system has none that is new enough.
PATH=$PWD/.deps/env/bin:$PATH
cd report/page

stamp=node_modules/.complete
if [[ ! -f $stamp || $(<"$stamp") != "$(sha256sum package-lock.json)" ]]; then
  npm ci --include=dev --loglevel=error
  sha256sum package-lock.json >"$stamp"
fi
exec npm run --silent "$1"
