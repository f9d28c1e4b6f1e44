#!/usr/bin/env bash
# Usage: man_page.sh TEMPLATE OUTPUT [EMULATOR...] OPFIT
# Fills the template with what the program says of itself, so that the two cannot drift apart.
set -euo pipefail
template=$1
output=$2
opfit=("${@:3}")

as_roff() { sed 's/\\/\\e/g; s/-/\\-/g; s/ *$//; s/^[.'\'']/\\\&&/' | cat --squeeze-blank; }
subcommands_in() { sed -n '/^subcommands:/I,$s/^  \([a-z][a-z-]*\).*/\1/p'; }

# Usage: describe [COMMAND...]
describe() {
  local help subcommand
  help=$("${opfit[@]}" "$@" --help)
  printf '.SS "opfit%s"\n.nf\n%s\n.fi\n' "${*:+ $*}" "$(as_roff <<<"$help")"
  for subcommand in $(subcommands_in <<<"$help"); do describe "$@" "$subcommand"; done
}

version=$("${opfit[@]}" --version)
trap 'rm -f "$output.part"' EXIT
while IFS= read -r line <&3; do
  if [[ $line == @COMMANDS@ ]]; then describe; else printf '%s\n' "${line//@VERSION@/$version}"; fi
done 3<"$template" >"$output.part"
mv "$output.part" "$output"
