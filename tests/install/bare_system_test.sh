#!/usr/bin/env bash
# Usage: bare_system_test.sh ARCHIVE
# Runs the archive's program in a root folder that holds only the archive and glibc.
set -euo pipefail
# shellcheck source=tests/install/unpack.sh
source "$(dirname "$0")/unpack.sh" "$1"

if ! unshare --map-root-user --root=/ true; then
  echo "This system allows no user namespace, so the test was not run."
  exit 77
fi

mkdir glibc
for file in $(ldd "$tree/bin/opfit" | grep -oE " /[^ ]*/$glibc|^\s/[^ ]*/$glibc"); do cp "$file" glibc; done
loader=$(echo glibc/ld-linux*)
inside=${tree#"$scratch"}

# Through the loader, which with no /proc could not otherwise tell where the program is.
do_main_job "$inside" unshare --map-root-user --root="$scratch" \
  "/$loader" --library-path /glibc "$inside/bin/opfit"
