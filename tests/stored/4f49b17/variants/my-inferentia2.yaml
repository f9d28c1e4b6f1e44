schema: 1
extends: inferentia2
params: {device_gib: 32, device_bytes: "device_gib * 2 ^ 30", clock_mhz: 2900,
  bandwidth_gb_per_s: "410 * 2 ^ 30 / 1e9", vector_ops_per_cycle: 800, on_chip_bytes: "24 * 2 ^ 20",
  array_side: 128, float32_cycles: 1, transfer_gb_per_s: 4, overhead_ms: 0, launch_ms: 0.45,
  cycles_per_ms: "clock_mhz * 1000", model_support_percentage_threshold: 0.5,
  min_subgraph_size: "-1", max_subgraph_count: "-1",
  integer_types: "['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64']"}
rules: {numbers.quantized: {hint: mine}, shape.static: {hint: mine}, conv.rank: {hint: mine},
  deconv.rank: {hint: mine}, pool.rank: {hint: mine}, pad.mode: {hint: mine},
  resize.mode: {hint: mine}, resize.rank: {hint: mine}, depth-to-space.mode: {hint: mine},
  top-k.count: {hint: mine}, pow.exponent: {hint: mine}, pool.dilation: {hint: mine},
  deconv.dilation: {hint: mine}, top-k.type: {hint: mine}, scatter.reduction: {hint: mine},
  dense.int64: {hint: mine}, index.run-time: {hint: mine}, precision.int64: {hint: mine},
  precision.integer-product: {hint: mine}}
partition: {memory.weights: {source: mine}, memory.activations: {source: mine},
  partition.opt-in: {source: mine}, partition.supported-share: {source: mine},
  partition.subgraph-size: {source: mine}, partition.subgraph-count: {source: mine}}
