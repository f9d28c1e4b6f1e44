# ONNX Runtime's CPU provider on 64-bit Arm. It refuses no layer, so every rule here is a finding.
#
# A quantized layer runs in integers if it is written as a QLinear operator, or if the optimizer
# merges its DequantizeLinear-operator-QuantizeLinear (QDQ) group. Otherwise it runs in float.
# Sources, in microsoft/onnxruntime:
#   kernel registry    what onnxruntime 1.24.2 registers for the CPU provider
#   optimized graphs   what 1.24.2 saves at the extended level with session.qdqisint8allowed, which is
#                      the default on Arm
#   *.cc               onnxruntime/core/providers/cpu and onnxruntime/contrib_ops/cpu, at 1.21.0
# The first two come from the x86-64 build, and are taken to hold for aarch64.
schema: 1
name: onnxruntime-arm
extends: cpu
abstract: true
takes: ONNX models; the 8-bit kernels are assumed to be those of onnxruntime 1.24 on x86-64
next_step: Run it with onnxruntime's CPU provider. Set optimized_model_filepath to see which layers
  became integer operators.

params:
  bytes: "['int8', 'uint8']"
  # Their QDQ groups become QLinear operators.
  requantizing_ops: "['Conv', 'MatMul', 'Gemm', 'Add', 'Mul', 'Sigmoid', 'LeakyRelu', 'Concat', 'Where',
    'Softmax', 'AveragePool', 'GlobalAveragePool']"
  # These work on the integers as they are, so both ends need the same format.
  moving_ops: "['MaxPool', 'Resize', 'ReduceMax', 'ReduceMin', 'Split', 'Slice', 'Gather', 'GatherElements',
    'Transpose', 'Reshape', 'Flatten', 'Squeeze', 'Unsqueeze', 'Expand', 'Tile', 'DepthToSpace']"

define:
  reads_qdq: form == 'qdq' and any(live_inputs.quantized)
  is_group: reads_qdq and result.quantized
  operands: if(op == 'Where', inputs[[1, 2]], if(op in ['Conv', 'MatMul', 'Gemm'], [input, weights], inputs))
  # The optimizer quantizes the constant weights of a Conv or a Gemm itself.
  kernel_operands: if(op in ['Conv', 'Gemm'] and weights.constant, input, operands)
  has_product_kernel: input.type == 'uint8' or weights.type == 'int8'
  lowest: if(output.type == 'int8', -128, 0) - output.zero_point
  # The QuantizeLinear behind the activation saturates at least as early as the activation does.
  clamps_nothing: output.quantized and output.type in bytes and if(op == 'Relu', lowest == 0,
    bounds[0] / output.scale <= lowest + 0.5 and bounds[1] / output.scale >= lowest + 254.5)

unlisted: {runs: alone, source: kernel registry}

patterns:
  saturated:
    match: Any[reads_qdq and not output.quantized] -> (Relu[clamps_nothing] | Clip[clamps_nothing])
    source: optimized graphs
    basis: observed

