#!/usr/bin/env bash
# Gathers the libraries for aarch64 in .deps/aarch64/ and configures build-aarch64/, unless that is
# already done. Run it after setup.sh. It needs no root, and changes nothing outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

native=$PWD/.deps/env
prefix=$PWD/.deps/aarch64
debian_packages=(libprotobuf-dev libprotobuf32 libyaml-cpp-dev libyaml-cpp0.7 zlib1g)
portable_headers=(boost CLI doctest fmt nlohmann)

require_tools() {
  local pair missing=()
  for pair in aarch64-linux-gnu-g++:g++-aarch64-linux-gnu protoc:protobuf-compiler \
    qemu-aarch64:qemu-user; do
    type -P "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  if ! type -P apt-get >/dev/null; then
    echo "The cross build takes its libraries from Debian 12, and there is no apt-get here." >&2
    echo "Run it in a Debian 12 container or virtual machine." >&2
    exit 1
  elif ((${#missing[@]})); then
    echo "The cross build lacks some tools. Install them with:" >&2
    echo "  sudo apt-get install ${missing[*]}" >&2
    exit 1
  fi
}

# apt works on lists of its own here, so the system need not have the arm64 architecture.
unpack_debian_packages() (
  mkdir -p "$prefix/apt/lists/partial"
  cd "$prefix/apt"
  touch status
  local package options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
    -o "APT::Sandbox::User=$(id -un)" -o Dir::Cache="$PWD" -o Dir::State::Lists="$PWD/lists"
    -o Dir::State::status="$PWD/status")
  apt-get "${options[@]}" update
  if ! apt-get "${options[@]}" download "${debian_packages[@]}"; then
    echo "Cannot download the arm64 libraries. The cross build needs Debian 12's apt sources." >&2
    exit 1
  fi
  for package in *.deb; do dpkg-deb --extract "$package" "$prefix"; done
  rm -r "$prefix/apt"
)

# The onnx Python package holds the C++ sources of libonnx.
copy_onnx_sources() {
  local found=("$native"/lib/python*/site-packages)
  mkdir "$prefix/src"
  tar -c -C "${found[0]}" --exclude={backend,test,cpp2py_export.cc,'*.so','*.py*'} onnx |
    tar -x -C "$prefix/src"
  cp "$native/include/onnx/common/version.h" "$prefix/src/onnx/common/"
  # opfit keeps unknown fields through protobuf's full runtime, as conda-forge's libonnx has it.
  sed -i '/LITE_RUNTIME/d' "$prefix"/src/onnx/*.proto
}

require_tools
record=("$native"/conda-meta/libonnx-*.json)
onnx=onnx=$(basename "${record[0]}" | cut -d - -f 2)
wanted=("$onnx" "${debian_packages[@]}" "${portable_headers[@]}")

if ! is_complete "$prefix" "${wanted[@]}"; then
  echo "Gathering the libraries for aarch64 in .deps/aarch64/"
  rm -rf "$prefix/.complete" "$prefix" build-aarch64
  unpack_debian_packages
  copy_onnx_sources
  # Linked one by one, since the native include folder also has x86's protobuf and yaml-cpp.
  for name in "${portable_headers[@]}"; do ln -s "$native/include/$name" "$prefix/usr/include/"; done
  mark_complete "$prefix" "${wanted[@]}"
fi

if [[ ! -f build-aarch64/build.ninja ]]; then
  "$native/bin/cmake" --fresh -S . -B build-aarch64 -G Ninja -DOPFIT_AARCH64_PREFIX="$prefix" \
    -DCMAKE_MAKE_PROGRAM="$native/bin/ninja" --toolchain "$PWD/cmake/aarch64/toolchain.cmake"
fi
