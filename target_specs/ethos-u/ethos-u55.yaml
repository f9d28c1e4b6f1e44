# Sources are as in ethos-u.yaml. The U65 has the same limits.
schema: 1
name: ethos-u55
description: Arm Ethos-U55 microNPU, compiled by Vela
extends: ethos-u
abstract: true

params:
  clock_mhz: {value: 500, source: &sample Vela's sample system for the U55, basis: assumed}
  bandwidth_gb_per_s: {value: 4, source: *sample, basis: assumed}
  weight_bandwidth_gb_per_s: {value: 0.5, source: *sample, basis: assumed}

define:
  # Vela folds columns into channels until a stride of 2 or 3 is left.
  stride_folds: any(stride_width % [2, 3] == 0 and input_width % (stride_width / [2, 3]) == 0)
  has_loose_stride: if(op == 'Conv', not depthwise, op == 'AveragePool' and not pools_whole_map)
  half_pixel: attr.mode != 'nearest'
    and coordinates in ['half_pixel', 'pytorch_half_pixel', 'half_pixel_symmetric']
  corner: if(coordinates == 'align_corners', 1, 0)
  factors: "[if(output_height == input_height, 1, (output_height - corner) / (input_height - corner)),
    if(output_width == input_width, 1, (output_width - corner) / (input_width - corner))]"
  softmax_positions: input.elements / input.shape[axis] / if(rank == 4, batch, 1)
  # The swaps of H and W, of W and C where H is 1, and of H and C where W is 1.
  swaps_4d: if(stored_shape[1] == 1, [[0, 2, 1, 3], [0, 1, 3, 2]],
    if(stored_shape[2] == 1, [[0, 2, 1, 3], [0, 3, 2, 1]], [[0, 2, 1, 3]]))
  swaps_3d: if(stored_shape[0] == 1, [[1, 0, 2], [0, 2, 1]],
    if(stored_shape[1] == 1, [[1, 0, 2], [2, 1, 0]], [[1, 0, 2]]))
  swaps: if(rank == 4, swaps_4d, if(rank == 3, swaps_3d, [[1, 0]]))
  # With no layer behind it to tell, the result may as well stay a feature map.
  swaps_final_map: input.feature_map and output.graph_output and stored_perm[to_nhwc] in swaps
  input_is_reordered: input.rank == 4 and input.feature_map and input.channels > 1 and prod(input.spatial) > 1
  output_is_reordered: rank == 4 and output.feature_map and output.channels > 1 and prod(output.spatial) > 1

