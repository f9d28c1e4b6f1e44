#!/usr/bin/env bash
# Usage: action.sh describe | check
# The steps of action.yml. Its inputs come as variables, so that no shell ever parses them.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

# What to cache, and under which key.
describe() {
  local hash
  hash=$(cd "$root" && {
    uname -m && cat /etc/os-release
    find CMakeLists.txt cmake docs/rules.md environment.yml target_specs \
      advice api cli core executor gate inspector partition report targets transform \
      -name node_modules -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
  } | sha256sum)
  printf '%s\n' "key=opfit-${hash%% *}" "path=$root/build/opfit"
}

# Usage: lines_of PREFIX TEXT
lines_of() { sed -E 's/^[[:space:]]+|[[:space:]]+$//g; /^$/d; s/^/'"$1/" <<<"$2"; }

check() {
  local reports=${OPFIT_REPORTS:-opfit-reports} status=0 arguments models extension token
  mapfile -t arguments < <(lines_of --target= "$OPFIT_TARGETS" && lines_of "" "$OPFIT_ARGUMENTS")
  mapfile -t models < <(lines_of "" "$OPFIT_MODELS")
  mkdir -p "$reports"
  for extension in html json md sarif xml; do
    rm -f "$reports/opfit.$extension"
    arguments+=(--output "$reports/opfit.$extension")
  done
  ((${#models[@]} == 0)) || arguments+=(-- "${models[@]}")

  # A node's name must not pass for a command to the runner.
  token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
  echo "::stop-commands::$token"
  "${OPFIT_PROGRAM:-$root/build/opfit}" check "${arguments[@]}" 2>&1 || status=$?
  echo "::$token::"

  if [[ -f $reports/opfit.md ]]; then
    cat "$reports/opfit.md"
  else
    printf '## opfit check could not run\n\nThe log of this step says why.\n'
  fi >>"$GITHUB_STEP_SUMMARY"
  return "$status"
}

case ${1:-} in
  describe | check) "$1" ;;
  *) echo "Usage: $0 describe | check" >&2 && exit 2 ;;
esac
