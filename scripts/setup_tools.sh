#!/usr/bin/env bash
# Usage: setup_tools.sh FOLDER
# Installs FOLDER/environment.yml into .deps/, under the folder's name, unless that is already done.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

prefix=$PWD/.deps/${1##*/}
mapfile -t packages < <(packages_in "$1/environment.yml")

if ! is_complete "$prefix" "${packages[@]}"; then
  # Standard output is left to the benchmark's table.
  echo "Installing $1/environment.yml from conda-forge into .deps/${1##*/}/" >&2
  install_packages "$prefix" "${packages[@]}" >&2
  mark_complete "$prefix" "${packages[@]}"
fi
