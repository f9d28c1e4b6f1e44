#!/usr/bin/env bash
# Usage: oracles/ask.sh TOOL [--install-only | ARGUMENT...]
# Installs the tool that oracles/TOOL/requirements.txt pins into .deps/oracles/, and asks it again.
# A tool that pip cannot install has an install.sh there, which makes bin/python.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

tool=${1:?usage: oracles/ask.sh TOOL}
prefix=$PWD/.deps/oracles/$tool
mapfile -t packages <"oracles/$tool/requirements.txt"

if ! is_complete "$prefix" "${packages[@]}"; then
  if [[ -x oracles/$tool/install.sh ]]; then
    "oracles/$tool/install.sh" "$prefix" "${packages[@]}"
  else
    .deps/env/bin/python -m venv --clear "$prefix"
    "$prefix/bin/pip" install --quiet --requirement "oracles/$tool/requirements.txt"
  fi
  mark_complete "$prefix" "${packages[@]}"
fi
[[ ${2:-} == --install-only ]] || "$prefix/bin/python" -B -m "oracles.$tool.ask" "${@:2}"
