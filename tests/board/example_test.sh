#!/usr/bin/env bash
# Usage: example_test.sh ARCHIVE
# Builds the example against the archive as docs/boards.md does, moves the tree, and runs it.
set -euo pipefail
# shellcheck source=tests/install/unpack.sh
source "$(dirname "$0")/../install/unpack.sh" "$1"
mv "$tree" opfit-aarch64

# shellcheck disable=SC2016  # the loader expands $ORIGIN
aarch64-linux-gnu-g++ "$checkout/examples/run_plan.cpp" -o opfit-aarch64/bin/run_plan \
  -Iopfit-aarch64/include -Lopfit-aarch64/lib -lopfit \
  -Wl,-rpath-link,opfit-aarch64/lib/opfit -Wl,-rpath,'$ORIGIN/../lib'
mv opfit-aarch64 "$tree"

board() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }

# The example takes its own C++ runtime from the board.
board -E LD_TRACE_LOADED_OBJECTS=1 "$tree/bin/run_plan" >libraries.txt
grep -F "libopfit.so.1 => $tree/" libraries.txt
if grep -F '=>' libraries.txt | grep -vF "=> $tree/" | grep -vE "$glibc |lib(gcc_s|stdc\+\+)\.so"; then
  fail "the example loads a library from outside the tree"
fi

do_main_job "$tree" board "$tree/bin/opfit"
board "$tree/bin/run_plan" plan | grep "^boxes: 1280 float32, the largest [1-9]"