rules:
  # Quantized layers that drop to float.
  int8.no-kernel:
    except: [QuantizeLinear, DequantizeLinear, FixNeuron, Identity, Dropout, Pad, Relu, Clip]
    when: op not in requantizing_ops and op not in moving_ops and reads_qdq
      and (result.quantized or weights.quantized)
    effect: warn
    says: The CPU provider has no 8-bit form of this operator, so it dequantizes and runs it in float
    source: kernel registry; optimized graphs
    basis: observed
    hint: If it is slow, fold it into a convolution or use an operator with an 8-bit kernel, such as
      LeakyRelu, Sigmoid, Add, Mul, Resize or a pool.
  int8.unmerged:
    ops: [Pad, Relu, Clip]
    when: is_group and (op == 'Pad' or not clamps_nothing)
    effect: warn
    says: The optimizer does not merge this operator with its quantizers, so it runs in float
    source: optimized graphs
    basis: observed
    hint: Give the padding to the layer that reads it. For Relu and Clip, quantize asymmetrically, so
      that saturation does their work.
  int8.float-operand:
    ops: [Conv, MatMul, Gemm, Add, Mul, Concat, Where]
    when: model_quantized and form == 'qdq' and (result.quantized or weights.quantized)
    check: not kernel_operands.float
    effect: warn
    says: An operand is not quantized, so the layer runs in float
    source: optimized graphs
    basis: observed
    hint: Quantize all its operands, constants included.
  int8.float-result:
    ops: [Conv, Add, Mul, AveragePool, GlobalAveragePool, Concat]
    when: reads_qdq and operands.quantized and (op == 'Conv'
      or len(consumers) == 1 and consumers.op in ['Relu', 'Clip'] and consumers.output.quantized)
    check: result.converted
    effect: warn
    says: No QuantizeLinear follows directly, so the layer runs in float
    source: optimized graphs
    basis: observed
    hint: Quantize its result, before any activation. Only a Relu or Clip that the quantizer's range
      makes redundant may stand between.
  int8.types:
    when: is_group and op in requantizing_ops and operands.quantized
    check: operands.type in bytes and result.type == operands[0].type
      and if(exists(weights), has_product_kernel, same(operands.type))
    effect: warn
    says: The integer kernels take uint8 or int8 throughout, or uint8 with int8 weights, so the layer
      runs in float
    source: kernel registry; optimized graphs
    basis: observed
    hint: Quantize activations and weights to int8.
  int8.rescale:
    when: is_group and op in moving_ops and input.quantized
    check: input.scale == result.scale and input.zero_point == result.zero_point and input.type == result.type
    effect: warn
    says: Its 8-bit kernel cannot change the scale or the zero point, so the layer runs in float
    source: optimized graphs
    basis: observed
    hint: Give its input and its result the same scale and zero point.
  int8.pool-opset:
    ops: [MaxPool]
    when: is_group
    check: opset >= 12
    effect: warn
    says: MaxPool takes 8-bit tensors from opset 12, so it runs in float
    source: optimized graphs
    basis: observed
    hint: Convert the model to opset 13 or later.
  int8.gemm-beta:
    ops: [Gemm]
    when: reads_qdq and weights.quantized and exists(bias)
    check: attr.beta == 1
    effect: warn
    says: QGemm has no beta, so the layer runs in float
    source: optimized graphs
    basis: observed
    hint: Multiply the bias by beta, and quantize again.

  # Integer operators that do not load, or go wrong.
  int8.product-signs:
    ops: [Conv, MatMul, Gemm]
    when: form == 'qoperator' and input.type == 'int8'
    check: weights.type == 'int8'
    effect: error
    says: No kernel multiplies int8 activations by uint8 weights, so the model does not load
    source: kernel registry
    basis: observed
    hint: Quantize the weights to int8.
  int8.conv-zero-points:
    ops: [Conv]
    when: form == 'qoperator' or is_group and input.type in bytes and weights.type in bytes and has_product_kernel
    check: min(weights.zero_point) == max(weights.zero_point)
    effect: error
    says: QLinearConv fails unless all channels of its weights have the same zero point
    source: qlinearconv.cc
    hint: Quantize the weights symmetrically, or with one scale for the tensor.
  int8.reduce-mean:
    ops: [ReduceMean]
    when: form == 'qoperator'
    effect: error
    says: QLinearReduceMean has a schema but no kernel, so the model does not load
    source: kernel registry
    basis: observed
    hint: Write it as a GlobalAveragePool, or leave it in float.
  int8.average-scale:
    ops: [GlobalAveragePool]
    when: form == 'qoperator' or is_group and input.type in bytes and input.type == result.type
    check: 1 / 2 ^ 32 <= input.scale / (result.scale * prod(kernel)) < 256
    effect: error
    says: QLinearGlobalAveragePool fails if its input's and its result's scales are too far apart
    source: qlinear_global_average_pool.cc
    hint: Calibrate again, on real inputs.
  int8.unsigned-only:
    ops: [DepthToSpace, Where]
    when: if(op == 'Where', form == 'plain' and not output.quantized, input.quantized == output.quantized
      and input.scale == output.scale)
    check: output.type != 'int8'
    effect: warn
    says: In onnxruntime 1.24 this operator has a uint8 kernel but no int8 one, so the model may not load
    source: kernel registry
    basis: observed
    hint: Quantize the activations to uint8, or leave this layer in float.
  int8.conv-integer:
    ops: [ConvInteger]
    check: inputs[[0, 1]].type == 'uint8'
    effect: warn
    says: In onnxruntime 1.21 ConvInteger takes only uint8; 1.24 takes either sign
    source: conv_integer.cc; kernel registry
    hint: Use onnxruntime 1.24 or later, or quantize the weights to uint8.
  int8.softmax-wraps:
    ops: [Softmax]
    when: (form == 'qoperator' or is_group) and input.type == 'int8' and result.type == 'int8'
    check: floor(1 / result.scale) + result.zero_point <= 127
    effect: warn
    says: The int8 QLinearSoftmax does not saturate, so a probability near 1 can come out as the lowest
    source: runs of onnxruntime 1.24.2 on x86-64
    basis: observed
    hint: Leave the Softmax in float, or give its result a scale of 1/255.
