#!/usr/bin/env bash
# Usage: tidy.sh CLANG_TIDY FILE...
# Runs clang-tidy on each file with the flags of the build that compiles it. A file that both builds
# compile is checked as native code, and also as aarch64 code if it asks which it is.
set -euo pipefail
cd "$(dirname "$0")/.."

compiles() { grep -qF "/$2\"" "$1/compile_commands.json"; }

builds_for() {
  if compiles build "$1"; then
    echo build
    grep -q __aarch64__ "$1" || return 0
  fi
  if compiles build-aarch64 "$1"; then echo build-aarch64; fi
}

# clang cannot read GCC's precompiled headers, which would also hide a missing #include.
for build in build build-aarch64; do
  mkdir -p "$build/tidy"
  sed -E 's/ -include .*cmake_pch\.hxx(\\")?//' "$build/compile_commands.json" \
    >"$build/tidy/compile_commands.json"
done

# clang's own omp.h comes with a runtime that would replace other versions of it on the system.
ln -sf "$(aarch64-linux-gnu-g++ -print-file-name=include/omp.h)" build/tidy/

jobs=()
for file in "${@:2}"; do
  mapfile -t builds < <(builds_for "$file")
  if ((${#builds[@]} == 0)); then
    echo "No build compiles $file. Add it to a target, or delete it." >&2
    exit 1
  fi
  for build in "${builds[@]}"; do jobs+=("-p=$build/tidy" "$file"); done
done
printf '%s\0' "${jobs[@]}" | xargs -0 -n 2 -P "$(nproc)" "$1" --quiet \
  --extra-arg="-idirafter$PWD/build/tidy"
