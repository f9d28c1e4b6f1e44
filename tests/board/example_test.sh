#!/usr/bin/env bash
# Usage: example_test.sh ARCHIVE
# Builds the example against the archive as docs/boards.md does, moves the tree, and runs it.
set -euo pipefail

source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar -xf "$1" -C "$scratch"
cd "$scratch"

# shellcheck disable=SC2016  # the loader expands $ORIGIN
aarch64-linux-gnu-g++ "$source/examples/run_plan.cpp" -o opfit-aarch64/bin/run_plan \
  -Iopfit-aarch64/include -Lopfit-aarch64/lib -lopfit \
  -Wl,-rpath-link,opfit-aarch64/lib/opfit -Wl,-rpath,'$ORIGIN/../lib'
mv opfit-aarch64 moved

board() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }

# Every library but the C and C++ runtimes must come from the archive.
board -E LD_TRACE_LOADED_OBJECTS=1 moved/bin/run_plan >libraries.txt
grep -F "libopfit.so.1 => $(pwd -P)/moved/" libraries.txt
if grep -F '=>' libraries.txt | grep -vF "=> $(pwd -P)/moved/" |
  grep -vE '^\s*lib(c|m|gcc_s|stdc\+\+)\.so'; then
  exit 1
fi

board moved/bin/opfit partition "$source/samples/ssd_l2norm.onnxtxt" -t kv260 --dim batch=1 -o plan
board moved/bin/run_plan plan | grep "^boxes: 1280 float32, the largest [1-9]"
