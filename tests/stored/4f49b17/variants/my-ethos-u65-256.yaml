schema: 1
extends: ethos-u65-256
params: {macs_per_cycle: 256, max_stride: 3, max_weight_sum: "127 * 65536",
  narrow_types: "['int8', 'uint8']", clock_mhz: 1000, bandwidth_gb_per_s: 16,
  weight_bandwidth_gb_per_s: 3.75, overhead_ms: 0, launch_ms: 0.02,
  macs_per_ms: "macs_per_cycle * clock_mhz * 1000"}
patterns: {weighted: off, activated: off, rsqrt: off}
rules: {numbers.float: {hint: mine}, numbers.type: {hint: mine}, numbers.parameters: {hint: mine},
  numbers.granularity: {hint: mine}, numbers.operand-types: {hint: mine},
  numbers.result-type: {hint: mine}, numbers.shared-format: {hint: mine},
  numbers.function-type: {hint: mine}, shape.static: {hint: mine}, shape.rank: {hint: mine},
  shape.scalar: {hint: mine}, shape.extent: {hint: mine}, shape.batch: {hint: mine},
  shape.constant-operands: {hint: mine}, weights.constant: {hint: mine}, weights.type: {hint: mine},
  conv.weight-sum: {hint: mine}, conv.kernel: {hint: mine}, conv.stride: {hint: mine},
  depthwise.multiplier: {hint: mine}, deconv.stride: {hint: mine}, deconv.padding: {hint: mine},
  deconv.group: {hint: mine}, dense.rank: {hint: mine}, pool.stride: {hint: mine},
  pool.kernel: {hint: mine}, pool.padded-average: {hint: mine}, pool.plain: {hint: mine},
  mean.axes: {hint: mine}, mean.extent: {hint: mine}, mean.count: {hint: mine},
  eltwise.broadcast: {hint: mine}, clip.bounds: {hint: mine}, rsqrt.pair: {hint: mine},
  pad.mode: {hint: mine}, pad.value: {hint: mine}, pad.axes: {hint: mine},
  pad.channels: {hint: mine}, resize.mode: {hint: mine}, resize.axes: {hint: mine},
  slice.steps: {hint: mine}, conversion.neighbours: {hint: mine}, stride.height: {hint: mine},
  stride.width: {hint: mine}, stride.single-row: {hint: mine}, pool.padded-stride: {hint: mine},
  dense.constant-weights: {hint: mine}, softmax.positions: {hint: mine}, argmax.type: {hint: mine},
  argmax.axis: {hint: mine}, argmax.channels: {hint: mine}, lstm.plain: {hint: mine},
  resize.scale: {hint: mine}, resize.half-pixel: {hint: mine}, transpose.order: {hint: mine},
  layout.reshape: {hint: mine}, layout.softmax: {hint: mine}}
