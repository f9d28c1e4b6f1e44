schema: 1
extends: rpi5
params: {clock_mhz: 2400, bandwidth_gb_per_s: 11.8, threads: 4, float32_lanes: 8, float16_lanes: 16,
  int8_lanes: 32, float_efficiency: 0.95, int8_efficiency: 0.5, depthwise_efficiency: 0.09,
  thread_scaling: 0.9, layer_overhead_ms: 0.003, launch_ms: 0.01, overhead_ms: 0,
  cycles_per_ms: "clock_mhz * 1000", bytes_per_ms: "bandwidth_gb_per_s * 1e6",
  threaded_cycles_per_ms: "threads ^ thread_scaling * cycles_per_ms",
  vector_steps_per_ms: "threaded_cycles_per_ms * float32_lanes / 2", bytes: "['int8', 'uint8']",
  requantizing_ops: "['Conv', 'MatMul', 'Gemm', 'Add', 'Mul', 'Sigmoid', 'LeakyRelu', 'Concat', 'Where', 'Softmax', 'AveragePool', 'GlobalAveragePool']",
  moving_ops: "['MaxPool', 'Resize', 'ReduceMax', 'ReduceMin', 'Split', 'Slice', 'Gather', 'GatherElements', 'Transpose', 'Reshape', 'Flatten', 'Squeeze', 'Unsqueeze', 'Expand', 'Tile', 'DepthToSpace']"}
patterns: {saturated: off}
rules: {int8.no-kernel: {hint: mine}, int8.unmerged: {hint: mine}, int8.float-operand: {hint: mine},
  int8.float-result: {hint: mine}, int8.types: {hint: mine}, int8.rescale: {hint: mine},
  int8.pool-opset: {hint: mine}, int8.gemm-beta: {hint: mine}, int8.product-signs: {hint: mine},
  int8.conv-zero-points: {hint: mine}, int8.reduce-mean: {hint: mine},
  int8.average-scale: {hint: mine}, int8.unsigned-only: {hint: mine},
  int8.conv-integer: {hint: mine}, int8.softmax-wraps: {hint: mine}}
