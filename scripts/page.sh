#!/usr/bin/env bash
# Usage: page.sh lint|format|test
# Runs that script of report/page/package.json, after installing the packages that it pins.
set -euo pipefail
cd "$(dirname "$0")/../report/page"

stamp=node_modules/.complete
if [[ ! -f $stamp || $(<"$stamp") != "$(sha256sum package-lock.json)" ]]; then
  ../../scripts/with_node.sh npm ci --include=dev --loglevel=error
  sha256sum package-lock.json >"$stamp"
fi
exec ../../scripts/with_node.sh npm run --silent "$1"