ops:
  LSTM: {source: Vela's SUPPORTED_OPS.md}
  Log, Where, Gather, ScatterND:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: An Ethos-U85 has it. Otherwise move it to pre- or post-processing; a Gather at a fixed
      position can be a Slice.

rules:
  conv.stride: {when: depthwise}
  pool.stride: {ops: [MaxPool]}
  pad.channels: {when: reflects}
  slice.steps:
    check: steps >= 1 and steps[channel_axis] == 1 and (rank < 4 or steps[0] == 1)
    says: A slice goes forwards, and skips no batch and no channel
    hint: Reorder the channels in the weights of the layer before.

  stride.height:
    ops: &strided [Conv, AveragePool]
    when: has_loose_stride and output_height > 1
    check: stride_height <= max_stride
    says: The vertical stride is too large
    source: Vela's SUPPORTED_OPS.md
    hint: Spread the stride over two layers.
  stride.width:
    ops: *strided
    when: has_loose_stride and output_height > 1 and output_width > 1 and not stride_folds
    check: stride_width <= max_stride
    says: A larger horizontal stride must be 2 or 3 times a divisor of the input's width
    source: Vela's SUPPORTED_OPS.md; tflite_supported_operators.py
    hint: Spread the stride over two layers.
  stride.single-row:
    ops: *strided
    when: has_loose_stride and output_height == 1 and output_width > 1 and not stride_folds
    check: stride_width <= max_stride
    effect: warn
    says: Vela's list allows any stride for a result of one row, but its code only for one of one column
    source: Vela's SUPPORTED_OPS.md; tflite_supported_operators.py
    hint: If Vela refuses it, spread the stride over two layers.
  pool.padded-stride:
    ops: [AveragePool]
    when: padded
    check: stride_width <= max_stride
    says: The horizontal stride of a padded average is limited
    source: Vela's SUPPORTED_OPS.md
    hint: Pool without padding, or in two steps.
  dense.constant-weights:
    ops: [MatMul]
    check: weights.constant and weights.rank <= 2
    says: A matrix product needs one constant matrix as its second operand
    source: Vela's SUPPORTED_OPS.md
    hint: Products of two activations, as in attention, need an Ethos-U85.
  softmax.positions:
    ops: [Softmax]
    check: softmax_positions <= 65535
    says: Height times width is limited in a Softmax
    source: Vela's SUPPORTED_OPS.md
    hint: Leave it to post-processing, or split the map.
  argmax.type:
    ops: [ArgMax]
    check: input.type in narrow_types or input.float
    says: ArgMax takes 8-bit values
    source: Vela's SUPPORTED_OPS.md
    hint: Quantize its input to int8.
  argmax.axis:
    ops: [ArgMax]
    check: axis == channel_axis
    says: ArgMax runs only over the channels
    source: Vela's SUPPORTED_OPS.md
    hint: Leave it to post-processing.
  argmax.channels:
    ops: [ArgMax]
    when: axis == channel_axis
    check: in_channels <= 127
    says: ArgMax takes a limited number of channels
    source: Vela's SUPPORTED_OPS.md
    hint: Leave it to post-processing.
  lstm.plain:
    ops: [LSTM]
    check: attr.direction == 'forward' and attr.input_forget == 0 and not exists(inputs[7])
    says: An LSTM runs forwards, with no peepholes and no coupled gates
    source: Vela's SUPPORTED_OPS.md
    hint: Use a plain one-way LSTM, and retrain.
  resize.scale:
    ops: [Resize]
    when: prod(input.spatial) > 1
    check: factors in [1, 2, 4, 8] and (min(factors) == 1 or same(factors))
    says: A Resize enlarges by 2, 4 or 8, the same both ways unless one is left alone; with
      align_corners, that is of each size less one
    source: Vela's SUPPORTED_OPS.md
    hint: Enlarge in such steps, and shrink with an AveragePool.
  resize.half-pixel:
    ops: [Resize]
    when: half_pixel and prod(input.spatial) > 1
    check: factors == [2, 2]
    says: A linear Resize with half-pixel centres only doubles
    source: Vela's SUPPORTED_OPS.md
    hint: Enlarge in steps of 2, or use nearest and fine-tune.
  transpose.order:
    ops: [Transpose]
    when: rank <= 4 and count(input.shape > 1) > 1 and not changes_only_layout and not swaps_final_map
    check: nhwc_perm in swaps
    says: In NHWC, the NPU swaps height and width, or the channels with one of them if the other is 1
    source: Vela's SUPPORTED_OPS.md
    hint: Build it from such swaps and reshapes, or leave it to post-processing. An Ethos-U85 takes any order.

  # These make a converter add a Transpose that the model does not show.
  layout.reshape:
    ops: [Reshape, Flatten]
    when: input.shape != output.shape and (output_is_reordered or input_is_reordered
      and not (rank == 2 and exists(consumers) and all(consumers.op in ['Gemm', 'MatMul'])))
    effect: warn
    says: TFLite holds maps as NHWC, so reshaping an NCHW one may take a transpose that runs on the CPU
    source: opfit's reading of Vela's SUPPORTED_OPS.md
    basis: assumed
    hint: Permute to NHWC before the reshape, or leave it to pre- or post-processing.
  layout.softmax:
    ops: [Softmax]
    when: rank == 4
    check: axis == channel_axis
    effect: warn
    says: TFLite's Softmax is over the channels, so another axis may take transposes that run on the CPU
    source: opfit's reading of Vela's SUPPORTED_OPS.md
    basis: assumed
    hint: Arrange the model so that this axis holds the channels.
