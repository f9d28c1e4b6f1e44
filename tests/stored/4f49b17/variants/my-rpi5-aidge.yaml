schema: 1
extends: rpi5-aidge
params: {clock_mhz: 2400, bandwidth_gb_per_s: 11.8, threads: 4, float32_lanes: 8, float16_lanes: 16,
  int8_lanes: 32, float_efficiency: 0.95, int8_efficiency: 0.5, depthwise_efficiency: 0.09,
  thread_scaling: 0.9, layer_overhead_ms: 0.003, launch_ms: 0.01, overhead_ms: 0,
  cycles_per_ms: "clock_mhz * 1000", bytes_per_ms: "bandwidth_gb_per_s * 1e6",
  threaded_cycles_per_ms: "threads ^ thread_scaling * cycles_per_ms",
  vector_steps_per_ms: "loop_macs_per_cycle * cycles_per_ms", loop_macs_per_cycle: 1}
rules: {qlinear.not-imported: {hint: mine}, qlinear.per-channel: {hint: mine},
  qlinear.expansion: {hint: mine}, qdq.constants: {hint: mine}, numbers.float32: {hint: mine},
  shape.static: {hint: mine}, conv.group: {hint: mine}, conv.rank: {hint: mine},
  pool.rank: {hint: mine}, pool.storage-order: {hint: mine}, window.auto-pad: {hint: mine},
  batch-norm.layout: {hint: mine}, gemm.linear: {hint: mine}, resize.mode: {hint: mine},
  pad.opset: {hint: mine}, pad.mode: {hint: mine}, slice.steps: {hint: mine}}
