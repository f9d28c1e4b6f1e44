#!/usr/bin/env bash
# Usage: find_package_test.sh ARCHIVE CMAKE CMAKE_ARGUMENT...
# Builds a copy of the examples against the unpacked archive, and runs them.
set -euo pipefail
# shellcheck source=tests/install/unpack.sh
source "$(dirname "$0")/unpack.sh" "$1"
cmake=$2
model=$tree/share/opfit/samples/ssd_l2norm.onnxtxt

cp -r "$checkout/examples" source
"$cmake" -S source -B example -DCMAKE_PREFIX_PATH="$tree" -DCMAKE_CXX_STANDARD=17 \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wpedantic -Werror" -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON \
  "${@:3}" >/dev/null
"$cmake" --build example

"$tree/bin/opfit" partition "$model" -t kv260 --dim batch=1 -o plan
example/run_plan plan | tee vendor.txt
example/run_plan plan --cpu | tee cpu.txt
example/run_plan "$model" 2>open.txt && fail "ran an open shape"
grep -qF "the size of 'image' is open" open.txt || fail "no message for an open shape"
example/run_plan gone 2>gone.txt && fail "ran a missing plan"
grep -qF "gone: cannot read" gone.txt || fail "the library's Error was not caught"

[[ $(grep -c "^The vendor's runtime runs 0[02]_target.onnx" vendor.txt) == 2 ]] ||
  fail "the callback did not get both target pieces"
grep -qx "Target pieces on the CPU: 2" cpu.txt || fail "the run on the CPU does not say so"
grep -q "^boxes: 1280 float32, the largest [1-9]" vendor.txt || fail "no boxes"
diff <(tail -n 2 vendor.txt) <(tail -n 2 cpu.txt) || fail "the callback changed the results"

example/fix_and_check "$tree/share/opfit/samples/yolor_inplace.onnxtxt" inferentia1 fixed.onnx | tee fixed.txt
grep -q "^Before: 1 target and 1 fallback" fixed.txt || fail "the model was not in pieces"
grep -q "^After: 1 target and 0 fallback" fixed.txt || fail "the model was not made whole"
[[ -s fixed.onnx && -s fixed.onnx.html ]] || fail "the model or its report is missing"
status=0
example/fix_and_check "$model" kv260 split.onnx batch=1 || status=$?
[[ $status == 1 ]] || fail "a model in pieces did not fail its check"
