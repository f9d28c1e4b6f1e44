# What Arm's Ethos-U NPUs have in common, as the Vela compiler judges a TFLite model.
#
# Vela reads no ONNX, so the mapping of operators is opfit's, and limits are stated in TFLite's NHWC.
# Sources:
#   SUPPORTED_OPS.md                 of Vela 4.2.0; `vela --supported-ops-report` writes your version's
#   tflite_supported_operators.py    and tflite_model_semantic.py, the checks in Vela's source
schema: 1
name: ethos-u
abstract: true
device: NPU
fallback: cortex-m
quantizes_to: int8
computes_in: off  # the numbers.* rules say it
takes: TFLite and TOSA models and no ONNX, so this is a prediction for the equivalent TFLite model
next_step: Convert to a fully quantized TFLite model with integer inputs and outputs, and compile it
  with vela for this accelerator configuration.

params:
  macs_per_cycle: 128
  max_stride: 3
  max_weight_sum: 127 * 65536
  narrow_types: "['int8', 'uint8']"

  # These belong to a system. Activations are taken to be in SRAM, and weights in flash or DRAM.
  clock_mhz: {value: 1000, source: &u65 Vela's sample system for the U65, basis: assumed}
  bandwidth_gb_per_s: {value: 16, source: *u65, basis: assumed}
  weight_bandwidth_gb_per_s: {value: 3.75, source: *u65, basis: assumed}
  overhead_ms: {value: 0, source: nothing around the run is counted}
  launch_ms: {value: 0.02, source: no source gives the driver's time, basis: assumed}
  macs_per_ms: macs_per_cycle * clock_mhz * 1000

define:
  traffic_ms: (activation_bytes / bandwidth_gb_per_s + constant_bytes / weight_bandwidth_gb_per_s) / 1e6
  # The tensors that hold data, as opposed to shapes, indices and conditions.
  operands: if(op in ['Add', 'Sub', 'Mul', 'Min', 'Max', 'Concat', 'MatMul'], live_inputs,
    if(op == 'Where', inputs[[1, 2]], if(op == 'ScatterND', inputs[[0, 2]], [input])))
  results: if(op == 'ArgMax', [], outputs)
  activations: "[operands, results]"
  reflects: op == 'Pad' and attr.mode == 'reflect'
  takes_int32: op in ['Add', 'Sub', 'Mul', 'ArgMax', 'Transpose'] or reflects
  pads: "[pads_begin, pads_end]"
  padded: sum(pads) > 0
  depthwise: group > 1 and group == in_channels
  # A 1-D layer becomes a 2-D one of height 1.
  input_height: if(input.rank == 4, input.spatial[0], 1)
  input_width: input.spatial[-1]
  output_height: if(rank == 4, output.spatial[0], 1)
  output_width: output.spatial[-1]
  stride_height: if(rank == 4, stride[0], 1)
  stride_width: stride[-1]
  dilated_kernel: (kernel - 1) * dilation + 1
  kernel_height: if(len(kernel) == 2, max(dilated_kernel[0], kernel[0]), 1)
  kernel_area: if(exists(dilation), prod(dilated_kernel), prod(kernel))
  # One window over the whole map: its stride means nothing.
  pools_whole_map: op in ['MaxPool', 'AveragePool'] and kernel == input.spatial and not padded
  reduced_elements: input.elements / output.elements
  width_axis: if(input.feature_map, input.rank - 1, input.rank - 2)
  # A Transpose's order and its input's shape once every feature map is held as NHWC.
  to_nhwc: if(input.rank == 4, [0, 2, 3, 1], [0, 2, 1])
  from_nhwc: if(input.rank == 4, [0, 3, 1, 2], [0, 2, 1])
  stored_shape: if(input.feature_map, input.shape[to_nhwc], input.shape)
  stored_perm: if(input.feature_map, from_nhwc[perm], perm)
  nhwc_perm: if(output.feature_map, stored_perm[to_nhwc], stored_perm)
  changes_only_layout: op == 'Transpose' and nhwc_perm in [[0, 1, 2], [0, 1, 2, 3]]

ops:
  Conv, ConvTranspose, Gemm, MatMul: &listed {source: Vela's SUPPORTED_OPS.md}
  MaxPool, AveragePool, GlobalAveragePool, ReduceMean, ArgMax, Softmax, Resize, Pad: *listed
  Add, Sub, Mul, Min, Max, Abs, Exp, Sqrt, Reciprocal: *listed
  Relu, Clip, LeakyRelu, PRelu, Sigmoid, Tanh, HardSwish: *listed
  Reshape, Flatten, Squeeze, Unsqueeze, Transpose, Concat, Slice, Split, Shape: *listed
  QuantizeLinear, DequantizeLinear, FixNeuron, Identity, Dropout: *listed
  BatchNormalization: {expands_to: [Mul, Add], source: Vela's SUPPORTED_OPS.md}
  HardSigmoid:
    expands_to: [Add, Clip, Mul]
    source: TFLite has no such operator, so converters spell it out
    basis: assumed
  GlobalMaxPool:
    expands_to: [MaxPool]
    source: Vela's SUPPORTED_OPS.md, if the converter writes a pool and not a REDUCE_MAX
    basis: assumed
  Div:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Multiply by the reciprocal of a constant, and write 1 / Sqrt as Sqrt and Reciprocal.
  Pow:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Write a square as a Mul.
  Erf, Gelu:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Use HardSwish or Relu, and fine-tune.
  DepthToSpace:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Enlarge with a ConvTranspose of stride 2, or with a Resize.
  TopK, NonMaxSuppression:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Leave it to post-processing.
  If, Loop, Scan:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Export only the branch that you use, or unroll the loop.

unlisted:
  source: Vela's SUPPORTED_OPS.md
  hint: Build it from operators that the NPU has (`opfit targets show`), or move it to pre- or
    post-processing. A Vela later than 4.2 may take it.

patterns:
  weighted:
    match: >-
      (Conv | ConvTranspose | Gemm | MatMul) -> Add[constant_inputs.elements == out_channels
      and exists(constant_inputs)]? -> BatchNormalization? -> (Relu | Clip | Sigmoid | Tanh)?
    source: Vela's SUPPORTED_OPS.md
  activated:
    match: (Add | Sub | Mul | MaxPool | AveragePool | BatchNormalization) -> (Relu | Clip | Sigmoid | Tanh)
    source: Vela's SUPPORTED_OPS.md
  rsqrt:
    match: Sqrt -> Reciprocal
    source: Vela's SUPPORTED_OPS.md

rules:
  # Number formats. A float model is judged as if it had them.
  numbers.float:
    except: &conversions [QuantizeLinear, DequantizeLinear, FixNeuron]
    when: model_quantized
    check: not [activations, weights].float or [activations, weights].internal
    says: The NPU has no floats, so a layer's inputs, weights and result must all be quantized
    source: Vela's SUPPORTED_OPS.md
    hint: &requantize Quantize the whole float model with the TFLite converter, to int8 or 16x8.
  numbers.type:
    except: *conversions
    check: activations.type in if(takes_int32, ['int8', 'uint8', 'int16', 'int32'], ['int8', 'uint8', 'int16'])
      or activations.float
    says: The NPU takes int8, uint8 and int16, and int32 in a few operators
    source: Vela's SUPPORTED_OPS.md
    hint: *requantize
  numbers.conversion-type:
    ops: *conversions
    check: activations.type in ['int8', 'uint8', 'int16', 'int32'] or activations.float
    says: The NPU holds no other integers than int8, uint8, int16 and int32
    source: Vela's SUPPORTED_OPS.md
    hint: *requantize
  numbers.parameters:
    except: [QuantizeLinear, DequantizeLinear, FixNeuron, ArgMax, Transpose]
    when: model_quantized and not reflects
    check: activations.quantized or activations.float
    says: Integers without a scale and a zero point are not taken
    source: Vela's SUPPORTED_OPS.md
    hint: Leave arithmetic on indices to post-processing.
  numbers.granularity:
    when: model_quantized
    check: if(exists(weights), [live_inputs, outputs], [inputs, outputs]).scale_count <= 1
    says: Only the weights of a convolution or a dense layer can have a scale for each channel
    source: Vela's SUPPORTED_OPS.md
    hint: Give this tensor one scale.
  numbers.operand-types:
    ops: [Add, Sub, Mul]
    when: not fused or not exists(constant_inputs)
    check: same(inputs.type) or any(inputs.float)
    says: Both operands must have one type
    source: Vela's SUPPORTED_OPS.md
    hint: *requantize
  numbers.result-type:
    ops: [Add, Sub, Mul, Min, Max, MaxPool, AveragePool, Abs, Exp, LeakyRelu, HardSwish, Softmax, LSTM]
    when: all([input, output].quantized)
    check: output.type in if(op not in ['Add', 'Sub', 'Mul'], [input.type],
      if(live_inputs[0].type == 'uint8', ['uint8', 'int32'], ['int8', 'int16', 'int32']))
    says: The result must have the input's type; only Add, Sub and Mul can change its width
    source: Vela's SUPPORTED_OPS.md
    hint: *requantize
  numbers.shared-format:
    ops: [Min, Max, Reshape, Flatten, Squeeze, Unsqueeze]
    when: model_quantized
    check: same(inputs.scale, output.scale) and same(inputs.zero_point, output.zero_point)
    says: Min, Max and reshapes do not rescale
    source: Vela's SUPPORTED_OPS.md
    hint: Give the inputs and the result one scale and one zero point.
  numbers.function-type:
    ops: [HardSwish, Exp, Log, Sqrt, LSTM]
    check: input.type in if(op == 'HardSwish', narrow_types, if(op == 'Sqrt', ['int8'], ['int8', 'int16']))
      or input.float
    says: The NPU has this function for only some of its types
    source: Vela's SUPPORTED_OPS.md
    hint: Quantize to int8.

  # Shapes.
  shape.static:
    check: known(live_inputs.shape) and known(outputs.shape)
    says: Vela needs static shapes
    source: Vela's SUPPORTED_OPS.md
  shape.rank:
    check: max(operands.rank, outputs.rank) <= 4
    says: Tensors have at most four axes
    source: Vela's SUPPORTED_OPS.md
    hint: Merge axes with a Reshape, or leave it to post-processing.
  shape.scalar:
    except: *conversions
    check: rank >= 1
    says: A result cannot be a scalar
    source: Vela's SUPPORTED_OPS.md
    hint: Keep an axis of size 1, as with keepdims.
  shape.extent:
    except: *conversions
    check: 1 <= [operands, outputs, weights].shape <= 65535
    says: The length of an axis is limited
    source: Vela's SUPPORTED_OPS.md
    hint: Use a smaller input, or split the tensor. An empty one is best removed.
  shape.batch:
    except: [Gemm, Reshape, Flatten, Squeeze, Shape, Slice, Split, Softmax, Identity, Dropout,
             QuantizeLinear, DequantizeLinear, FixNeuron]
    when: (live_inputs[0].rank == 4 or live_inputs[0].feature_map) and not (op == 'MatMul' and weights.constant)
    check: live_inputs[0].shape[0] == 1
    says: The NPU takes a batch of 1
    source: Vela's SUPPORTED_OPS.md
    hint: Fix the batch to 1, with --dim or --shape or when you export.
  shape.constant-operands:
    ops: [Reshape, Squeeze, Unsqueeze, Slice, Split, Pad, Resize, ReduceMean, Clip, BatchNormalization]
    check: len(live_inputs) == 1 and not input.constant
    says: Shapes, bounds, amounts and axes must be constants
    source: Vela's SUPPORTED_OPS.md
    hint: Fix the inputs' sizes, so that they can be worked out beforehand.

  # Convolutions and dense layers.
  weights.constant:
    ops: [Conv, ConvTranspose, Gemm]
    check: weights.constant and bias.constant
    says: The weights must be constants
    source: Vela's SUPPORTED_OPS.md
    hint: Export the weights as initializers.
  weights.type:
    ops: [Conv, ConvTranspose, Gemm, MatMul]
    when: weights.constant and not weights.float
    check: weights.type in narrow_types
    says: The weights must have 8 bits
    source: Vela's SUPPORTED_OPS.md
    hint: *requantize
  # The condition spares reading weights that are too few to reach the limit.
  conv.weight-sum:
    ops: &convolutions [Conv, ConvTranspose]
    when: model_quantized and 255 * prod(kernel) * in_channels / group > max_weight_sum
    check: weight_sum <= max_weight_sum
    says: The magnitudes of one output channel's weights must not overflow the accumulator
    source: Vela's SUPPORTED_OPS.md
    hint: Split the input channels over two layers, and add the results.
  conv.kernel:
    ops: *convolutions
    check: kernel_height <= 64 and kernel_area <= 4096
    says: The height and the area of the dilated kernel are limited
    source: Vela's SUPPORTED_OPS.md
    hint: Use a stack of smaller kernels, or less dilation.
  conv.stride:
    ops: [Conv]
    check: stride <= max_stride
    says: The stride is too large
    source: Vela's SUPPORTED_OPS.md
    hint: Spread the stride over two layers.
  depthwise.multiplier:
    ops: [Conv]
    when: depthwise
    check: out_channels == in_channels
    says: A depthwise convolution multiplies the channels only if its input has one
    source: Vela's SUPPORTED_OPS.md
    hint: Use one depthwise convolution for each multiple, and concatenate them.
  deconv.stride:
    ops: [ConvTranspose]
    check: "[stride_height, stride_width] in if(input_height == 1 and kernel_height == 1,
      [[1, 1], [2, 2], [1, 2]], [[1, 1], [2, 2]])"
    says: A transposed convolution has a stride of 1 or 2, the same both ways unless it works on one row
    source: Vela's SUPPORTED_OPS.md
    hint: Enlarge in steps of 2.
  deconv.padding:
    ops: [ConvTranspose]
    check: output.spatial in [input.spatial * stride, (input.spatial - 1) * stride + kernel]
    says: A transposed convolution has either no padding, or a result of the input's size times the stride
    source: Vela's SUPPORTED_OPS.md
    hint: Leave the padding out, and crop with a Slice.
  deconv.group:
    ops: [ConvTranspose]
    check: group == 1
    says: TFLite has no grouped transposed convolution
    source: opfit's reading of Vela's SUPPORTED_OPS.md
    basis: assumed
    hint: Split it into one layer for each group, or use a Resize and a depthwise convolution.
  dense.rank:
    ops: [MatMul]
    when: weights.constant
    check: rank <= 2
    effect: warn
    says: Vela's list asks a dense layer for a 2-D result, though its newer code takes any that flattens to one
    source: Vela's SUPPORTED_OPS.md; tflite_model_semantic.py
    hint: If Vela refuses it, reshape to 2-D around it.

  # Pools and reductions.
  pool.stride:
    ops: [MaxPool, AveragePool]
    when: not pools_whole_map
    check: stride <= max_stride
    says: The stride is too large
    source: Vela's SUPPORTED_OPS.md
    hint: Pool in two steps.
  pool.kernel:
    ops: [MaxPool, GlobalMaxPool, AveragePool]
    check: kernel_height <= 256 and kernel_area <= 65536
    says: The height and the area of the window are limited
    source: Vela's SUPPORTED_OPS.md
    hint: Pool in two steps.
  pool.padded-average:
    ops: [AveragePool]
    when: padded
    check: kernel <= 8
    says: The window of a padded average is limited
    source: Vela's SUPPORTED_OPS.md
    hint: Pool without padding, or in two steps.
  pool.plain:
    ops: [MaxPool, AveragePool]
    check: dilation <= 1 and len(outputs) == 1
    says: TFLite's pools have no dilation and give no indices
    source: opfit's reading of Vela's SUPPORTED_OPS.md
    basis: assumed
    hint: Use a plain pool.
  mean.axes:
    ops: [ReduceMean]
    when: input.rank >= 3 and channel_axis in axes
    check: min(input.shape[[-3, -2, -1]]) == 1
    says: A mean over the channels needs a height, a width or a depth of 1
    source: Vela's SUPPORTED_OPS.md
    hint: Write it as a 1x1 convolution, or merge height and width first.
  mean.extent:
    ops: &means [ReduceMean, GlobalAveragePool]
    check: input.rank >= 2 and if(width_axis in axes, input.shape[width_axis], 1) <= 4096
      and if(channel_axis in axes, input.channels, 1) <= 4096
    says: A mean needs two axes or more, and the width or depth that it reduces is limited
    source: Vela's SUPPORTED_OPS.md
    hint: Reshape the axis into a height and a width, or take the mean in two steps.
  mean.count:
    ops: *means
    check: reduced_elements <= if(input.type == 'int16', 2 ^ 16, if(input.type == 'uint8', 2 ^ 23, 2 ^ 24))
    says: The number of elements in a mean is limited by their type
    source: Vela's SUPPORTED_OPS.md
    hint: Take the mean in two steps.

  # Element-wise operators.
  eltwise.broadcast:
    ops: [Add, Sub, Mul, Min, Max]
    check: max(inputs.elements) == output.elements
    says: Only one operand can be broadcast; the other has the result's size
    source: Vela's SUPPORTED_OPS.md
    hint: Enlarge one operand first, with a Resize or a Concat.
  clip.bounds:
    ops: [Clip]
    when: not (bounds[0] == 0 and bounds[1] > 1e38)
    check: bounds in [[0, 6], [-1, 1]]
    says: The NPU clips to 0..6, to -1..1, or at 0 from below
    source: Vela's SUPPORTED_OPS.md
    hint: Write it as a Max and a Min.
  rsqrt.pair:
    ops: [Sqrt, Reciprocal]
    when: not fused
    says: The NPU has the reciprocal of a square root, but neither alone
    source: Vela's SUPPORTED_OPS.md
    hint: Rearrange the formula to multiply by Reciprocal(Sqrt(x)).

  # Padding, resizing and slicing.
  pad.mode:
    ops: [Pad]
    check: attr.mode in ['constant', 'reflect']
    says: The NPU pads with zeros or by reflection
    source: Vela's SUPPORTED_OPS.md
    hint: Build the border from Slice and Concat.
  pad.value:
    ops: [Pad]
    when: attr.mode == 'constant'
    check: pad_value == 0 or pad_value == input.zero_point
    says: The NPU pads with no constant but zero
    source: Vela's SUPPORTED_OPS.md
    hint: Concatenate a constant instead.
  pad.axes:
    ops: [Pad]
    check: rank >= 3 and pads >= 0 and (rank < 4 or pads_begin[0] + pads_end[0] == 0)
    says: A Pad takes three or four axes, removes nothing, and leaves the batch alone
    source: Vela's SUPPORTED_OPS.md
    hint: Use a Concat to add and a Slice to remove.
  pad.channels:
    ops: [Pad]
    check: pads_begin[channel_axis] + pads_end[channel_axis] == 0
    says: The channels cannot be padded this way
    source: Vela's SUPPORTED_OPS.md
    hint: Use a Concat instead.
  resize.mode:
    ops: [Resize]
    check: attr.mode in ['nearest', 'linear', 'bilinear'] and coordinates != 'tf_crop_and_resize'
    says: The NPU resizes a whole map, by nearest neighbour or linearly
    source: Vela's SUPPORTED_OPS.md
    hint: Use linear and fine-tune.
  resize.axes:
    ops: [Resize]
    check: rank >= 3 and scales[0] == 1 and scales[channel_axis] == 1
    says: Only the height and width of a map can be resized
    source: Vela's SUPPORTED_OPS.md
    hint: Resize an NCHW tensor.
  slice.steps:
    ops: [Slice]
    check: steps == 1
    says: A slice cannot skip elements or go backwards
    source: Vela's SUPPORTED_OPS.md
    hint: Subsample with a strided convolution.

  # Neighbours. Converting to TFLite removes these, so they are wherever their data is.
  conversion.neighbours:
    ops: [Transpose, QuantizeLinear, DequantizeLinear, FixNeuron, Identity, Dropout]
    when: op != 'Transpose' or changes_only_layout
    check: input.from_target or input.graph_input and any(consumers.on_target)
    says: A change of layout or number format goes with the layers next to it
    source: opfit's reading of Vela's SUPPORTED_OPS.md
    basis: assumed
    hint: It follows once they are on the NPU.

# The shares of the array that each kind of layer can use are assumed. The CPU and the NPU share their
# memory, so nothing is transferred.
time:
  run: overhead_ms
  launch: launch_ms
  layers:
    elementwise: {compute: 32 * output.elements / macs_per_ms, memory: traffic_ms}
    addressing:
      ops: [Reshape, Flatten, Squeeze, Unsqueeze, Identity, Dropout, Concat, Split, Slice]
      compute: 0
    activation:
      ops: [Relu, Clip]
      when: input.producer.macs > 0 and len(input.consumers) == 1
      compute: 0
    pool:
      ops: [MaxPool, AveragePool, GlobalAveragePool, GlobalMaxPool, ReduceMean]
      compute: 8 * output.elements * prod(kernel) / macs_per_ms
      memory: traffic_ms
    product:
      when: macs > 0
      compute: macs / macs_per_ms
      fill: occupancy(in_channels, 8) * occupancy(out_channels, 8)
      memory: traffic_ms
    depthwise:
      ops: [Conv]
      when: depthwise
      compute: macs / macs_per_ms
      fill: occupancy(out_channels, 8) / 8
      memory: traffic_ms
