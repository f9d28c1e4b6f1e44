#!/usr/bin/env bash
# Times `opfit inspect` on graphs of 10,000 and 100,000 nodes. docs/benchmarks.md has the results.
set -euo pipefail
# shellcheck source=bench/timing.sh
source "$(dirname "$0")/timing.sh"
opfit=${OPFIT:-build/opfit}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Blocks of Conv, Relu and Erf, which the DPU lacks: in a row, with a skip around each, or side by side.
model_text() {
  awk -v kind="$1" -v nodes="$2" 'BEGIN {
    blocks = int(nodes / (kind == "ladder" ? 4 : 3))
    printf "<ir_version: 8, opset_import: [\"\" : 17]> g (float[1,4,4,4] t0) => (y) <"
    for (b = 1; b <= blocks; b++)
      printf "%sfloat[4,4,1,1] w%d = {1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1}\n", (b > 1 ? "," : ""), b
    print "> {"
    for (b = 1; b <= blocks; b++) {
      printf "c%d = Conv(t%d, w%d) r%d = Relu(c%d) ", b, (kind == "fanout" ? 0 : b - 1), b, b, b
      if (kind == "ladder") printf "e%d = Erf(r%d) t%d = Add(t%d, e%d)\n", b, b, b, b - 1, b
      else printf "t%d = Erf(r%d)\n", b, b
    }
    printf "y = Sum(t%d", blocks
    if (kind == "fanout") for (b = 1; b < blocks; b++) printf ", t%d", b
    print ") }"
  }'
}

inspect_ms() {
  model_text "$1" "$2" >"$scratch/model.onnxtxt"
  # A CPU takes the whole model, so its one piece is the model in binary form.
  "$opfit" partition "$scratch/model.onnxtxt" -t cortex-m -o "$scratch/plan" >/dev/null
  best_of_five_ms "$opfit" inspect "$scratch/plan/00_target.onnx" -t DPUCZDX8G_ISA1_B4096
}

echo "| Graph | 10,000 nodes | 100,000 nodes | Ratio |"
echo "|-|-|-|-|"
for kind in chain ladder fanout; do
  small=$(inspect_ms $kind 10000)
  large=$(inspect_ms $kind 100000)
  awk -v k=$kind -v s="$small" -v l="$large" 'BEGIN { printf "| %s | %d ms | %d ms | %.1f |\n", k, s, l, l / s }'
done

# PEER_PYTHON names a Python that has onnxruntime. Its checker takes minutes on the fan-out.
if [[ -n ${PEER_PYTHON:-} ]]; then
  ours=$(inspect_ms ladder 100000)
  start=$SECONDS
  "$PEER_PYTHON" -m onnxruntime.tools.check_onnx_model_mobile_usability \
    "$scratch/plan/00_target.onnx" >/dev/null 2>&1
  theirs=$((SECONDS - start))
  echo
  echo "Ladder of 100,000: $ours ms, where onnxruntime's checker takes $theirs s: $((theirs * 1000 / ours)) times as long."
fi
