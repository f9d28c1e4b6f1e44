# shellcheck shell=bash

# Usage: best_of_five_ms COMMAND...
best_of_five_ms() {
  for _ in 1 2 3 4 5; do
    start=$(date +%s%N)
    "$@" >/dev/null
    echo $((($(date +%s%N) - start) / 1000000))
  done | sort -n | head -n 1
}
