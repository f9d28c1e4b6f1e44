#!/usr/bin/env bash
# Usage: setup_sanitizers.sh CLANG
# Configures build-sanitizers/, unless that is already done. scripts/setup.sh must have run.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

if ! command -v "$1" >/dev/null; then
  echo "The sanitizers and fuzzers need $1, with its runtimes and lld." >&2
  echo "On Debian: apt-get install clang-22 libclang-rt-22-dev lld-22 llvm-22" >&2
  exit 1
fi
configure_once build-sanitizers -DCMAKE_CXX_COMPILER="$1" -DOPFIT_BUNDLED="$PWD/build/bundled" \
  -DCMAKE_PROJECT_opfit_INCLUDE="$PWD/cmake/sanitizers.cmake" -DOPFIT_PRECOMPILE_HEADERS=ON
