# ONNX Runtime's XNNPACK provider. What it refuses stays on the CPU provider, on the same cores.
#
# Sources are files under onnxruntime/core/providers/xnnpack in microsoft/onnxruntime, at 1.21.0.
# They were read, not run. "Optimized graphs" are what 1.24.2 saves at the basic level, whose
# rewrites come before any provider is asked.
schema: 1
name: xnnpack
extends: cpu
abstract: true
device: XNNPACK provider
takes: ONNX models
next_step: Run it with a build of onnxruntime that has XnnpackExecutionProvider, and time it against
  the CPU provider alone. These rules are those of 1.21.
fallback_shares: [clock_mhz, bandwidth_gb_per_s, threads]

params:
  launch_ms: {value: 0.02, source: waking a second pool of threads, basis: assumed}
  floats: "['float32', 'float16']"
  bytes: "['int8', 'uint8']"

define:
  # A QLinear operator, or a DequantizeLinear-operator-QuantizeLinear (QDQ) group.
  is_quantized: form == 'qoperator' or form == 'qdq' and input.quantized and output.quantized
  by_channel: form == 'plain' and len(constant_inputs) == 1 and constant_inputs.elements == out_channels
    and constant_inputs.varies_along in [[], [channel_axis]]
  by_scalar: form == 'plain' and len(constant_inputs) == 1 and constant_inputs.rank == 0
  pads_with_zeros: form == 'plain' and attr.mode == 'constant' and pad_value == 0
    and [pads_begin, pads_end] >= 0 and sum(pads_begin[[0, 1]], pads_end[[0, 1]]) == 0
  reduced_dims: if(since_version >= 13, input.shape[-1], [input.shape[axis], input.shape[axis + 1],
    input.shape[axis + 2], input.shape[-1]])

ops:
  Conv, ConvTranspose, MaxPool, AveragePool, Softmax, Resize, Gemm, MatMul:
    source: detail/node_support_checker.cc
  Relu, Clip:
    runs: fused
    says: XNNPACK applies it only to the result of a Conv, MaxPool or AveragePool that is not a QDQ group
    source: detail/node_support_checker.cc
    hint: Move it directly behind such a layer. In a quantized model, quantize asymmetrically, so that
      saturation does its work.
  QuantizeLinear, DequantizeLinear:
    runs: fused
    says: XNNPACK takes a change of number format only as part of a quantized layer
    source: detail/node_support_checker.cc
    hint: Leave it to the CPU provider, or give the model 8-bit inputs and outputs.
  BatchNormalization, Add, Mul, Pad:
    runs: fused
    says: XNNPACK lacks it, unless it is a constant for each channel, or zero padding, that the optimizer
      folds into a float Conv or MatMul
    source: detail/node_support_checker.cc; optimized graphs
    hint: &leave The CPU provider runs it. If the model is in many pieces, that provider alone may be faster.

unlisted:
  source: detail/node_support_checker.cc
  hint: *leave

patterns:
  conv:
    match: >-
      Pad[pads_with_zeros]? -> Conv[form == 'plain'] -> Add[by_channel]?
      -> BatchNormalization[len(live_inputs) == 1]? -> Mul[by_channel or by_scalar]? -> Add[by_channel]?
      -> (Relu | Clip)?
    source: detail/node_support_checker.cc; optimized graphs
  activation:
    match: Any[op in ['Conv', 'MaxPool', 'AveragePool'] and not is_quantized] -> (Relu | Clip)
    source: detail/node_support_checker.cc
  # It becomes a Gemm.
  dense:
    match: MatMul[form == 'plain'] -> Add[by_channel]
    source: optimized graphs
    basis: observed

