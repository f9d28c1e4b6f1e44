#!/usr/bin/env bash
# Usage: PEER_PYTHON=python3 check.sh MODEL...
# Times `opfit check` on all the models and three targets, beside onnxruntime's checker on the first
# model alone. docs/benchmarks.md has the results.
set -euo pipefail

best_of_five_ms() {
  for _ in 1 2 3 4 5; do
    start=$(date +%s%N)
    "$@" >/dev/null
    echo $((($(date +%s%N) - start) / 1000000))
  done | sort -n | head -n 1
}

# A model that fails its checks has still been checked.
check() { "${OPFIT:-build/opfit}" check -t kv260 -t rpi5 -t inferentia2 "$@" || (($? == 1)); }
peer() { "$PEER_PYTHON" -m onnxruntime.tools.check_onnx_model_mobile_usability "$1" 2>&1; }

check "$@" >/dev/null
complaint=$(peer "$1") || { echo "$complaint" >&2 && exit 1; }
ours=$(best_of_five_ms check "$@")
theirs=$(best_of_five_ms peer "$1")
awk -v n=$# -v o="$ours" -v t="$theirs" 'BEGIN {
  printf "opfit, %d models: %d ms. onnxruntime, one model: %d ms, %.1f times as long.\n", n, o, t, t / o }'
