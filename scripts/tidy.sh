#!/usr/bin/env bash
# Usage: tidy.sh CLANG_TIDY BATCHES FILE...
# Runs clang-tidy on each file with the flags of the build that compiles it. A file that both builds
# compile is checked as native code, and also as aarch64 code if it asks which it is.
#
# Most of the time goes on headers, so with BATCHES=ON it checks the build's batches of files. With
# OFF it takes four times as long, and also finds an #include that only a neighbour has.
#
# A clean run leaves a stamp, which is named after the tool, its settings and the flags, and lists
# the checksum of each file that was read. While all of those hold, the file is skipped.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

export tidy=$1
stamps=build/tidy/clean

# Usage: command_for BUILD UNIT
command_for() { grep -B 1 -F "/$2\"" "$1/tidy/compile_commands.json"; }

# Usage: unit_for BUILD FILE
# Prints the build, and the file itself or the batch that holds it.
unit_for() {
  local unit
  while read -r unit; do
    if command_for "$1" "$unit" >/dev/null; then
      echo "$1 $unit"
      return
    fi
  done < <(echo "$2" && grep -rlF --include 'unity_*.cxx' "/$2\"" "$1/tidy")
  return 1
}

units_for() {
  if unit_for build "$1"; then
    if grep -q __aarch64__ "$1"; then unit_for build-aarch64 "$1" || true; fi
  elif ! unit_for build-aarch64 "$1"; then
    echo "No build compiles $1. Add it to a target, or delete it." >&2
    return 1
  fi
}

checksums() { sort -u | xargs -r -d '\n' sha256sum; }

# Usage: check BUILD UNIT STAMP
check() {
  rm -f "$3" "$3.read"
  "$tidy" --quiet --extra-arg={-Xclang,-sys-header-deps,-Xclang,-header-include-file,-Xclang} \
    "--extra-arg=$PWD/$3.read" "-p=$1/tidy" "$2" || return 1
  echo "$2" | cat - "$3.read" | checksums >"$3.part" && mv "$3.part" "$3" && rm "$3.read"
}
export -f check checksums

# Clang cannot read GCC's precompiled headers, and they would hide a missing #include.
plain=("-DOPFIT_COMPILE_IN_BATCHES=$2" -DOPFIT_PRECOMPILE_HEADERS=OFF)
configure build/tidy "${plain[@]}" >/dev/null
configure build-aarch64/tidy "${plain[@]}" --toolchain "$PWD/cmake/aarch64.cmake" >/dev/null

mkdir -p "$stamps"
settings=$("$tidy" --version && cat .clang-tidy)
# A file that is gone has no checksum, which leaves its stamps stale.
find "$stamps" -name '*.sums' -exec cut -c 67- {} + | checksums >"$stamps/now" 2>/dev/null || true
grep -rlvxFf "$stamps/now" --include '*.sums' "$stamps" | xargs -r rm || true

units=$(for file in "${@:3}"; do units_for "$file" || exit; done | sort -u)
jobs=()
while read -r build unit; do
  key=$({ echo "$settings $unit" && command_for "$build" "$unit"; } | sha256sum)
  stamp=$stamps/${key%% *}.sums
  [[ -f $stamp ]] || jobs+=("$build" "$unit" "$stamp")
done <<<"$units"
echo "$((${#jobs[@]} / 3)) to check"
((${#jobs[@]} == 0)) ||
  printf '%s\0' "${jobs[@]}" | xargs -0 -n 3 -P "$(nproc)" bash -c 'check "$@"' check
