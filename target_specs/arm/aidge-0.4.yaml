# Eclipse Aidge's C++ export as of 0.4.1, on which two of docs/failures.md were met.
#
# An operator fails at one of three steps: the importer leaves a placeholder for it, the export has no
# kernel for it, or it expands to operators that have none. Sources:
#   aidge_onnx 0.7.0         node_import/onnx_converters; read, not run
#   aidge_export_cpp 0.4.1   operators; read, not run
#   Aidge's logs             failed exports of ssd-12-int8 and arcfaceresnet100-11-int8 for a Raspberry
#                            Pi, by a later build of unknown version
schema: 1
name: aidge-0.4
extends: aidge-loops
abstract: true
next_step: Import it with aidge_onnx 0.7.0 and export it with aidge_export_cpp 0.4.1. Later versions
  export more.
follows: Aidge 0.4.1
evidence:
  says: the logs of two failed exports agree

ops:
  Conv, MaxPool, AveragePool, GlobalAveragePool, Resize, Pad, Gemm, MatMul, BatchNormalization:
    &exported {source: aidge_export_cpp 0.4.1}
  Abs, Add, Div, Mul, Sub, Erf, Reciprocal, Sqrt, Relu, LeakyRelu, Sigmoid: *exported
  tflite.RSQRT, tflite.SQUARED_DIFFERENCE: {source: what `opfit convert` writes for it}
  Hardmax, Softmax, ReduceMean, Concat, Constant, Identity, Reshape, Slice, Transpose: *exported

  QuantizeLinear:
    expands_to: [Cast, Mul, Round, Add, Clip]
    source: Aidge's logs
    basis: observed
    hint: &use_float Export the float model, and quantize it with Aidge's own quantizer if you need int8.
  DequantizeLinear:
    expands_to: [Cast, Sub, Mul]
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: *use_float

  Round:
    runs: never
    rule: op.no-kernel
    says: &no_kernel Aidge imports it, but its C++ export has no kernel for it
    source: Aidge's logs
    basis: observed
    hint: &rebuild Build it from operators that export (`opfit targets show`), register a kernel for
      it, or move it to pre- or post-processing.
  And, ArgMax, Atan, BitShift, Cast, Ceil, ConstantOfShape, ConvTranspose, DepthToSpace, Equal: &kernelless
    runs: never
    rule: op.no-kernel
    says: *no_kernel
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: *rebuild
  Exp, Expand, Floor, Gather, GridSample, InstanceNormalization, Log, LRN, LSTM, Max, Mod: *kernelless
  Neg, Pow, RandomNormalLike, ReduceMin, ReduceSum, ScatterElements, Shape, Softplus, Split: *kernelless
  Sum, Tanh, Tile, TopK, Dropout: *kernelless
  Flatten, Squeeze, Unsqueeze:
    runs: never
    rule: op.no-kernel
    says: *no_kernel
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Write it as a Reshape.
  Clip, HardSigmoid, HardSwish:
    runs: never
    rule: op.no-kernel
    says: *no_kernel
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Use Relu, LeakyRelu or Sigmoid and fine-tune, or try a later aidge_export_cpp.

  PRelu:
    runs: never
    rule: op.not-imported
    says: &not_imported Aidge does not import it, and leaves a placeholder that cannot be exported
    source: Aidge's logs
    basis: observed
    hint: Write it as Relu(x) + slope * (x - Relu(x)), or use LeakyRelu and fine-tune.
  NonMaxSuppression:
    runs: never
    rule: op.not-imported
    says: *not_imported
    source: Aidge's logs
    basis: observed
    hint: End the model at its boxes and scores, and suppress in your own code.

unlisted:
  rule: op.not-imported
  says: *not_imported
  source: aidge_onnx 0.7.0
  basis: assumed
  hint: Build it from operators that export (`opfit targets show`), or move it to pre- or post-processing.