rules:
  op.domain:
    ops: [AveragePool, Softmax, Gemm]
    when: form == 'qoperator'
    says: XNNPACK takes no QLinear operator of the com.microsoft domain
    source: detail/node_support_checker.cc
    hint: Quantize in the QDQ format, or leave it to the CPU provider.
  op.version:
    # AveragePool's limit is 7, below which onnxruntime loads nothing.
    ops: [Conv, ConvTranspose, MaxPool, Resize]
    when: form != 'qoperator'
    check: opset >= if(op == 'MaxPool', 8, if(op == 'Resize', 10, 11))
    says: XNNPACK does not take the operator's older versions
    source: nn/conv_base.cc; nn/max_pool.cc; tensor/resize.cc
    hint: Convert the model to opset 13 or later.
  numbers.type:
    ops: [Conv, ConvTranspose, MaxPool, Resize]
    check: input.type in floats or input.type in bytes
    says: XNNPACK computes in float32, float16, int8 or uint8
    source: nn/conv_base.cc; nn/max_pool.cc; tensor/resize.cc
    hint: Use float32, or quantize to int8.
  numbers.unsigned:
    ops: [AveragePool, Softmax]
    check: input.type in floats or if(is_quantized, [input, output].type == 'uint8', input.quantized)
    says: XNNPACK has this operator for float32, float16 and uint8 only
    source: nn/average_pool.cc; math/softmax.cc
    hint: Quantize this layer to uint8, or leave it in float.
  window.static:
    ops: [Conv, ConvTranspose, MaxPool, AveragePool]
    check: known(input.channels) and known(input.spatial)
    says: XNNPACK needs every dimension but the batch to be static
    source: nn/conv_base.cc; nn/max_pool.cc; nn/average_pool.cc
    hint: Fix the sizes in the model file, as onnxruntime.tools.make_dynamic_shape_fixed does.
  window.same-lower:
    ops: [Conv, ConvTranspose, MaxPool, AveragePool]
    check: attr.auto_pad != 'SAME_LOWER'
    says: XNNPACK has no SAME_LOWER padding
    source: detail/utils.cc
    hint: Write the padding out in the pads attribute.

  # Convolutions.
  conv.rank:
    ops: &convolutions [Conv, ConvTranspose]
    check: input.rank <= 4
    says: XNNPACK has 1-D and 2-D convolutions only
    source: nn/conv_base.cc
    hint: Write it as 2-D convolutions.
  conv.constant-weights:
    ops: *convolutions
    check: weights.constant and bias.constant
    says: The weights and the bias must be constants
    source: nn/conv_base.cc
    hint: Export them as initializers.
  conv.whole-group:
    ops: *convolutions
    when: form == 'qdq' and weights.quantized
    check: input.quantized and output.quantized
    says: Quantized weights are taken only if the input and the result are quantized too
    source: nn/conv_base.cc
    basis: assumed
    hint: Put a QuantizeLinear directly behind the convolution, before any activation.
  conv.signs:
    ops: *convolutions
    when: is_quantized and weights.quantized
    check: weights.type == input.type and output.type == input.type
    says: A quantized convolution must be all int8 or all uint8
    source: nn/conv_base.cc
    hint: Quantize both activations and weights to int8.
  conv.bias-type:
    ops: *convolutions
    when: is_quantized and weights.quantized
    check: bias.type == 'int32'
    effect: warn
    says: A quantized convolution needs an int32 bias, which only recent optimizers make from a float one
    source: nn/conv_base.cc; optimized graphs
    hint: Quantize the bias too.
  conv.per-channel:
    ops: *convolutions
    when: is_quantized and weights.type == 'uint8'
    check: weights.scale_count == 1
    says: Only int8 weights may have a scale for each channel
    source: nn/conv_base.cc
    hint: Quantize both activations and weights to int8.
  conv.constant-scales:
    ops: [Conv]
    when: form == 'qoperator'
    check: input.quantized and weights.quantized and output.quantized
    says: The scales and zero points must be constants
    source: detail/utils.cc
    hint: Quantize statically.
  conv.qlinear:
    ops: [Conv]
    when: form == 'qoperator'
    effect: warn
    says: XNNPACK has kernels for QLinearConv, but its test for version 11 seems to turn that operator away
    source: nn/conv_base.cc
    basis: assumed
    hint: Quantize in the QDQ format to be sure.

  # Pools.
  pool.rank:
    ops: &pools [MaxPool, AveragePool]
    check: input.rank == 4
    says: XNNPACK has 2-D pools only
    source: &pool_source nn/max_pool.cc; nn/average_pool.cc
    hint: Write it as 2-D pools.
  pool.ceil-mode:
    ops: *pools
    check: attr.ceil_mode == 0
    says: XNNPACK's pools round their output size down
    source: *pool_source
    hint: Set ceil_mode to 0, and pad at the end instead.
  pool.kernel:
    ops: *pools
    check: prod(kernel) > 1
    says: XNNPACK has no 1x1 pool
    source: *pool_source
    hint: Remove it, or give its stride to the convolution before.
  pool.indices:
    ops: [MaxPool]
    check: not exists(outputs[1])
    says: XNNPACK's MaxPool gives no indices
    source: nn/max_pool.cc
    hint: Export it without its second output.
  pool.dilation:
    ops: [AveragePool]
    check: dilation <= 1
    says: XNNPACK's AveragePool has no dilation
    source: nn/average_pool.cc
    hint: Write it as a depthwise Conv.
  pool.count-padding:
    ops: [AveragePool]
    when: form != 'qoperator'
    check: attr.count_include_pad == if(is_quantized, 1, 0)
    says: XNNPACK's average counts the padding if it is quantized, and otherwise does not
    source: nn/average_pool.cc
    hint: Change count_include_pad; without padding, the result stays the same.

  # Softmax.
  softmax.axis:
    ops: [Softmax]
    when: since_version >= 13
    check: axis == rank - 1
    says: XNNPACK's Softmax runs over the last axis
    source: math/softmax.cc
    hint: Transpose that axis to the end.
  softmax.static:
    ops: [Softmax]
    check: known(reduced_dims)
    says: The dimensions that a Softmax runs over must be static
    source: math/softmax.cc
    hint: Fix the sizes in the model file.
  softmax.scale:
    ops: [Softmax]
    when: form == 'qdq' and is_quantized and output.type == 'uint8'
    check: output.scale ~= 1 / 256 and output.zero_point == 0
    says: A quantized Softmax must give its result a scale of 1/256 and a zero point of 0
    source: math/softmax.cc
    hint: Set that scale and zero point, or leave the Softmax in float.

  # Resize.
  resize.mode:
    ops: [Resize]
    check: attr.mode in ['linear', 'bilinear']
    says: XNNPACK resizes only linearly
    source: tensor/resize.cc
    hint: Use linear mode and fine-tune, or leave it to the CPU provider.
  resize.axes:
    ops: [Resize]
    check: input.rank == 4 and known(input.shape[1]) and output.shape[1] == input.shape[1]
    says: XNNPACK resizes the height and width of an NCHW tensor whose channels are static
    source: tensor/resize.cc
    hint: Resize an NCHW tensor.
  resize.constant-size:
    ops: [Resize]
    check: inputs[2].constant and inputs[3].constant and (opset > 10 or inputs[1].constant)
    says: The scales or sizes must be constants
    source: tensor/resize.cc
    hint: Export it with a scale factor, or fix the input's size.
  resize.shrink:
    ops: [Resize]
    when: input.rank == 4
    check: (scales[2] >= 1 or is_integer(input.shape[2] / output.shape[2]))
      and (scales[3] >= 1 or is_integer(input.shape[3] / output.shape[3]))
    says: XNNPACK shrinks only by a whole factor
    source: tensor/resize.cc
    hint: Choose an output size that divides the input's.
  resize.coordinates:
    ops: [Resize]
    check: coordinates in ['asymmetric', 'half_pixel', 'align_corners']
      or coordinates == 'pytorch_half_pixel' and output.shape[[2, 3]] > 1
    says: XNNPACK has asymmetric, half_pixel and align_corners coordinates, and pytorch_half_pixel for
      outputs above one pixel
    source: tensor/resize.cc
    hint: Use half_pixel.
  resize.options:
    ops: [Resize]
    check: attr.antialias == 0 and not exists(attr.axes) and attr.exclude_outside == 0
      and attr.extrapolation_value == 0 and attr.keep_aspect_ratio_policy == 'stretch'
    says: XNNPACK's Resize takes none of the optional attributes
    source: tensor/resize.cc
    hint: Leave antialias, axes, exclude_outside, extrapolation_value and keep_aspect_ratio_policy out.

  # Matrix products.
  dense.type:
    ops: &products [Gemm, MatMul]
    when: written_as != 'QGemm'
    check: not is_quantized and weights.type in floats
    says: XNNPACK has matrix products for float32 and float16 only
    source: &product_source math/gemm.cc; math/matmul.cc
    hint: Leave it to the CPU provider, which has 8-bit kernels for it.
  dense.rank:
    ops: *products
    check: input.rank <= 2 and weights.rank <= 2
    says: XNNPACK has no batched matrix product
    source: *product_source
    hint: Reshape the input to two axes first.
  dense.constant-weights:
    ops: *products
    check: weights.constant and bias.constant
    says: The second operand and the bias must be constants
    source: *product_source
    hint: Products of two activations, as in attention, stay on the CPU provider.
  dense.static:
    ops: [MatMul]
    when: not fused
    check: known(input.shape)
    says: XNNPACK's MatMul needs static shapes
    source: math/matmul.cc
    hint: Fix the sizes in the model file, or write it as a Gemm.
  dense.factors:
    ops: [Gemm]
    check: attr.alpha == 1 and attr.beta == 1
    says: XNNPACK's Gemm has no alpha or beta
    source: math/gemm.cc
    hint: Multiply the weights by alpha and the bias by beta.
  dense.bias:
    ops: [Gemm]
    when: exists(bias)
    check: bias.rank >= 1 and bias.shape[0] in weights.shape
    says: The first dimension of the bias must be one of the weights' dimensions
    source: math/gemm.cc
    hint: Give the bias one axis, with a value for each output.

  clip.constant-bounds:
    ops: [Clip]
    check: inputs[1].constant and inputs[2].constant
    says: The bounds of a Clip must be constants
    source: detail/node_support_checker.cc
    hint: Export them as initializers.

time:
  # XNNPACK works in NHWC and the CPU provider in NCHW, so a map that crosses is transposed.
  transfer: 2 * bytes / bytes_per_ms
