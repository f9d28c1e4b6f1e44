#!/usr/bin/env bash
# Usage: program_test.sh ARCHIVE [EMULATOR...]
# Runs the archive's program with no variables set, and holds the man page against it.
set -euo pipefail
# shellcheck source=tests/install/unpack.sh
source "$(dirname "$0")/unpack.sh" "$1"
opfit=(env -i PATH="$PATH" "${@:2}" "$tree/bin/opfit")

do_main_job "$tree" "${opfit[@]}"

page=$(sed 's/\\-/-/g' "$tree/share/man/man1/opfit.1")
[[ $page == *"\"$("${opfit[@]}" --version)\""* ]] || fail "the man page lacks the version"
for command in inspect check partition run fix convert compare explain targets{,\ {list,show,validate,import}}; do
  section=$(sed -n "/^\.SS \"opfit $command\"/,/^\.fi/p" <<<"$page")
  # shellcheck disable=SC2086  # a command may be two words
  flags=$("${opfit[@]}" $command --help | grep -oE -- '--[a-z-]+')
  for flag in $flags; do
    [[ $section == *"$flag"* ]] || fail "the man page lacks opfit $command $flag"
  done
done
