schema: 1
target: rpi5-aidge
tests:
  - rule: op.not-imported
    inside: {op: Mul}
    outside: {op: PRelu}
    inputs: float[1,4,4,4] x
    constants: float[1,4,1,1] w1x4x1x1
    nodes: y = $op(x, w1x4x1x1)
  - rule: op.no-kernel
    inside: {op: Round}
    outside: {op: Exp}
    inputs: float[1,4,4,4] x
    nodes: y = $op(x)
  - rule: model.inputs
    inside: {inputs: "float[1,4] x", other: x}
    outside: {inputs: "float[1,4] x, float[1,4] z", other: z}
    inputs: $inputs
    nodes: y = Add(x, $other)
  - rule: model.input-rank
    inside: {shape: "1,2,3,4"}
    outside: {shape: "1,2,3,4,5"}
    inputs: float[$shape] x
    nodes: y = Relu(x)
  - rule: model.bool-output
    inside: {to: 2}
    outside: {to: 9}
    inputs: float[1,4] x
    constants: float[] fs_0 = 0
    nodes: m = Greater(x, fs_0) y = Cast<to = $to>(m)
  - rule: model.inner-output
    inside: {node: "MaxPool<kernel_shape = [2, 2]>"}
    outside: {node: Relu}
    inputs: float[1,4,4,4] x
    outputs: y, z
    constants: float[4,4,1,1] w4x4x1x1
    nodes: y = Conv(x, w4x4x1x1) z = $node(y)
  - rule: model.overwritten-output
    inside: {node: "Concat<axis = 0>", read: a}
    outside: {node: Identity, read: "y"}
    inputs: float[1,4] x
    outputs: y, z
    nodes: a = Relu(x) y = $node(a) z = Sigmoid($read)
  - rule: qlinear.not-imported
    inside: {node: "Identity(q)"}
    outside: {node: "com.microsoft.QLinearAdd(q, s, z, q, s, z, s, z)"}
    inputs: uint8[1,8] q
    constants: float[] s = 0.1, uint8[] z = 0
    nodes: y = $node
  - rule: qlinear.per-channel
    inside: {n: 1, scales: 0.1}
    outside: {n: 2, scales: "{0.1, 0.2}"}
    inputs: uint8[1,4,4,4] q
    constants: float[] s = 0.1, uint8[] z = 0, int8[2,4,1,1] w, float[$n] ws = $scales, int8[$n] wz = 0
    nodes: y = QLinearConv(q, s, z, w, ws, wz, s, z)
  - rule: qlinear.expansion
    inside: {n: 2, scales: "{0.1, 0.2}"}
    outside: {n: 1, scales: 0.1}
    inputs: uint8[1,4,4,4] q
    constants: float[] s = 0.1, uint8[] z = 0, int8[2,4,1,1] w, float[$n] ws = $scales, int8[$n] wz = 0
    nodes: y = QLinearConv(q, s, z, w, ws, wz, s, z)
  - rule: qdq.per-channel
    inside: {n: "", scales: 0.1}
    outside: {n: 4, scales: "{0.1, 0.2, 0.1, 0.2}"}
    inputs: float[1,4,4,4] x
    constants: int8[2,4,1,1] w, float[$n] s = $scales
    nodes: d = DequantizeLinear(w, s) y = Conv(x, d)
  - rule: qdq.zero-point
    inside: {z: 0}
    outside: {z: 20}
    inputs: float[1,8] x
    constants: float[] s = 0.01, int8[] z = $z
    nodes: q = QuantizeLinear(x, s, z) d = DequantizeLinear(q, s, z) y = Relu(d)
  - rule: qdq.input-zero-point
    inside: {z: 0}
    outside: {z: 128}
    inputs: uint8[1,2,3,3] x
    constants: float[] s = 0.01, uint8[] z = $z
    nodes: y = DequantizeLinear(x, s, z)
  - rule: qdq.batch-norm
    inside: {norm: "Identity(c)"}
    outside: {norm: "BatchNormalization(c, p, b, m, v)"}
    inputs: float[1,4,4,4] x
    constants: int8[2,4,1,1] q, float[] s = 0.1, float[2] p, float[2] b, float[2] m, float[2] v = 0.5
    nodes: w = DequantizeLinear(q, s) c = Conv(x, w) y = $norm
  - rule: numbers.half
    inside: {type: float}
    outside: {type: float16}
    inputs: $type[1,8] x
    nodes: y = Relu(x)
  - rule: numbers.float32
    inside: {type: float}
    outside: {type: double}
    inputs: $type[1,8] x
    constants: $type[8,2] w
    nodes: y = MatMul(x, w)
  - rule: numbers.mixed
    inside: {type: float}
    outside: {type: int64}
    inputs: float[1,8] x
    constants: $type[] e = 2
    nodes: y = Pow(x, e)
  - rule: numbers.inner-integers
    inside: {to: 1}
    outside: {to: 6}
    inputs: float[1,8] x
    nodes: a = Cast<to = $to>(x) b = Relu(a) y = Add(a, b)
  - rule: constant.not-imported
    inside: {op: Exp}
    outside: {op: Elu}
    inputs: float[1,8] x
    constants: float[1,8] w1x8
    nodes: c = $op(w1x8) y = Add(x, c)
  - rule: constant.from-sizes
    inside: {sizes: "Identity(s)"}
    outside: {sizes: "Gather(s, order)"}
    inputs: float[2,6] x
    constants: int64[2] order = {1, 0}
    nodes: s = Shape(x) t = $sizes y = Reshape(x, t)
  - rule: constant.sizes
    inside: {sizes: "Identity(both)"}
    outside: {sizes: "Concat<axis = 0>(rows, rest)"}
    inputs: float[2,6] x
    constants: int64[2] both = {3, -1}, int64[1] rows = 3, int64[1] rest = -1
    nodes: t = $sizes y = Reshape(x, t)
  - rule: conv.group
    inside: {group: 4, c: 1}
    outside: {group: 2, c: 2}
    inputs: float[1,4,4,4] x
    constants: float[4,$c,3,3] w
    nodes: y = Conv<group = $group>(x, w)
  - rule: conv.multiplier
    inside: {n: 4}
    outside: {n: 8}
    inputs: float[1,4,4,4] x
    constants: float[$n,1,3,3] w
    nodes: y = Conv<group = 4>(x, w)
  - rule: conv.rank
    inside: {group: 1, c: 4}
    outside: {group: 4, c: 1}
    inputs: float[1,4,8] x
    constants: float[4,$c,3] w
    nodes: y = Conv<group = $group>(x, w)
  - rule: conv.weights
    inside: {stated: "<kernel_shape = [4, 4]>"}
    outside: {stated: ""}
    inputs: float[1,4,4,4] x
    nodes: y = Conv$stated(x, x)
  - rule: conv-transpose.output-shape
    inside: {how: "pads = [1, 1, 1, 1]"}
    outside: {how: 'auto_pad = "SAME_UPPER"'}
    inputs: float[1,2,3,3] x
    constants: float[2,2,3,3] w2x2x3x3
    nodes: y = ConvTranspose<$how>(x, w2x2x3x3)
  - rule: conv-transpose.output-padding
    inside: {p: 1}
    outside: {p: 0}
    inputs: float[1,2,3,3] x
    constants: float[2,2,3,3] w2x2x3x3, float[2] w2
    nodes: y = ConvTranspose<strides = [2, 2], output_padding = [1, 1], pads = [0, 0, $p, $p]>(x,
      w2x2x3x3, w2)
  - rule: pool.rank
    inside: {map: "4,4"}
    outside: {map: 4}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.rank
    inside: {p: 0}
    outside: {p: 1}
    inputs: float[1,4,8] x
    nodes: y = MaxPool<kernel_shape = [3], pads = [0, $p]>(x)
  - rule: pool.dilation
    inside: {d: 1}
    outside: {d: 2}
    inputs: float[1,2,6,6] x
    nodes: y = MaxPool<kernel_shape = [2, 2], dilations = [1, $d]>(x)
  - rule: pool.indices
    inside: {read: p}
    outside: {read: "n"}
    inputs: float[1,2,4,4] x
    nodes: p, n = MaxPool<kernel_shape = [2, 2]>(x) y = Cast<to = 1>($read)
  - rule: pool.global-square
    inside: {w: 3}
    outside: {w: 4}
    inputs: float[1,4,3,$w] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.average-border
    inside: {count: 1}
    outside: {count: 0}
    inputs: float[1,2,4,4] x
    nodes: y = AveragePool<kernel_shape = [3, 3], pads = [1, 1, 1, 1], count_include_pad = $count>(x)
  - rule: pool.average-border
    inside: {w: 4}
    outside: {w: 5}
    inputs: float[1,2,4,$w] x
    nodes: y = AveragePool<kernel_shape = [2, 2], strides = [2, 2], ceil_mode = 1>(x)
  - rule: window.short-kernel
    inside: {k: 2}
    outside: {k: 1}
    inputs: float[1,2,4,4] x
    constants: float[2,2,$k,$k] w
    nodes: y = Conv<auto_pad = "SAME_UPPER", strides = [2, 2]>(x, w)
  - rule: window.auto-pad
    inside: {h: 8}
    outside: {h: 7}
    inputs: float[1,2,$h,$h] x
    constants: float[2,2,3,3] w2x2x3x3
    nodes: y = Conv<auto_pad = "SAME_UPPER", strides = [2, 2]>(x, w2x2x3x3)
  - rule: window.auto-pad
    inside: {k: 3}
    outside: {k: 2}
    inputs: float[1,2,6,6] x
    nodes: y = MaxPool<auto_pad = "SAME_UPPER", kernel_shape = [$k, $k]>(x)
  - rule: pad.before-window
    inside: {p: 1}
    outside: {p: 0}
    inputs: float[1,2,4,4] x
    constants: int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}, float[2,2,3,3] w2x2x3x3
    nodes: p = Pad(x, i_0_0_1_1_0_0_1_1) y = Conv<pads = [0, 0, 0, $p]>(p, w2x2x3x3)
  - rule: pad.after-the-end
    inside: {p: 1}
    outside: {p: 0}
    inputs: float[1,2,4,4] x
    constants: int64[8] i_0_0_0_0_0_0_1_1 = {0, 0, 0, 0, 0, 0, 1, 1}, float[2,2,3,3] w2x2x3x3
    nodes: p = Pad(x, i_0_0_0_0_0_0_1_1) y = Conv<pads = [0, 0, 0, $p]>(p, w2x2x3x3)
  - rule: pad.after-transpose
    inside: {op: Conv}
    outside: {op: ConvTranspose}
    inputs: float[1,2,3,3] x
    constants: float[2,2,2,2] w2x2x2x2, int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}
    nodes: c = $op(x, w2x2x2x2) y = Pad(c, i_0_0_1_1_0_0_1_1)
  - rule: pad.opset
    inside: {opset: 11, node: "Pad(x, pads)"}
    outside: {opset: 10, node: "Pad<pads = [1, 1]>(x)"}
    opset: $opset
    inputs: float[8] x
    constants: int64[2] pads
    nodes: y = $node
  - rule: resize.opset
    inside: {opset: 13, roi: ","}
    outside: {opset: 10, roi: ""}
    opset: $opset
    inputs: float[1,2,3,3] x
    constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}
    nodes: y = Resize(x, $roi f_1_1_2_2)
  - rule: resize.mode
    inside: {mode: asymmetric}
    outside: {mode: tf_crop_and_resize}
    inputs: float[1,2,3,3] x
    constants: float[8] f_0_0_0_0_1_1_1_1 = {0, 0, 0, 0, 1, 1, 1, 1}, int64[4] i_1_2_6_6 = {1, 2, 6, 6}
    nodes: y = Resize<coordinate_transformation_mode = "$mode">(x, f_0_0_0_0_1_1_1_1, , i_1_2_6_6)
  - rule: resize.axes
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[$n,2,3,3] x
    constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}
    nodes: y = Resize(x, , f_1_1_2_2)
  - rule: resize.fraction
    inside: {w: 4}
    outside: {w: 5}
    inputs: float[1,2,4,$w] x
    constants: float[4] f_1_1_1p5_1p5 = {1, 1, 1.5, 1.5}
    nodes: y = Resize<mode = "linear">(x, , f_1_1_1p5_1p5)
  - rule: gemm.linear
    inside: {b: 1}
    outside: {b: 0}
    inputs: float[1,4,2,2] x
    constants: float[16,16] w16x16
    nodes: r = Relu(x) l = Flatten(r) y = Gemm<transB = $b>(l, w16x16)
  - rule: gemm.flat-input
    inside: {bias: ", b"}
    outside: {bias: ""}
    inputs: float[1,4,2,2] x
    constants: float[3,16] w3x16, float[3] b
    nodes: l = Flatten(x) y = Gemm<transB = 1>(l, w3x16$bias)
  - rule: gemm.bias
    inside: {rows: 1}
    outside: {rows: 2}
    inputs: float[2,4] x
    constants: float[3,4] w3x4, float[$rows,3] b
    nodes: y = Gemm<transB = 1>(x, w3x4, b)
  - rule: layer-norm.bias
    inside: {bias: ", b"}
    outside: {bias: ""}
    inputs: float[2,4] x
    constants: float[4] w4, float[4] b
    nodes: y = LayerNormalization(x, w4$bias)
  - rule: softmax.old-axis
    inside: {opset: 13}
    outside: {opset: 12}
    opset: $opset
    inputs: float[2,3,4] x
    nodes: y = Softmax<axis = 1>(x)
  - rule: clip.bounds
    inside: {upper: ", max = 0.5"}
    outside: {upper: ""}
    opset: 10
    inputs: float[2,4] x
    nodes: y = Clip<min = 0.0$upper>(x)
  - rule: where.broadcast
    inside: {rows: 2}
    outside: {rows: 1}
    inputs: float[2,4] x
    constants: float[] fs_0 = 0, float[$rows,4] c
    nodes: m = Greater(x, fs_0) y = Where(m, x, c)
  - rule: max.broadcast
    inside: {shape: "1,4"}
    outside: {shape: 4}
    inputs: float[3,4] x
    constants: float[$shape] c
    nodes: y = Max(x, c)
  - rule: max.scalar-first
    inside: {operands: "x, c"}
    outside: {operands: "c, x"}
    inputs: float[1,2,3,4] x
    constants: float[] c = 0
    nodes: y = Max($operands)
  - rule: hard-swish.pattern
    inside: {operands: "x, s"}
    outside: {operands: "s, x"}
    inputs: float[3,4] x
    nodes: s = HardSigmoid<alpha = 0.5>(x) y = Mul($operands)
  - rule: dropout.inputs
    inside: {ratio: ""}
    outside: {ratio: ", r"}
    inputs: float[3,4] x
    constants: float[] r = 0.3
    nodes: y = Dropout(x$ratio)
  - rule: dropout.simplify
    inside: {op: Identity}
    outside: {op: Dropout}
    inputs: float[3,4] x
    nodes: r = Relu(x) y = $op(r)
  - rule: dropout.with-broadcast
    also: [dropout.simplify]
    inside: {op: Identity}
    outside: {op: Dropout}
    inputs: float[1,2,3,3] x
    constants: float[] fs_2 = 2
    nodes: a = Mul(x, fs_2) d = $op(a) y = Relu(d)
  - rule: gather.indices
    inside: {operands: "x, at"}
    outside: {operands: "table, x"}
    inputs: int64[2] x
    constants: int64[2] at, float[4,3] table
    nodes: y = Gather($operands)
  - rule: slice.steps
    inside: {from: 2, to: 6, step: 1}
    outside: {from: 6, to: 2, step: -1}
    inputs: float[8] x
    constants: int64[1] i_0 = {0}, int64[1] from = $from, int64[1] to = $to, int64[1] step = $step
    nodes: y = Slice(x, from, to, i_0, step)
  - rule: slice.bounds
    inside: {from: -8}
    outside: {from: -9}
    inputs: float[8] x
    constants: int64[1] i_4 = {4}, int64[1] from = $from
    nodes: y = Slice(x, from, i_4)
  - rule: split.opset
    inside: {opset: 10}
    outside: {opset: 11}
    opset: $opset
    inputs: float[4,2] x
    nodes: a, b = Split<split = [1, 3]>(x) y = Concat<axis = 0>(b, a)
  - rule: split.uneven
    inside: {n: 4}
    outside: {n: 5}
    opset: 18
    inputs: float[$n,2] x
    nodes: a, b = Split<num_outputs = 2>(x) y = Concat<axis = 0>(b, a)
  - rule: layout.axes
    inside: {axes: "1, 2, 3"}
    outside: {axes: "2, 3"}
    inputs: float[1,3,4,4] x
    nodes: y = ReduceMean<axes = [$axes]>(x)
  - rule: layout.axes
    inside: {shape: "3,4"}
    outside: {shape: "1,3,4"}
    inputs: float[$shape] x
    constants: int64[1] i_1 = {1}, int64[1] i_3 = {3}, int64[1] i_1_b = {1}
    nodes: y = Slice(x, i_1, i_3, i_1_b)
  - rule: layout.order
    inside: {node: "Relu(x)"}
    outside: {node: "InstanceNormalization(x, s, b)"}
    inputs: float[1,3,2,2] x
    constants: float[4,12] w4x12, float[4] w4, float[3] s, float[3] b
    nodes: n = $node l = Flatten(n) y = Gemm<transB = 1>(l, w4x12, w4)
  - rule: layout.stops
    inside: {shape: "1,3,1,1"}
    outside: {shape: "3,1,1"}
    inputs: float[1,3,4,4] x
    constants: float[$shape] c
    nodes: y = Add(x, c)
  - rule: layout.expand
    inside: {shape: "3,1"}
    outside: {shape: "1,4,1,1"}
    inputs: float[$shape] x
    constants: int64[4] i_1_4_3_3 = {1, 4, 3, 3}
    nodes: y = Expand(x, i_1_4_3_3)
  - rule: layout.quantizer
    inside: {shape: "4,9"}
    outside: {shape: "1,4,3,3"}
    inputs: float[$shape] x
    constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0
    nodes: y = QuantizeLinear(x, fs_0p01, i8s_0)
  - rule: layout.lost
    inside: {shape: "1,2,3,5", node: "Relu(x)"}
    outside: {shape: "1,30", node: "Reshape(x, map)"}
    inputs: float[$shape] x
    constants: float[4,2,2,2] w4x2x2x2, int64[4] map = {1, 2, 3, 5}
    nodes: r = $node y = Conv(r, w4x2x2x2)
  - rule: split.unread
    inside: {outputs: "y, z"}
    outside: {outputs: "y"}
    inputs: float[1,4,2,2] x
    outputs: $outputs
    nodes: y, z = Split<axis = 1>(x)
  - rule: test.no-kernel
    inside: {type: float}
    outside: {type: uint8}
    inputs: $type[1,2,4,4] x
    nodes: y = MaxPool<kernel_shape = [2, 2]>(x)
  - rule: neg.in-place
    inside: {node: "Mul(s, minus)"}
    outside: {node: "Neg(s)"}
    inputs: float[3,4] x
    constants: float[] minus = -1
    nodes: s = Sigmoid(x) y = $node
  - rule: reduce.shared-input
    inside: {read: i}
    outside: {read: x}
    inputs: float[3,4] x
    nodes: a = ReduceMean<axes = [1]>(x) i = Identity(x) b = ReduceMax<axes = [1]>($read) s = Add(a, b)
      y = Add(i, s)
