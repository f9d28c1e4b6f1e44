#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER CMAKE_ARGUMENT...
# Installs the build, moves the tree, and builds and runs the example against it.
set -euo pipefail
cmake=$1
build=$2
source=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

tree="$scratch/moved tree"
"$cmake" --install "$build" --prefix "$scratch/first" >/dev/null
mv first "$tree"
library=$(find "$tree" -name libopfit.so)

[[ $(find "$tree/include" -type f) == "$tree/include/opfit/opfit.h" ]] || fail "not one header"
if nm --dynamic --defined-only --demangle "$library" |
  grep -vE '^\S+ \S ((typeinfo|typeinfo name|vtable) for )?(opfit::v1::|OPFIT_1)'; then
  fail "the library exports more than its header declares"
fi

"$cmake" -S "$source/examples" -B example -DCMAKE_PREFIX_PATH="$tree" -DCMAKE_CXX_STANDARD=17 \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Wpedantic -Werror" -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON \
  "${@:3}" >/dev/null
"$cmake" --build example

for file in "$tree/bin/opfit" "$library"; do
  if ldd "$file" | grep -F '=>' | grep -vF "=> $tree/" | grep -vE '=> (/usr)?/lib(64)?/'; then
    fail "$file needs a library from outside the tree and the system"
  fi
done

"$tree/bin/opfit" partition "$source/samples/ssd_l2norm.onnxtxt" -t kv260 --dim batch=1 -o plan
example/run_plan plan | tee vendor.txt
example/run_plan plan --cpu | tee cpu.txt
example/run_plan "$source/samples/ssd_l2norm.onnxtxt" 2>open.txt && fail "ran an open shape"
grep -qF "the size of 'image' is open" open.txt || fail "no message for an open shape"
example/run_plan gone 2>gone.txt && fail "ran a missing plan"
grep -qF "gone: cannot read" gone.txt || fail "the library's Error was not caught"

[[ $(grep -c "^The vendor's runtime runs 0[02]_target.onnx" vendor.txt) == 2 ]] ||
  fail "the callback did not get both target pieces"
grep -qx "Target pieces on the CPU: 2" cpu.txt || fail "the run on the CPU does not say so"
grep -q "^boxes: 1280 float32, the largest [1-9]" vendor.txt || fail "no boxes"
diff <(tail -n 2 vendor.txt) <(tail -n 2 cpu.txt) || fail "the callback changed the results"
