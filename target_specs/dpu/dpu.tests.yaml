# Limits that all DPUs share, tried on a B4096. Those that move with the size or the fingerprint are
# tried again in each family's file.
schema: 1
target: DPUCZDX8G_ISA1_B4096
tests:
  # Number formats, on a convolution as AMD's quantizers write it. A scale of 2^-p is position p.
  - rule: numbers.type
    inside: {type: int8}
    outside: {type: uint8}
    inputs: $type[1,4,8,8] x
    constants: float[] s = 0.5, $type[] z = 0, int8[] zw = 0, int8[4,4,1,1] w
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s, zw)
      c = Conv(a, k)
      y = QuantizeLinear(c, s, zw)
  - rule: numbers.type
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: $type[1,4,8,8] x
    constants: float[] s = 0.5, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s, z)
      y = ArgMax<axis = 1>(a)
  - rule: numbers.type
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s = 0.5, int8[] z = 0, $type[4,1,1] factors
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(factors, s)
      m = Mul(a, k)
      y = QuantizeLinear(m, s, z)
  - rule: numbers.conversion-type
    inside: {type: int8}
    outside: {type: uint16}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s = 0.5, int8[] zx = 0, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s, zx)
      y = QuantizeLinear(a, s, z)
  - rule: numbers.granularity
    inside: {n: ""}
    outside: {n: 4}
    inputs: &int8-map int8[1,4,8,8] x
    constants: float[] s = 0.5, float[$n] sw = 0.5, int8[] z = 0, int8[4,4,1,1] w
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear<axis = 0>(w, sw)
      c = Conv(a, k)
      y = QuantizeLinear(c, s, z)
  - rule: numbers.scale
    inside: {out: 0.5, zero: 0}
    outside: {out: 0.4, zero: 0}
    inputs: *int8-map
    constants: &conv-formats float[] s = 0.5, float[] so = $out, int8[] z = $zero, int8[4,4,1,1] w
    nodes: &quantized-conv |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      c = Conv(a, k)
      y = QuantizeLinear(c, so, z)
  - rule: numbers.zero-point
    inside: {out: 0.5, zero: 0}
    outside: {out: 0.5, zero: 1}
    inputs: *int8-map
    constants: *conv-formats
    nodes: *quantized-conv
  - rule: numbers.float-input
    inside: {weights: k}
    outside: {weights: f}
    inputs: *int8-map
    constants: float[] s = 0.5, int8[] z = 0, int8[4,4,1,1] w, float[4,4,1,1] f
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      c = Conv(a, $weights)
      y = QuantizeLinear(c, s, z)
  # The quantizers' correction behind an average or a HardSigmoid is part of that layer.
  - rule: numbers.float-input
    inside: {op: GlobalAveragePool}
    outside: {op: Neg}
    also: [op.unsupported]
    inputs: *int8-map
    constants: &correction float[] s = 0.0078125, int8[] z = 0, float[] factor = 1.0049
    nodes: &corrected |
      a = DequantizeLinear(x, s, z)
      b = $op(a)
      c = Mul(b, factor)
      y = QuantizeLinear(c, s, z)
  - rule: numbers.float-input
    inside: {op: HardSigmoid<alpha = 0.16666667>}
    outside: {op: Neg}
    also: [op.unsupported]
    inputs: *int8-map
    constants: *correction
    nodes: *corrected
  - rule: numbers.float-output
    inside: {last: "QuantizeLinear(c, s, z)"}
    outside: {last: Identity(c)}
    inputs: *int8-map
    constants: float[] s = 0.5, int8[] z = 0, int8[4,4,1,1] w
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      c = Conv(a, k)
      y = $last
  # Input and weights are at position 1, so the shift is 2 less the position of the output.
  - rule: numbers.conv-shift
    inside: {zero: 0, out: 0.25}
    outside: {zero: 0, out: 0.125}
    inputs: *int8-map
    constants: *conv-formats
    nodes: *quantized-conv
  - rule: numbers.conv-shift
    inside: {zero: 0, out: 16384}
    outside: {zero: 0, out: 32768}
    inputs: *int8-map
    constants: *conv-formats
    nodes: *quantized-conv
  - rule: numbers.bias-shift
    inside: {bias: 16384}
    outside: {bias: 32768}
    inputs: *int8-map
    constants: &biased-constants float[] s = 0.5, float[] sb = $bias, int8[] z = 0, int8[4,4,1,1] w,
      int8[4] b
    nodes: &biased |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      o = DequantizeLinear(b, sb)
      c = Conv(a, k, o)
      y = QuantizeLinear(c, s, z)
  - rule: numbers.bias-shift
    inside: {bias: 0.00000762939453125}
    outside: {bias: 3.814697265625e-06}
    inputs: *int8-map
    constants: *biased-constants
    nodes: *biased
  - rule: numbers.add-read-shift
    inside: {out: 1, second: 0.000030517578125}
    outside: {out: 1, second: 0.0000152587890625}
    inputs: int8[1,4,8,8] x, int8[1,4,8,8] x2
    constants: &add-constants float[] s = 1, float[] s2 = $second, float[] so = $out, int8[] z = 0
    nodes: &add |
      a = DequantizeLinear(x, s, z)
      b = DequantizeLinear(x2, s2, z)
      c = Add(a, b)
      y = QuantizeLinear(c, so, z)
  - rule: numbers.add-write-shift
    inside: {second: 1, out: 0.000030517578125}
    outside: {second: 1, out: 0.0000152587890625}
    inputs: int8[1,4,8,8] x, int8[1,4,8,8] x2
    constants: *add-constants
    nodes: *add
  - rule: numbers.add-write-shift
    inside: {second: 1, out: 32768}
    outside: {second: 1, out: 65536}
    inputs: int8[1,4,8,8] x, int8[1,4,8,8] x2
    constants: *add-constants
    nodes: *add
  - rule: numbers.hard-sigmoid-shift
    inside: {op: HardSigmoid<alpha = 0.16666667>, in: 1, out: 0.0078125}
    outside: {op: HardSigmoid<alpha = 0.16666667>, in: 2, out: 0.0078125}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: &unary |
      a = DequantizeLinear(x, si, z)
      b = $op(a)
      y = QuantizeLinear(b, so, z)
  - rule: numbers.hard-sigmoid-shift
    inside: {op: HardSigmoid<alpha = 0.16666667>, in: 0.000030517578125, out: 0.0078125}
    outside: {op: HardSigmoid<alpha = 0.16666667>, in: 0.0000152587890625, out: 0.0078125}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  - rule: numbers.hard-sigmoid-shift
    inside: {op: HardSigmoid<alpha = 0.16666667>, in: 0.0625, out: 0.0078125}
    outside: {op: HardSigmoid<alpha = 0.16666667>, in: 0.0625, out: 0.015625}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  - rule: numbers.hard-sigmoid-shift
    inside: {op: HardSigmoid<alpha = 0.16666667>, in: 1, out: 0.00006103515625}
    outside: {op: HardSigmoid<alpha = 0.16666667>, in: 1, out: 0.000030517578125}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  - rule: numbers.hard-swish-shift
    inside: {op: HardSwish, in: 1, out: 1}
    outside: {op: HardSwish, in: 2, out: 1}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  - rule: numbers.hard-swish-shift
    inside: {op: HardSwish, in: 0.5, out: 0.00390625}
    outside: {op: HardSwish, in: 0.5, out: 0.001953125}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  - rule: numbers.shared-position
    inside: {op: GlobalMaxPool, in: 0.5, out: 0.5}
    outside: {op: GlobalMaxPool, in: 0.5, out: 0.25}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  # A Concat and an average pool rescale.
  - rule: numbers.scale
    inside: {out: 1, second: 0.5}
    outside: {out: 0.3, second: 0.5}
    inputs: int8[1,4,8,8] x, int8[1,4,8,8] x2
    constants: *add-constants
    nodes: |
      a = DequantizeLinear(x, s, z)
      b = DequantizeLinear(x2, s2, z)
      c = Concat<axis = 1>(a, b)
      y = QuantizeLinear(c, so, z)
  - rule: numbers.shared-position
    inside: {op: "AveragePool<kernel_shape = [2, 2]>", in: 0.5, out: 0.25}
    outside: {op: "MaxPool<kernel_shape = [2, 2]>", in: 0.5, out: 0.25}
    inputs: *int8-map
    constants: float[] si = $in, float[] so = $out, int8[] z = 0
    nodes: *unary
  # TF2's quantizer corrects an average after the exporter has made it NHWC, or flat.
  - rule: numbers.float-input
    inside: {op: GlobalAveragePool, then: Flatten}
    outside: {op: GlobalLpPool, then: Flatten}
    also: [op.unsupported]
    inputs: *int8-map
    constants: *correction
    nodes: |
      a = DequantizeLinear(x, s, z)
      b = $op(a)
      t = $then(b)
      c = Mul(t, factor)
      y = QuantizeLinear(c, s, z)
  # HardSigmoid as the quantizers for PyTorch and TensorFlow write it.
  - rule: hard-sigmoid.spelled-out
    inside: {factor: 0.16668701171875, out: 0.0078125, positive: Relu}
    outside: {factor: 0.16666667, out: 0.0078125, positive: Relu}
    also: [add.constant, numbers.float-input, op.unfused]
    inputs: *int8-map
    constants: &gate-constants float[] s = 0.0625, float[] so = $out, int8[] z = 0, float[] three = 3,
      float[] low = 0, float[] six = 6, float[] factor = $factor
    nodes: &gate |
      a = DequantizeLinear(x, s, z)
      b = Add(a, three)
      r = $positive(b)
      c = Clip(r, low, six)
      m = Mul(c, factor)
      y = QuantizeLinear(m, so, z)
  - rule: numbers.hard-sigmoid-shift
    inside: {factor: 0.16668701171875, out: 0.0078125, positive: Identity}
    outside: {factor: 0.16668701171875, out: 0.015625, positive: Identity}
    also: [numbers.float-input, op.unfused]
    inputs: *int8-map
    constants: *gate-constants
    nodes: *gate
  - rule: op.unsupported
    inside: {divisor: 16384}
    outside: {divisor: 16000}
    also: [add.constant, numbers.float-input, op.unfused]
    inputs: *int8-map
    constants: float[] s = 0.0625, float[] so = 0.0078125, int8[] z = 0, float[] three = 3,
      float[] low = 0, float[] six = 6, float[] factor = 2731, float[] divisor = $divisor
    nodes: |
      a = DequantizeLinear(x, s, z)
      b = Add(a, three)
      c = Clip(b, low, six)
      m = Mul(c, factor)
      d = Div(m, divisor)
      y = QuantizeLinear(d, so, z)

  # Shapes.
  - rule: shape.static
    inside: {h: 8}
    outside: {h: height}
    inputs: float[1,4,$h,8] x
    constants: float[4,4,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.batch
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[$n,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    inside: {in: 4096, out: 1}
    outside: {in: 4097, out: 1}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    inside: {in: 1, out: 4096}
    outside: {in: 1, out: 4097}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)

  # Convolutions.
  - rule: conv.rank
    inside: {map: "8,8", k: "1,1"}
    outside: {map: "8,8,8", k: "1,1,1"}
    inputs: float[1,4,$map] x
    constants: float[4,4,$k] w
    nodes: y = Conv(x, w)
  - rule: conv.one-dimensional
    inside: {map: "1,8", k: "1,3"}
    outside: {map: 8, k: 3}
    inputs: float[1,4,$map] x
    constants: float[4,4,$k] w
    nodes: y = Conv(x, w)
  - rule: conv.group
    inside: {group: 4, depth: 1}
    outside: {group: 2, depth: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,$depth,3,3] w
    nodes: y = Conv<group = $group>(x, w)
  - rule: conv.constant-weights
    inside: {weights: w}
    outside: {weights: live}
    inputs: float[1,4,8,8] x, float[4,4,1,1] live
    constants: float[4,4,1,1] w
    nodes: y = Conv(x, $weights)
  - rule: conv.kernel
    inside: {k: "16,1"}
    outside: {k: "17,1"}
    inputs: float[1,3,32,32] x
    constants: float[8,3,$k] w
    nodes: y = Conv(x, w)
  - rule: conv.kernel
    inside: {k: "1,16"}
    outside: {k: "1,17"}
    inputs: float[1,3,32,32] x
    constants: float[8,3,$k] w
    nodes: y = Conv(x, w)
  - rule: conv.stride
    inside: {s: 8}
    outside: {s: 9}
    inputs: float[1,3,32,32] x
    constants: float[8,3,3,3] w
    nodes: y = Conv<strides = [1, $s]>(x, w)
  # The stride does not count if the kernel covers the input.
  - rule: conv.stride
    inside: {size: 12}
    outside: {size: 13}
    inputs: float[1,3,$size,$size] x
    constants: float[8,3,12,12] w
    nodes: y = Conv<strides = [12, 12]>(x, w)
  - rule: conv.padding
    inside: {pads: "4,4,0,0"}
    outside: {pads: "5,4,0,0"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<dilations = [2, 2], pads = [$pads]>(x, w)
  - rule: conv.padding
    inside: {pads: "0,0,4,4"}
    outside: {pads: "0,0,4,5"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<dilations = [2, 2], pads = [$pads]>(x, w)
  - rule: conv.bank-depth
    inside: {c: 2048}
    outside: {c: 2049}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,4,4] w
    nodes: y = Conv(x, w)
  - rule: conv.dilated-channels
    inside: {c: 2048}
    outside: {c: 2049}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,3,3] w
    nodes: y = Conv<dilations = [2, 2]>(x, w)
  - rule: conv.dilated-stride
    inside: {s: 1}
    outside: {s: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<dilations = [2, 2], strides = [$s, $s]>(x, w)
  - rule: depthwise.window
    inside: {k: 256, s: 1}
    outside: {k: 257, s: 1}
    inputs: float[1,4,1,600] x
    constants: float[4,1,1,$k] w
    nodes: y = Conv<group = 4, strides = [1, $s]>(x, w)
  - rule: depthwise.window
    inside: {k: 1, s: 256}
    outside: {k: 1, s: 257}
    inputs: float[1,4,1,600] x
    constants: float[4,1,1,$k] w
    nodes: y = Conv<group = 4, strides = [1, $s]>(x, w)
  - rule: depthwise.padding
    inside: {pads: "0,15,0,0"}
    outside: {pads: "0,16,0,0"}
    inputs: float[1,4,8,8] x
    constants: float[4,1,3,3] w
    nodes: y = Conv<group = 4, pads = [$pads]>(x, w)
  - rule: depthwise.padding
    inside: {pads: "0,0,0,255"}
    outside: {pads: "0,0,0,256"}
    inputs: float[1,4,8,8] x
    constants: float[4,1,3,3] w
    nodes: y = Conv<group = 4, pads = [$pads]>(x, w)
  - rule: depthwise.square-dilation
    inside: {d: "2,2", group: 4, depth: 1}
    outside: {d: "3,2", group: 4, depth: 1}
    inputs: float[1,4,16,16] x
    constants: float[4,$depth,3,3] w
    nodes: y = Conv<group = $group, dilations = [$d]>(x, w)
  - rule: depthwise.square-dilation
    inside: {d: "1,2", group: 1, depth: 4}
    outside: {d: "1,2", group: 4, depth: 1}
    inputs: float[1,4,16,16] x
    constants: float[4,$depth,3,3] w
    nodes: y = Conv<group = $group, dilations = [$d]>(x, w)
  - rule: depthwise.dilated-channels
    inside: {c: 1024}
    outside: {c: 1025}
    inputs: float[1,$c,16,16] x
    constants: float[$c,1,3,3] w
    nodes: y = Conv<group = $c, dilations = [4, 4]>(x, w)
  - rule: depthwise.bank-depth
    inside: {k: 64}
    outside: {k: 65}
    inputs: float[1,4,256,256] x
    constants: float[4,1,32,$k] w
    nodes: y = Conv<group = 4>(x, w)
  - rule: depthwise.bank-rows
    inside: {c: 2048}
    outside: {c: 2049}
    inputs: float[1,$c,8,8] x
    constants: float[$c,1,4,4] w
    nodes: y = Conv<group = $c>(x, w)
  - rule: deconv.kernel
    inside: {k: 32}
    outside: {k: 33}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,$k] w
    nodes: y = ConvTranspose<strides = [2, 2]>(x, w)
  - rule: deconv.kernel
    inside: {k: 2}
    outside: {k: 1}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,$k] w
    nodes: y = ConvTranspose<strides = [2, 2]>(x, w)
  - rule: deconv.kernel
    inside: {k: 512}
    outside: {k: 513}
    inputs: float[1,4,8,8] x
    constants: float[4,1,2,$k] w
    nodes: y = ConvTranspose<group = 4, strides = [2, 2]>(x, w)
  - rule: deconv.output-padding
    inside: {p: 0}
    outside: {p: 1}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = ConvTranspose<strides = [2, 2], output_padding = [$p, $p]>(x, w)
  - rule: deconv.padding
    inside: {pads: "2,2,0,0"}
    outside: {pads: "3,2,0,0"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,2] w
    nodes: y = ConvTranspose<strides = [2, 2], pads = [$pads]>(x, w)
  - rule: deconv.padding
    inside: {pads: "0,0,2,2"}
    outside: {pads: "0,0,2,3"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,2] w
    nodes: y = ConvTranspose<strides = [2, 2], pads = [$pads]>(x, w)

  # Matrix products.
  - rule: dense.constant-weights
    inside: {weights: w}
    outside: {weights: live}
    inputs: float[1,8] x, float[8,4] live
    constants: float[8,4] w
    nodes: y = MatMul(x, $weights)
  - rule: dense.transposed-input
    inside: {shape: "1,8", t: 0}
    outside: {shape: "8,1", t: 1}
    inputs: float[$shape] x
    constants: float[8,4] w
    nodes: y = Gemm<transA = $t>(x, w)
  - rule: dense.outputs
    inside: {n: 4096}
    outside: {n: 4097}
    inputs: float[1,8] x
    constants: float[8,$n] w
    nodes: y = Gemm(x, w)
  - rule: dense.depth
    inside: {k: 32768}
    outside: {k: 32769}
    inputs: float[1,$k] x
    constants: float[$k,1] w
    nodes: y = MatMul(x, w)

  # Pools and reductions.
  - rule: pool.rank
    inside: {map: "4,4"}
    outside: {map: "4,4,4"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalMaxPool(x)
  - rule: pool.plain
    inside: {d: 1}
    outside: {d: 2}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], dilations = [$d, $d]>(x)
  - rule: pool.window
    inside: {k: 256, s: 1}
    outside: {k: 257, s: 1}
    inputs: float[1,4,1,600] x
    nodes: y = MaxPool<kernel_shape = [1, $k], strides = [1, $s]>(x)
  - rule: pool.window
    inside: {k: 1, s: 256}
    outside: {k: 1, s: 257}
    inputs: float[1,4,1,600] x
    nodes: y = MaxPool<kernel_shape = [1, $k], strides = [1, $s]>(x)
  - rule: pool.padding
    inside: {pads: "0,15,0,0"}
    outside: {pads: "0,16,0,0"}
    inputs: float[1,4,1,600] x
    nodes: y = AveragePool<kernel_shape = [1, 256], pads = [$pads]>(x)
  - rule: pool.padding
    inside: {pads: "0,0,0,255"}
    outside: {pads: "0,0,0,256"}
    inputs: float[1,4,1,600] x
    nodes: y = AveragePool<kernel_shape = [1, 256], pads = [$pads]>(x)
  - rule: pool.bank-depth
    inside: {map: "128,128"}
    outside: {map: "129,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    inside: {map: "112,112"}
    outside: {map: "136,182"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: mean.whole-map
    inside: {map: "14,1"}
    outside: {map: "14,14"}
    inputs: float[1,4,$map] x
    nodes: y = ReduceMean<axes = [2]>(x)
  - rule: max.axes
    inside: {axes: 3}
    outside: {axes: "1,3"}
    inputs: float[1,4,8,8] x
    nodes: y = ReduceMax<axes = [$axes]>(x)
  # The B4096 of Vitis AI 2.5.
  - rule: max.engine
    target: "0x0101000016010407"
    inside: {op: GlobalMaxPool}
    outside: {op: ArgMax<axis = 1>}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: max.engine
    target: "0x0101000016010407"
    inside: {op: GlobalMaxPool}
    outside: {op: "ReduceMax<axes = [1]>"}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: max.channels
    inside: {c: 4095}
    outside: {c: 4096}
    inputs: float[1,$c,2,2] x
    nodes: y = ReduceMax<axes = [1]>(x)
  - rule: argmax.axis
    inside: {axis: 1}
    outside: {axis: 3}
    inputs: float[1,4,8,8] x
    nodes: y = ArgMax<axis = $axis>(x)
  - rule: argmax.channels
    inside: {c: 128}
    outside: {c: 129}
    inputs: float[1,$c,2,2] x
    nodes: y = ArgMax<axis = 1>(x)

  # Element-wise operators.
  - rule: eltwise.rank
    inside: {map: "2,2"}
    outside: {map: "2,2,2"}
    inputs: float[1,4,$map] x
    nodes: y = Add(x, x)
  - rule: batch-norm.rank
    inside: {map: "2,2"}
    outside: {map: "2,2,2"}
    inputs: float[1,4,$map] x
    constants: float[4] c
    nodes: y = BatchNormalization(x, c, c, c, c)
  - rule: eltwise.channels
    inside: {c: 4096}
    outside: {c: 4097}
    inputs: float[1,$c,2,2] x
    nodes: y = Add(x, x)
  - rule: add.constant
    inside: {shape: "4,1,1"}
    outside: {shape: ""}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[$shape] b
    nodes: &conv-add |
      c = Conv(x, w)
      y = Add(c, b)
  - rule: add.constant
    inside: {shape: "1,4,1,1"}
    outside: {shape: "1,4,8,8"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[$shape] b
    nodes: *conv-add
  - rule: add.broadcast
    inside: {map: "8,8"}
    outside: {map: "1,1"}
    inputs: float[1,4,8,8] x, float[1,4,$map] other
    nodes: y = Add(x, other)
  - rule: sum.inputs
    inside: {terms: "x, x"}
    outside: {terms: "x, x, x"}
    inputs: float[1,4,8,8] x
    nodes: y = Sum($terms)
  - rule: mul.constant
    inside: {shape: "4,1,1"}
    outside: {shape: 8}
    inputs: float[1,4,8,8] x
    constants: float[$shape] c
    nodes: y = Mul(x, c)
  - rule: mul.constant
    inside: {shape: ""}
    outside: {shape: "1,4,8,8"}
    inputs: float[1,4,8,8] x
    constants: float[$shape] c
    nodes: y = Mul(x, c)
  - rule: mul.broadcast
    inside: {shape: "1,4,1,1"}
    outside: {shape: "1,1,8,8"}
    inputs: float[1,4,8,8] x, float[$shape] gate
    nodes: y = Mul(x, gate)

  # Activations.
  - rule: op.unfused
    inside: {activation: Relu(a), layer: "Add(x, x)"}
    outside: {activation: Relu(a), layer: HardSwish(x)}
    inputs: float[1,4,8,8] x
    constants: &activated-constants float[4,4,1,1] w, float[4,1,1,1] dw, float[4] c, float[] low =
      0, float[] high = 6
    nodes: &activated |
      a = $layer
      y = $activation
  - rule: op.unfused
    inside: {activation: "Clip(a, low, high)", layer: "Conv<group = 4>(x, dw)"}
    outside: {activation: "Clip(a, low, high)", layer: "Add(x, x)"}
    inputs: float[1,4,8,8] x
    constants: *activated-constants
    nodes: *activated
  - rule: op.unfused
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv(x, w)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    inputs: float[1,4,8,8] x
    constants: *activated-constants
    nodes: *activated
  # Behind a Concat, a Relu needs a BatchNormalization to carry it.
  - rule: op.unfused
    inside: {last: b}
    outside: {last: a}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[8] c
    nodes: |
      m = Conv(x, w)
      a = Concat<axis = 1>(m, m)
      b = BatchNormalization(a, c, c, c, c)
      y = Relu($last)
  # Keras exports may go back to NHWC between a layer and its activation.
  - rule: op.unfused
    inside: {perm: "0,2,3,1"}
    outside: {perm: "0,1,3,2"}
    also: [layout.transpose]
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: |
      c = Conv(x, w)
      t = Transpose<perm = [$perm]>(c)
      y = Relu(t)
  - rule: op.unsupported
    inside: {op: HardSwish}
    outside: {op: Sigmoid}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: clip.relu6
    inside: {high: 6}
    outside: {high: 6.5}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[] low = 0, float[] high = $high
    nodes: |
      c = Conv(x, w)
      y = Clip(c, low, high)
  - rule: leaky-relu.alpha
    inside: {alpha: 0.1}
    outside: {alpha: 0.2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: &leaky |
      c = Conv(x, w)
      y = LeakyRelu<alpha = $alpha>(c)
  - rule: leaky-relu.adjusted
    inside: {alpha: 0.1015625}
    outside: {alpha: 0.1}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: *leaky
  # No quantizer comes after this one.
  - rule: leaky-relu.alpha
    inside: {alpha: 0.1015625}
    outside: {alpha: 0.1}
    also: [numbers.float-output]
    inputs: *int8-map
    constants: float[] s = 0.5, int8[] z = 0, int8[4,4,1,1] w
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      c = Conv(a, k)
      l = LeakyRelu<alpha = $alpha>(c)
      y = QuantizeLinear(l, s, z)
  - rule: max-pool.activation
    inside: {pool: AveragePool, then: Identity}
    outside: {pool: MaxPool, then: Identity}
    inputs: float[1,4,8,8] x
    nodes: &pooled |
      p = $pool<kernel_shape = [2, 2]>(x)
      t = $then(p)
      y = Relu(t)
  - rule: max-pool.activation
    inside: {pool: AveragePool, then: "Transpose<perm = [0, 2, 3, 1]>"}
    outside: {pool: MaxPool, then: "Transpose<perm = [0, 2, 3, 1]>"}
    inputs: float[1,4,8,8] x
    nodes: *pooled
  # ReLU6 as PyTorch exports it.
  - rule: op.unfused
    inside: {layer: "Conv(x, w)"}
    outside: {layer: "Add(x, x)"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[] low = 0, float[] high = 6
    nodes: |
      a = $layer
      r = Relu(a)
      y = Clip(r, low, high)
  - rule: hard-sigmoid.shape
    inside: {alpha: 0.16666667, beta: 0.5}
    outside: {alpha: 0.2, beta: 0.5}
    inputs: float[1,4,8,8] x
    nodes: y = HardSigmoid<alpha = $alpha, beta = $beta>(x)
  - rule: hard-sigmoid.shape
    inside: {alpha: 0.16666667, beta: 0.5}
    outside: {alpha: 0.16666667, beta: 0.6}
    inputs: float[1,4,8,8] x
    nodes: y = HardSigmoid<alpha = $alpha, beta = $beta>(x)
  - rule: hard-sigmoid.spelled-out
    inside: {offset: 2}
    outside: {offset: 3}
    inputs: float[1,4,8,8] x
    constants: float[] offset = $offset, float[] low = 0, float[] high = 6
    nodes: |
      a = Add(x, offset)
      c = Clip(a, low, high)
      y = Mul(x, c)
  - rule: silu.unsupported
    inside: {gated: other}
    outside: {gated: x}
    inputs: float[1,4,8,8] x, float[1,4,8,8] other
    nodes: |
      s = Sigmoid(x)
      y = Mul($gated, s)
  - rule: l2-norm.unsupported
    inside: {divided: other}
    outside: {divided: x}
    inputs: float[1,4,8,8] x, float[1,4,8,8] other
    constants: float[] two = 2, int64[1] axes = 1
    nodes: |
      p = Pow(x, two)
      s = ReduceSum(p, axes)
      n = Sqrt(s)
      y = Div($divided, n)
  - rule: l2-norm.unsupported
    inside: {divided: other}
    outside: {divided: x}
    inputs: float[1,4,8,8] x, float[1,4,8,8] other
    constants: float[] least = 0.001
    nodes: |
      n = ReduceL2<axes = [1]>(x)
      c = Clip(n, least)
      shape = Shape(x)
      e = Expand(c, shape)
      y = Div($divided, e)

  # Padding, resizing and slicing.
  - rule: pad.mode
    inside: {mode: edge, value: 0, pads: "0,0,1,1,0,0,1,1"}
    outside: {mode: reflect, value: 0, pads: "0,0,1,1,0,0,1,1"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: &padded |
      pads = Constant<value_ints = [$pads]>()
      p = Pad<mode = "$mode">(x, pads, value)
      y = Conv(p, w)
  - rule: pad.axes
    inside: {mode: constant, value: 0, pads: "0,0,1,1,0,0,1,1"}
    outside: {mode: constant, value: 0, pads: "0,0,-1,1,0,0,1,1"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: *padded
  - rule: pad.merged
    inside: {mode: constant, value: 0, pads: "0,0,1,1,0,0,1,1"}
    outside: {mode: constant, value: 1, pads: "0,0,1,1,0,0,1,1"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: *padded
  - rule: pad.reach
    inside: {mode: constant, value: 0, pads: "0,0,2,2,0,0,0,0"}
    outside: {mode: constant, value: 0, pads: "0,0,3,2,0,0,0,0"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: *padded
  - rule: pad.reach
    inside: {mode: constant, value: 0, pads: "0,0,0,0,0,0,2,2"}
    outside: {mode: constant, value: 0, pads: "0,0,0,0,0,0,2,3"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: *padded
  - rule: pad.edge
    inside: {mode: edge, value: 0, pads: "0,0,1,1,0,0,1,1"}
    outside: {mode: edge, value: 0, pads: "0,0,1,1,0,0,1,2"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] value = $value
    nodes: *padded
  # U-Nets pad by the difference of two sizes, which is usually nothing.
  - rule: pad.merged
    inside: {p: 0}
    outside: {p: 1}
    inputs: float[1,4,8,8] x
    nodes: |
      pads = Constant<value_ints = [0,0,0,0,0,0,$p,$p]>()
      p = Pad(x, pads)
      y = HardSwish(p)
  - rule: resize.mode
    inside: {mode: linear, at: half_pixel, scales: "1,1,2,2"}
    outside: {mode: cubic, at: half_pixel, scales: "1,1,2,2"}
    inputs: float[1,4,8,8] x
    nodes: &resized |
      scales = Constant<value = float[4] {$scales}>()
      y = Resize<mode = "$mode", coordinate_transformation_mode = "$at">(x, , scales)
  - rule: resize.nearest-corners
    inside: {mode: nearest, at: asymmetric, scales: "1,1,2,2"}
    outside: {mode: nearest, at: align_corners, scales: "1,1,2,2"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.linear-corners
    inside: {mode: linear, at: half_pixel, scales: "1,1,2,2"}
    outside: {mode: linear, at: align_corners, scales: "1,1,2,2"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.axes
    inside: {mode: nearest, at: half_pixel, scales: "1,1,2,2"}
    outside: {mode: nearest, at: half_pixel, scales: "1,2,2,2"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.nearest-scale
    inside: {mode: nearest, at: half_pixel, scales: "1,1,3,2"}
    outside: {mode: nearest, at: half_pixel, scales: "1,1,2.5,2"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.nearest-scale
    inside: {mode: nearest, at: half_pixel, scales: "1,1,1,1"}
    outside: {mode: nearest, at: half_pixel, scales: "1,1,0.5,0.5"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.linear-scale
    inside: {mode: linear, at: half_pixel, scales: "1,1,4,4"}
    outside: {mode: linear, at: half_pixel, scales: "1,1,8,8"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.linear-scale
    inside: {mode: linear, at: half_pixel, scales: "1,1,2,2"}
    outside: {mode: linear, at: half_pixel, scales: "1,1,2,4"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.linear-scale
    inside: {mode: linear, at: half_pixel, scales: "1,1,2,2"}
    outside: {mode: linear, at: half_pixel, scales: "1,1,0.5,0.5"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: resize.linear-scale
    inside: {mode: linear, at: asymmetric, scales: "1,1,8,8"}
    outside: {mode: linear, at: asymmetric, scales: "1,1,16,16"}
    inputs: float[1,4,8,8] x
    nodes: *resized
  - rule: reorg.channels
    inside: {c: 1024}
    outside: {c: 1025}
    inputs: float[1,$c,2,2] x
    nodes: y = SpaceToDepth<blocksize = 2>(x)
  - rule: depth-to-space.after-conv
    inside: {layer: "Conv(x, w)"}
    outside: {layer: "Add(x, x)"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: |
      a = $layer
      r = Relu(a)
      y = DepthToSpace<blocksize = 2, mode = "CRD">(r)
  - rule: slice.rank
    inside: {axis: 1, step: 1, map: "8,8"}
    outside: {axis: 1, step: 1, map: 8}
    inputs: float[1,4,$map] x
    constants: &slice-constants int64[1] from = 0, int64[1] to = 4, int64[1] axis = $axis, int64[1]
      step = $step
    nodes: y = Slice(x, from, to, axis, step)
  - rule: slice.steps
    inside: {axis: 1, step: 1}
    outside: {axis: 1, step: 2}
    inputs: float[1,4,8,8] x
    constants: *slice-constants
    nodes: y = Slice(x, from, to, axis, step)
  - rule: slice.steps
    inside: {axis: 2, step: 2}
    outside: {axis: 2, step: -1}
    inputs: float[1,4,8,8] x
    constants: *slice-constants
    nodes: y = Slice(x, from, to, axis, step)

  # Layout.
  - rule: layout.transpose
    inside: {perm: "0,2,3,1"}
    outside: {perm: "0,1,3,2"}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: |
      c = Conv(x, w)
      y = Transpose<perm = [$perm]>(c)
  # A detection head that permutes first stays; one that reshapes first, like YOLO's, leaves.
  - rule: layout.reshape
    inside: {reshaped: t}
    outside: {reshaped: c}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: |
      c = Conv(x, w)
      t = Transpose<perm = [0, 2, 3, 1]>(c)
      shape = Constant<value_ints = [1, -1, 2]>()
      y = Reshape($reshaped, shape)
  - rule: layout.reshape
    inside: {reader: "Gemm(f, m)"}
    outside: {reader: HardSwish(f)}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[256,2] m
    nodes: |
      c = Conv(x, w)
      f = Flatten(c)
      y = $reader

  # Neighbours.
  - rule: reshape.producer
    inside: {flattened: p}
    outside: {flattened: x}
    inputs: float[1,4,1,1] x
    constants: float[4,2] m
    nodes: |
      p = HardSwish(x)
      f = Flatten($flattened)
      y = Gemm(f, m)
  # This Reshape of an NHWC input with one channel stands for a Transpose.
  - rule: reshape.producer
    inside: {shape: "1,8,8,1"}
    outside: {shape: "1,64"}
    inputs: float[$shape] x
    constants: float[4,1,3,3] w
    nodes: |
      shape = Constant<value_ints = [1, 1, 8, 8]>()
      r = Reshape(x, shape)
      y = Conv(r, w)
  - rule: reshape.batch
    inside: {shape: "1,2,4"}
    outside: {shape: "2,4"}
    inputs: float[1,8] x
    nodes: |
      h = HardSwish(x)
      shape = Constant<value_ints = [$shape]>()
      r = Reshape(h, shape)
      y = Softmax(r)
  - rule: concat.inputs
    inside: {axis: 1, first: on}
    outside: {axis: 1, first: off}
    inputs: float[1,4,8,8] x
    nodes: &joined |
      on = HardSwish(x)
      off = Sigmoid(x)
      c = Concat<axis = $axis>($first, off)
      y = Add(c, c)
  - rule: concat.mixed
    inside: {first: on, axis: 1}
    outside: {first: on, axis: 2}
    inputs: float[1,4,8,8] x
    nodes: *joined
  - rule: conversion.neighbours
    inside: {op: HardSwish}
    outside: {op: Sigmoid}
    also: [op.unsupported]
    inputs: float[1,4,8,8] x
    nodes: |
      a = $op(x)
      y = Transpose<perm = [0, 2, 3, 1]>(a)
  - rule: segment.idle
    inside: {last: HardSwish(t)}
    outside: {last: "Transpose<perm = [0, 2, 3, 1]>(t)"}
    inputs: float[1,8,8,4] x
    outputs: y, s
    nodes: |
      t = Transpose<perm = [0, 3, 1, 2]>(x)
      s = GlobalLpPool(t)
      y = $last
