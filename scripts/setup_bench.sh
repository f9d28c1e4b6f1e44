#!/usr/bin/env bash
# Installs bench/environment.yml into .deps/bench/, unless that is already done.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

prefix=$PWD/.deps/bench
mapfile -t packages < <(packages_in bench/environment.yml)

if ! is_complete "$prefix" "${packages[@]}"; then
  # Standard output is left to the benchmark's table.
  echo "Installing bench/environment.yml from conda-forge into .deps/bench/" >&2
  install_packages "$prefix" "${packages[@]}" >&2
  mark_complete "$prefix" "${packages[@]}"
fi
