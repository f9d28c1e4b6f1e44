#!/usr/bin/env bash
# Configures build-aarch64/, unless that is already done. scripts/setup.sh must have run.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/environment.sh

if ! type -P aarch64-linux-gnu-g++ >/dev/null || ! type -P qemu-aarch64 >/dev/null; then
  echo "The cross build needs a cross compiler and qemu." >&2
  echo "On Debian: apt-get install g++-aarch64-linux-gnu qemu-user" >&2
  exit 1
fi
configure_once build-aarch64 --toolchain "$PWD/cmake/aarch64.cmake"