rules:
  # Quantized operators.
  qlinear.not-imported:
    when: form == 'qoperator'
    check: written_as in ['QLinearConv', 'QLinearMatMul']
    says: Aidge does not import this quantized operator, and leaves a placeholder that cannot be exported
    source: Aidge's logs; aidge_onnx 0.7.0
    basis: observed
    hint: *use_float
  qlinear.per-channel:
    ops: [Conv, MatMul]
    when: form == 'qoperator'
    check: weights.scale_count == 1
    says: Aidge does not import it with a weight scale for each channel
    source: Aidge's logs
    basis: observed
    hint: Export the float model, and quantize it with Aidge's own quantizer. With one scale it is
      imported, but still not exported.
  qlinear.expansion:
    ops: [Conv, MatMul]
    when: form == 'qoperator' and (not exists(weights.scale_count) or weights.scale_count == 1)
    says: It expands to quantizers around a float operator, and those to operators with no export
      kernel (Cast, Round, Clip)
    source: Aidge's logs; aidge_export_cpp 0.4.1
    basis: assumed
    hint: *use_float
  qdq.constants:
    when: form == 'qdq' and any(constant_inputs.quantized) and not any(live_inputs.quantized)
    effect: warn
    says: The DequantizeLinear of a constant expands to a Cast, which exports only if Aidge folds it first
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Store the weights as floats.

  numbers.float32:
    ops: [BatchNormalization, Erf, Hardmax, MatMul, Reciprocal, ReduceMean, Softmax, Sqrt]
    # Behind a DequantizeLinear it is in float.
    when: form == 'plain' and not input.quantized
    check: input.type == 'float32'
    says: The export has a kernel for it in float32 only
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Export the model in float32.
  shape.static:
    check: known(live_inputs.shape) and known(outputs.shape)
    says: The export writes every size into the generated code
    source: opfit's reading of Aidge's export
    basis: assumed
    hint: Fix the inputs' sizes, and end the model before any size that depends on the data.

  # Convolutions and pools.
  conv.group:
    ops: [Conv]
    check: group in [1, in_channels]
    says: Aidge does not import a grouped convolution unless it is depthwise
    source: aidge_onnx 0.7.0
    basis: assumed
    hint: Write it as Slices, one convolution for each group, and a Concat.
  conv.rank:
    ops: [Conv]
    check: if(depthwise, rank == 4, rank <= 4)
    says: The export has kernels only for 1-D, 2-D and depthwise 2-D convolutions
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Write it as 2-D convolutions.
  pool.rank:
    ops: [MaxPool, AveragePool, GlobalAveragePool]
    check: rank == 4
    says: The export has kernels only for 2-D pools
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Reshape to four axes and use a 2-D pool.
  pool.storage-order:
    ops: [MaxPool]
    check: attr.storage_order == 0
    says: Aidge does not import a MaxPool with column-major indices
    source: aidge_onnx 0.7.0
    basis: assumed
    hint: Leave storage_order out.
  window.auto-pad:
    ops: [Conv, MaxPool, AveragePool]
    when: format == 'onnx' and attr.auto_pad in ['SAME_UPPER', 'SAME_LOWER'] and sum(pads_begin, pads_end) > 0
    check: pads_begin == pads_end and pads_begin + pads_end == kernel - stride
    effect: warn
    says: Aidge pads SAME by kernel minus stride, with an odd pixel on the other side, so results may differ
    source: aidge_onnx 0.7.0
    basis: assumed
    hint: Write the padding out in the pads attribute.

  # Other operators.
  batch-norm.layout:
    ops: [BatchNormalization]
    check: rank == 4
    effect: warn
    says: The export's kernel is written for NCHW, and may not take other ranks
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Fold it into the layer before, or write it as a Mul and an Add.
  gemm.linear:
    ops: [Gemm]
    check: attr.transB == 1 and attr.transA == 0 and attr.alpha == 1 and attr.beta == 1
    effect: warn
    says: Only a Gemm that is a plain linear layer, with transB 1, is known to export
    source: aidge_onnx 0.7.0
    basis: assumed
    hint: Store the weights as [outputs, inputs], with alpha and beta multiplied in.
  resize.mode:
    ops: [Resize]
    check: attr.mode == 'nearest' and attr.nearest_mode == 'round_prefer_floor'
    says: The export has a kernel only for a nearest Resize that rounds by round_prefer_floor
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Use that mode. To enlarge by a whole factor as PyTorch does, use half_pixel coordinates with it.
  pad.opset:
    ops: [Pad]
    check: opset >= 11
    says: Aidge does not import the Pad of opsets 2 to 10
    source: aidge_onnx 0.7.0
    basis: assumed
    hint: Convert the model to opset 13 or later.
  pad.mode:
    ops: [Pad]
    check: attr.mode == 'constant'
    says: The export has a kernel only for constant padding
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Use zero padding and fine-tune, or build the border from Slice and Concat.
  slice.steps:
    ops: [Slice]
    check: steps >= 1
    says: The export has no kernel for a Slice that goes backwards
    source: aidge_export_cpp 0.4.1
    basis: assumed
    hint: Concatenate single slices in reverse, or reorder the weights of the layer before.
