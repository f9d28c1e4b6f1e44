#!/usr/bin/env bash
# Usage: tidy.sh CLANG_TIDY FILE...
# Runs clang-tidy on each file with the flags of the build that compiles it. A file that both builds
# compile is checked as native code, and also as aarch64 code if it asks which it is.
set -euo pipefail
cd "$(dirname "$0")/.."

prefix=$PWD/.deps/env

# Batches and precompiled headers would hide a missing #include, so this configures without them.
configure() {
  "$prefix/bin/cmake" -S . -B "$1/tidy" -G Ninja -DCMAKE_MAKE_PROGRAM="$prefix/bin/ninja" \
    -DOPFIT_COMPILE_IN_BATCHES=OFF -DOPFIT_PRECOMPILE_HEADERS=OFF "${@:2}" >/dev/null
}

compiles() { grep -qF "/$2\"" "$1/tidy/compile_commands.json"; }

builds_for() {
  if compiles build "$1"; then
    echo build
    grep -q __aarch64__ "$1" || return 0
  fi
  if compiles build-aarch64 "$1"; then echo build-aarch64; fi
}

configure build -DCMAKE_PREFIX_PATH="$prefix"
configure build-aarch64 -DOPFIT_AARCH64_PREFIX="$PWD/.deps/aarch64" \
  --toolchain "$PWD/cmake/aarch64/toolchain.cmake"

jobs=()
for file in "${@:2}"; do
  mapfile -t builds < <(builds_for "$file")
  if ((${#builds[@]} == 0)); then
    echo "No build compiles $file. Add it to a target, or delete it." >&2
    exit 1
  fi
  for build in "${builds[@]}"; do jobs+=("-p=$build/tidy" "$file"); done
done
printf '%s\0' "${jobs[@]}" | xargs -0 -n 2 -P "$(nproc)" "$1" --quiet
