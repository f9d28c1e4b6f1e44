#!/usr/bin/env bash
# Usage: bare_system_test.sh ARCHIVE
# Runs the archive's program in a root folder that holds only the archive and the runtimes.
set -euo pipefail
# shellcheck source=tests/install/unpack.sh
source "$(dirname "$0")/unpack.sh" "$1"

if ! unshare --map-root-user --root=/ true; then
  echo "This system allows no user namespace, so the test was not run."
  exit 77
fi

mkdir system
for file in $(ldd "$tree/bin/opfit" | grep -oE "\s/[^ ]*/$runtimes"); do cp "$file" system; done
loader=$(echo system/ld-linux*)
inside=${tree#"$scratch"}

# Through the loader, which with no /proc could not otherwise tell where the program is.
do_main_job "$inside" unshare --map-root-user --root="$scratch" \
  "/$loader" --library-path /system "$inside/bin/opfit"
