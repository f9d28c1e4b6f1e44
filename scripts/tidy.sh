#!/usr/bin/env bash
# Usage: tidy.sh CLANG_TIDY FILE...
# Runs clang-tidy on each file with the flags of the build that compiles it. A file that both builds
# compile is checked as native code, and also as aarch64 code if it asks which it is.
#
# A clean run leaves a stamp, which is named after the tool, its settings and the flags, and lists
# the checksum of each file that was read. While all of those hold, the file is skipped.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

export tidy=$1
stamps=build/tidy/clean

# Usage: command_for BUILD FILE
command_for() { grep -B 1 -F "/$2\"" "$1/tidy/compile_commands.json"; }

builds_for() {
  if command_for build "$1" >/dev/null; then
    echo build
    grep -q __aarch64__ "$1" || return 0
  fi
  if command_for build-aarch64 "$1" >/dev/null; then echo build-aarch64; fi
}

checksums() { sort -u | xargs -r -d '\n' sha256sum; }

# Usage: check BUILD FILE STAMP
check() {
  rm -f "$3" "$3.read"
  "$tidy" --quiet --extra-arg={-Xclang,-sys-header-deps,-Xclang,-header-include-file,-Xclang} \
    "--extra-arg=$PWD/$3.read" "-p=$1/tidy" "$2" || return 1
  echo "$2" | cat - "$3.read" | checksums >"$3.part" && mv "$3.part" "$3" && rm "$3.read"
}
export -f check checksums

# Batches and precompiled headers would hide a missing #include, so this configures without them.
plain=(-DOPFIT_COMPILE_IN_BATCHES=OFF -DOPFIT_PRECOMPILE_HEADERS=OFF)
configure build/tidy "${plain[@]}" >/dev/null
configure build-aarch64/tidy "${plain[@]}" --toolchain "$PWD/cmake/aarch64.cmake" >/dev/null

mkdir -p "$stamps"
settings=$("$tidy" --version && cat .clang-tidy)
# A file that is gone has no checksum, which leaves its stamps stale.
find "$stamps" -name '*.sums' -exec cut -c 67- {} + | checksums >"$stamps/now" 2>/dev/null || true
grep -rlvxFf "$stamps/now" --include '*.sums' "$stamps" | xargs -r rm || true

jobs=()
for file in "${@:2}"; do
  mapfile -t builds < <(builds_for "$file")
  if ((${#builds[@]} == 0)); then
    echo "No build compiles $file. Add it to a target, or delete it." >&2
    exit 1
  fi
  for build in "${builds[@]}"; do
    key=$({ echo "$settings $file" && command_for "$build" "$file"; } | sha256sum)
    stamp=$stamps/${key%% *}.sums
    [[ -f $stamp ]] || jobs+=("$build" "$file" "$stamp")
  done
done
echo "$((${#jobs[@]} / 3)) to check"
((${#jobs[@]} == 0)) ||
  printf '%s\0' "${jobs[@]}" | xargs -0 -n 3 -P "$(nproc)" bash -c 'check "$@"' check
