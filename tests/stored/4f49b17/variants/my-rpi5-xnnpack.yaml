schema: 1
extends: rpi5-xnnpack
params: {clock_mhz: 2400, bandwidth_gb_per_s: 11.8, threads: 4, float32_lanes: 8, float16_lanes: 16,
  int8_lanes: 32, float_efficiency: 0.95, int8_efficiency: 0.5, depthwise_efficiency: 0.09,
  thread_scaling: 0.9, layer_overhead_ms: 0.003, launch_ms: 0.02, overhead_ms: 0,
  cycles_per_ms: "clock_mhz * 1000", bytes_per_ms: "bandwidth_gb_per_s * 1e6",
  threaded_cycles_per_ms: "threads ^ thread_scaling * cycles_per_ms",
  vector_steps_per_ms: "threaded_cycles_per_ms * float32_lanes / 2",
  floats: "['float32', 'float16']", bytes: "['int8', 'uint8']"}
patterns: {conv: off, activation: off, dense: off}
rules: {op.domain: {hint: mine}, op.version: {hint: mine}, numbers.type: {hint: mine},
  numbers.unsigned: {hint: mine}, window.static: {hint: mine}, window.same-lower: {hint: mine},
  conv.rank: {hint: mine}, conv.constant-weights: {hint: mine}, conv.whole-group: {hint: mine},
  conv.signs: {hint: mine}, conv.bias-type: {hint: mine}, conv.per-channel: {hint: mine},
  conv.constant-scales: {hint: mine}, conv.qlinear: {hint: mine}, pool.rank: {hint: mine},
  pool.ceil-mode: {hint: mine}, pool.kernel: {hint: mine}, pool.indices: {hint: mine},
  pool.dilation: {hint: mine}, pool.count-padding: {hint: mine}, softmax.axis: {hint: mine},
  softmax.static: {hint: mine}, softmax.scale: {hint: mine}, resize.mode: {hint: mine},
  resize.axes: {hint: mine}, resize.constant-size: {hint: mine}, resize.shrink: {hint: mine},
  resize.coordinates: {hint: mine}, resize.options: {hint: mine}, dense.type: {hint: mine},
  dense.rank: {hint: mine}, dense.constant-weights: {hint: mine}, dense.static: {hint: mine},
  dense.factors: {hint: mine}, dense.bias: {hint: mine}, clip.constant-bounds: {hint: mine}}
