#!/usr/bin/env bash
# Usage: browser_test.sh OPFIT
# Runs report/page/tests/ in the browser that OPFIT_CHROMIUM names, or else in any Chromium on the PATH.
set -euo pipefail

# Ubuntu's chromium-browser may be a stub that only says how to install it.
find_browser() {
  local name
  for name in "$@"; do
    if "$name" --version &>/dev/null; then
      type -P "$name"
      return
    fi
  done
  return 1
}

if [[ -n ${OPFIT_CHROMIUM:-} ]]; then
  if ! browser=$(find_browser "$OPFIT_CHROMIUM"); then
    echo "OPFIT_CHROMIUM=$OPFIT_CHROMIUM is not a browser that starts." >&2
    exit 1
  fi
elif ! browser=$(find_browser chromium chromium-browser google-chrome); then
  echo "The HTML report's tests were not run. Install Chromium, or name it in OPFIT_CHROMIUM."
  exit 77
fi

OPFIT=$(realpath "$1") OPFIT_CHROMIUM=$browser exec "$(dirname "$0")/../../scripts/page.sh" test
