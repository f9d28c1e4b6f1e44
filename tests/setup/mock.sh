#!/usr/bin/env bash
# Stands in for whichever program it is named after, and records the call in $CALLS.
set -euo pipefail

name=${0##*/}
# Brackets show where each argument ends.
echo "$name $(printf '[%s]' "$@")" >>"$CALLS"

case $name in
  micromamba | mamba | conda)
    while [[ $1 != --prefix ]]; do shift; done
    [[ ! -e $2 ]] # real managers refuse a half-made prefix
    mkdir -p "$2/bin"
    cp "$0" "$2/bin/cmake"
    cp "$0" "$2/bin/ctest"
    if [[ $* == *python* ]]; then cp "$0" "$2/bin/python"; fi
    if [[ $* == *gxx=* ]]; then
      mkdir -p "$2/lib/gcc/linux/14"
      echo "-rpath $2/lib" >"$2/lib/gcc/linux/14/specs"
    fi
    ;;
  cmake)
    mkdir -p build
    if [[ $1 == --build ]]; then cp "$0" build/opfit; fi
    if [[ $1 != --build && ${FAILING:-} != cmake ]]; then touch build/build.ninja; fi
    ;;
  node) echo "${NODE_VERSION:-v24.0.0}" ;;
  tidy)
    if [[ $1 == --version ]]; then exec echo "${TIDY_VERSION:-22}"; fi
    headers=${*: -3:1}
    find "$PWD" -name common.h >"${headers#--extra-arg=}"
    [[ $(<"${*: -1}") != finding ]]
    ;;
  uname) echo "${MACHINE:-Linux x86_64}" ;;
  wget) cp "${4#file://}" "$3" ;;
esac
[[ $name != "${FAILING:-}" ]]
