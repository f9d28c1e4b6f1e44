schema: 1
extends: inferentia1
params: {device_gib: 8, device_bytes: "device_gib * 2 ^ 30", clock_mhz: 488,
  bandwidth_gb_per_s: "50 * 2 ^ 30 / 1e9", vector_ops_per_cycle: 256, on_chip_bytes: "24 * 2 ^ 20",
  array_side: 128, float32_cycles: 1, transfer_gb_per_s: 4, overhead_ms: 0, launch_ms: 0.45,
  cycles_per_ms: "clock_mhz * 1000", minimum_segment_size: 2, single_fusion_ratio_threshold: 0.6,
  largest_exact_integer: 256, smallest_mask: 10000, wide_types: "['int64', 'float64']"}
rules: {numbers.quantized: {hint: mine}, shape.static: {hint: mine}, conv.rank: {hint: mine},
  deconv.rank: {hint: mine}, pool.rank: {hint: mine}, pad.mode: {hint: mine},
  resize.mode: {hint: mine}, resize.rank: {hint: mine}, depth-to-space.mode: {hint: mine},
  top-k.count: {hint: mine}, gather.embedding: {hint: mine}, numbers.wide-input: {hint: mine},
  numbers.wide-output: {hint: mine}, write.in-place: {hint: mine}, perf.slices: {hint: mine},
  precision.narrowing: {hint: mine}, precision.indices: {hint: mine},
  perf.large-input: {hint: mine}, perf.conv-3d: {hint: mine}, perf.grouped-conv: {hint: mine}}
partition: {memory.weights: {source: mine}, memory.activations: {source: mine},
  segment.size: {source: mine}, segment.largest-only: {source: mine},
  weights.separate: {source: mine}}
