schema: 1
target: rpi5-xnnpack
tests:
  - rule: op.unsupported
    inside: {op: Softmax}
    outside: {op: Sigmoid}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: op.unfused
    inside: {op: Conv}
    outside: {op: ConvTranspose}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: c = $op(x, w) y = Relu(c)
  - rule: op.unfused
    inside: {other: b}
    outside: {other: x}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[4,1,1] b
    nodes: c = Conv(x, w) y = Add(c, $other)
  - rule: op.unfused
    inside: {op: Conv}
    outside: {op: ConvTranspose}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[4] k
    nodes: c = $op(x, w) y = BatchNormalization(c, k, k, k, k)
  - rule: op.domain
    inside: {node: Softmax(x)}
    outside: {node: "com.microsoft.QLinearSoftmax<opset = 13>(q, s, z, s, z)"}
    inputs: float[1,8] x, uint8[1,8] q
    constants: float[] s = 0.00390625, uint8[] z = 0
    nodes: y = $node
  - rule: op.version
    inside: {opset: 11}
    outside: {opset: 10}
    opset: $opset
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv(x, w)
  - rule: op.version
    inside: {opset: 8}
    outside: {opset: 7}
    opset: $opset
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2]>(x)
  - rule: op.version
    inside: {opset: 10, op: Resize}
    outside: {opset: 9, op: Upsample}
    opset: $opset
    inputs: float[1,4,8,8] x
    constants: float[4] s
    nodes: y = $op<mode = "linear">(x, s)
  - rule: numbers.type
    inside: {x: float16}
    outside: {x: double}
    inputs: $x[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2]>(x)
  - rule: numbers.unsigned
    inside: {x: uint8}
    outside: {x: int8}
    inputs: $x[1,4,8,8] q
    constants: float[] s, $x[] z = 0
    nodes: x = DequantizeLinear(q, s, z) r = AveragePool<kernel_shape = [2, 2], count_include_pad = 1>(x)
      y = QuantizeLinear(r, s, z)
  - rule: window.static
    inside: {n: N, h: 8}
    outside: {n: 1, h: H}
    inputs: float[$n,4,$h,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv(x, w)
  - rule: window.same-lower
    inside: {pad: SAME_UPPER}
    outside: {pad: SAME_LOWER}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<auto_pad = "$pad">(x, w)
  - rule: conv.rank
    inside: {more: ""}
    outside: {more: ",2"}
    inputs: float[1,4,8,8$more] x
    constants: float[4,4,3,3$more] w
    nodes: y = Conv(x, w)
  - rule: conv.constant-weights
    inside: {w: w}
    outside: {w: v}
    inputs: float[1,4,8,8] x, float[4,4,3,3] v
    constants: float[4,4,3,3] w
    nodes: y = Conv(x, $w)
  - rule: conv.whole-group
    inside: {last: "QuantizeLinear(r, s, z)"}
    outside: {last: Identity(r)}
    inputs: int8[1,4,8,8] q
    constants: float[] s, int8[] z = 0, int8[4,4,1,1] wq
    nodes: x = DequantizeLinear(q, s, z) w = DequantizeLinear(wq, s, z) r = Conv(x, w) y = $last
  - rule: conv.signs
    inside: {x: int8}
    outside: {x: uint8}
    inputs: $x[1,4,8,8] q
    constants: float[] s, $x[] z = 0, int8[4,4,1,1] wq, int8[] wz = 0
    nodes: x = DequantizeLinear(q, s, z) w = DequantizeLinear(wq, s, wz) r = Conv(x, w)
      y = QuantizeLinear(r, s, z)
  - rule: conv.qlinear
    inside: {node: "Conv(x, f)"}
    outside: {node: "QLinearConv(q, s, z, w, s, z, s, z)"}
    inputs: float[1,4,8,8] x, int8[1,4,8,8] q
    constants: float[] s, int8[] z = 0, int8[4,4,1,1] w, float[4,4,1,1] f
    nodes: y = $node
  - rule: pool.rank
    inside: {map: "8,8", k: "2, 2"}
    outside: {map: 8, k: 2}
    inputs: float[1,4,$map] x
    nodes: y = MaxPool<kernel_shape = [$k]>(x)
  - rule: pool.rank
    inside: {map: "8,8", k: "2, 2"}
    outside: {map: "8,8,8", k: "2, 2, 2"}
    inputs: float[1,4,$map] x
    nodes: y = MaxPool<kernel_shape = [$k]>(x)
  - rule: pool.ceil-mode
    inside: {mode: 0}
    outside: {mode: 1}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], ceil_mode = $mode>(x)
  - rule: pool.kernel
    inside: {k: 2}
    outside: {k: 1}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [1, $k]>(x)
  - rule: pool.indices
    inside: {results: y}
    outside: {results: "y, i"}
    outputs: $results
    inputs: float[1,4,8,8] x
    nodes: $results = MaxPool<kernel_shape = [2, 2]>(x)
  - rule: pool.dilation
    inside: {d: 1}
    outside: {d: 2}
    opset: 19
    inputs: float[1,4,8,8] x
    nodes: y = AveragePool<kernel_shape = [2, 2], dilations = [1, $d]>(x)
  - rule: pool.count-padding
    inside: {count: 0}
    outside: {count: 1}
    inputs: float[1,4,8,8] x
    nodes: y = AveragePool<kernel_shape = [2, 2], count_include_pad = $count>(x)
  - rule: pool.count-padding
    inside: {count: 1}
    outside: {count: 0}
    inputs: uint8[1,4,8,8] q
    constants: float[] s, uint8[] z = 0
    nodes: x = DequantizeLinear(q, s, z) r = AveragePool<kernel_shape = [2, 2], count_include_pad = $count>(x)
      y = QuantizeLinear(r, s, z)
  - rule: softmax.axis
    inside: {axis: 3}
    outside: {axis: 2}
    inputs: float[1,4,8,8] x
    nodes: y = Softmax<axis = $axis>(x)
  - rule: softmax.axis
    inside: {opset: 12}
    outside: {opset: 13}
    opset: $opset
    inputs: float[1,4,8,8] x
    nodes: y = Softmax<axis = 1>(x)
  - rule: softmax.static
    inside: {shape: "N,8"}
    outside: {shape: "8,N"}
    inputs: float[$shape] x
    nodes: y = Softmax(x)
  - rule: softmax.scale
    inside: {s: 0.00390625, z: 0}
    outside: {s: 0.00402, z: 0}
    inputs: uint8[1,8] q
    constants: float[] s = $s, uint8[] z = $z
    nodes: x = DequantizeLinear(q, s, z) r = Softmax(x)
      y = QuantizeLinear(r, s, z)
  - rule: softmax.scale
    inside: {s: 0.00390625, z: 0}
    outside: {s: 0.00390625, z: 1}
    inputs: uint8[1,8] q
    constants: float[] s = $s, uint8[] z = $z
    nodes: x = DequantizeLinear(q, s, z) r = Softmax(x)
      y = QuantizeLinear(r, s, z)
  - rule: resize.mode
    inside: {mode: linear}
    outside: {mode: nearest}
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "$mode">(x, , s)
  - rule: resize.axes
    inside: {c: 1}
    outside: {c: 2}
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, $c, 2, 1}>()
      y = Resize<mode = "linear">(x, , s)
  - rule: resize.axes
    inside: {n: 4, map: "8,8"}
    outside: {n: 3, map: 8}
    inputs: float[1,4,$map] x
    constants: float[$n] s
    nodes: y = Resize<mode = "linear">(x, , s)
  - rule: resize.constant-size
    inside: {s: s}
    outside: {s: t}
    also: [resize.axes, resize.shrink]
    inputs: float[1,4,8,8] x, float[4] t
    constants: float[4] s
    nodes: y = Resize<mode = "linear">(x, , $s)
  - rule: resize.constant-size
    opset: $opset
    inside: {opset: 11, operands: "region, s"}
    outside: {opset: 10, operands: t}
    also: [resize.axes, resize.shrink]
    inputs: float[1,4,8,8] x, float[4] t, float[8] region
    constants: float[4] s
    nodes: y = Resize<mode = "linear">(x, $operands)
  - rule: resize.coordinates
    inside: {mode: align_corners}
    outside: {mode: half_pixel_symmetric}
    opset: 19
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "linear", coordinate_transformation_mode = "$mode">(x, , s)
  - rule: resize.coordinates
    inside: {h: 0.25}
    outside: {h: 0.125}
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, $h, 0.5}>()
      y = Resize<mode = "linear", coordinate_transformation_mode = "pytorch_half_pixel">(x, , s)
  - rule: resize.options
    inside: {option: antialias = 0}
    outside: {option: antialias = 1}
    opset: 19
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "linear", $option>(x, , s)
  - rule: resize.options
    inside: {option: extrapolation_value = 0.0}
    outside: {option: extrapolation_value = 1.0}
    opset: 19
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "linear", $option>(x, , s)
  - rule: resize.options
    inside: {option: antialias = 0}
    outside: {option: "axes = [0, 1, 2, 3]"}
    opset: 19
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "linear", $option>(x, , s)
  - rule: resize.options
    inside: {policy: stretch}
    outside: {policy: not_larger}
    opset: 19
    inputs: float[1,1,1,1] x
    constants: int64[4] sizes
    nodes: y = Resize<mode = "linear", keep_aspect_ratio_policy = "$policy">(x, , , sizes)
  - rule: dense.type
    inside: {x: float16}
    outside: {x: int32}
    inputs: $x[1,4] x
    constants: $x[4,2] w
    nodes: y = MatMul(x, w)
  - rule: dense.type
    inside: {node: "MatMul(x, f)"}
    outside: {node: "QLinearMatMul(q, s, z, w, s, z, s, z)"}
    inputs: float[1,4] x, int8[1,4] q
    constants: float[] s, int8[] z = 0, int8[4,2] w, float[4,2] f
    nodes: y = $node
  - rule: dense.rank
    inside: {a: "", b: ""}
    outside: {a: "1,", b: ""}
    inputs: float[$a 3,4] x
    constants: float[$b 4,2] w
    nodes: y = MatMul(x, w)
  - rule: dense.rank
    inside: {a: "", b: ""}
    outside: {a: "", b: "1,"}
    inputs: float[$a 3,4] x
    constants: float[$b 4,2] w
    nodes: y = MatMul(x, w)
  - rule: dense.constant-weights
    inside: {w: w}
    outside: {w: v}
    inputs: float[1,4] x, float[4,2] v
    constants: float[4,2] w
    nodes: y = MatMul(x, $w)
  - rule: dense.static
    inside: {n: 1}
    outside: {n: N}
    inputs: float[$n,4] x
    constants: float[4,2] w
    nodes: y = MatMul(x, w)
  - rule: dense.factors
    inside: {factor: 1.0}
    outside: {factor: 0.5}
    inputs: float[1,4] x
    constants: float[4,2] w, float[2] b
    nodes: y = Gemm<alpha = $factor>(x, w, b)
  - rule: dense.factors
    inside: {factor: 1.0}
    outside: {factor: 0.5}
    inputs: float[1,4] x
    constants: float[4,2] w, float[2] b
    nodes: y = Gemm<beta = $factor>(x, w, b)
  - rule: dense.bias
    inside: {shape: 2}
    outside: {shape: "1,2"}
    inputs: float[1,4] x
    constants: float[4,2] w, float[$shape] b
    nodes: y = Gemm(x, w, b)
  - rule: clip.constant-bounds
    inside: {top: six}
    outside: {top: t}
    inputs: float[1,4,8,8] x, float t
    constants: float[4,4,3,3] w, float[] zero = 0, float[] six = 6
    nodes: c = Conv(x, w) y = Clip(c, zero, $top)
  - rule: op.unsupported
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,4,6,6] x
    constants: float[4,4,1,1] w, float[] v2 = $v
    nodes: c = Conv(x, w) d = Div(c, v2) y = Conv(d, w)
  - rule: conv.per-channel
    inside: {v: 1}
    outside: {v: 2}
    inputs: uint8[1,4,6,6] v2
    constants: float[] s = 0.1, uint8[] u = 0, uint8[2,4,1,1] v3, float[$v] v4, uint8[$v] v5 = 0
    nodes: a = DequantizeLinear(v2, s, u) k = DequantizeLinear<axis = 0>(v3, v4, v5) c = Conv(a, k) y =
      QuantizeLinear(c, s, u)
  - rule: pool.padded-average
    inside: {v: edge}
    outside: {v: constant}
    inputs: float[1,4,6,6] x
    constants: int64[8] v1 = {0, 0, 1, 1, 0, 0, 1, 1}
    nodes: p = Pad<mode = "$v">(x, v1) y = AveragePool<kernel_shape = [3, 3]>(p)
  - rule: resize.shrink
    inside: {v: 0.5}
    outside: {v: 1}
    inputs: float[1,4,6,6] x
    constants: float[4] v1 = {1, 1, 0.5, $v}
    nodes: y = Resize<mode = "linear">(x, , v1)
  - rule: resize.shrink
    inside: {v: 0.5}
    outside: {v: 0.25}
    inputs: float[1,4,6,6] x
    constants: float[4] v1 = {1, 1, $v, 0.5}
    nodes: y = Resize<mode = "linear">(x, , v1)
  - rule: dense.folded-bias
    inside: {v: 3}
    outside: {v: '1,3'}
    also: [op.unfused]
    inputs: float[2,8] rows
    constants: float[8,3] dense, float[$v] v2 = 2
    nodes: m = MatMul(rows, dense) y = Add(m, v2)
  - rule: activation.shared
    inside: {v: y}
    outside: {v: c}
    also: [op.unfused]
    inputs: float[1,4,6,6] x
    constants: float[4,4,1,1] w
    outputs: y, y2
    nodes: c = Conv(x, w) y = Relu(c) y2 = Softmax<axis = 1>($v)
  - rule: conv.zero-points
    inside: {v: 's, z'}
    outside: {v: s}
    inputs: int8[1,4,6,6] q
    constants: float[] s = 0.1, int8[] z = 0, int8[4,4,1,1] w8
    nodes: a = DequantizeLinear(q, s, z) k = DequantizeLinear(w8, $v) c = Conv(a, k) y = QuantizeLinear(c, s,
      z)
  - rule: conv.scale-ratio
    inside: {v: 255}
    outside: {v: 256}
    inputs: int8[1,4,6,6] q
    constants: int8[] z = 0, int8[4,4,1,1] w8, float[] v3, float[] v4 = $v, float[] v5
    nodes: a = DequantizeLinear(q, v3, z) k = DequantizeLinear(w8, v4, z) c = Conv(a, k) y = QuantizeLinear(c,
      v5, z)
  - rule: conv.transposed-channels
    inside: {v: ''}
    outside: {v: 4}
    inputs: int8[1,4,6,6] q
    constants: float[] s = 0.1, int8[] z = 0, int8[4,4,1,1] w, float[$v] ws, int8[$v] wz = 0
    nodes: a = DequantizeLinear(q, s, z) k = DequantizeLinear(w, ws, wz) c = ConvTranspose(a, k)
      y = QuantizeLinear(c, s, z)
  - rule: conv.transposed-scales
    inside: {v: ''}
    outside: {v: 2}
    inputs: int8[1,4,6,6] q
    constants: float[] s = 0.1, int8[] z = 0, int8[4,2,1,1] w, float[$v] ws, int8[$v] wz = 0
    nodes: a = DequantizeLinear(q, s, z) k = DequantizeLinear(w, ws, wz) c = ConvTranspose(a, k)
      y = QuantizeLinear(c, s, z)
  - rule: pool.stride
    inside: {v: 2}
    outside: {v: 3}
    inputs: float[1,4,6,6] x
    nodes: y = MaxPool<kernel_shape = [2, 2], strides = [1, $v]>(x)
  - rule: softmax.near-scale
    inside: {v: 0.00390625}
    outside: {v: 0.00392157}
    inputs: uint8[1,8] v2
    constants: float[] s = 0.1, uint8[] u = 0, float[] v3 = $v
    nodes: a = DequantizeLinear(v2, s, u) r = Softmax(a) y = QuantizeLinear(r, v3, u)
  - rule: softmax.open
    inside: {v: 2}
    outside: {v: 1}
    opset: 12
    inputs: float[1,N,8] v0
    nodes: y = Softmax<axis = $v>(v0)
  - rule: resize.opset
    inside: {v: nearest}
    outside: {v: linear}
    opset: 10
    inputs: float[1,4,6,6] x
    constants: float[4] twice = {1, 1, 2, 2}
    nodes: y = Resize<mode = "$v">(x, twice)
  - rule: resize.open
    inside: {v: 'N,4,6'}
    outside: {v: '1,4,H'}
    inputs: float[$v,6] v1
    constants: float[4] twice = {1, 1, 2, 2}
    nodes: y = Resize<mode = "linear">(v1, , twice)
  - rule: resize.empty-scales
    inside: {v: ''}
    outside: {v: none}
    inputs: float[1,4,6,6] x
    constants: float[0] none = {}, int64[4] v1 = {1, 4, 12, 12}
    nodes: y = Resize<mode = "linear">(x, , $v, v1)
  - rule: resize.quantized
    inside: {v: 0.2}
    outside: {v: 0.1}
    inputs: int8[1,4,6,6] q
    constants: float[] s = 0.1, int8[] z = 0, float[4] twice = {1, 1, 2, 2}, float[] v4 = $v
    nodes: a = DequantizeLinear(q, s, z) r = Resize<mode = "linear">(a, , twice) y = QuantizeLinear(r, v4, z)
  - rule: dense.no-bias
    inside: {v: 'dense, b'}
    outside: {v: dense}
    inputs: float[2,8] rows
    constants: float[8,3] dense, float[3] b
    nodes: y = Gemm(rows, $v)
  - rule: dense.no-bias
    inside: {v: 3}
    outside: {v: ''}
    inputs: float[2,8] rows
    constants: float[8,3] dense, float[$v] v2
    nodes: y = Gemm(rows, dense, v2)
  - rule: int8.conv-integer
    inside: {v: uint8}
    outside: {v: int8}
    inputs: uint8[1,4,6,6] v0
    constants: $v[4,4,1,1] v1
    nodes: y = ConvInteger(v0, v1)
  - rule: conv.weight-offset
    inside: {v: 0}
    outside: {v: 9}
    inputs: int8[1,4,6,6] q
    constants: float[] s = 0.1, int8[] z = 0, int8[4,4,1,1] w8, int8[] v4 = $v
    nodes: a = DequantizeLinear(q, s, z) k = DequantizeLinear(w8, s, v4) c = Conv(a, k) y = QuantizeLinear(c,
      s, z)
  - rule: pool.integer-clip
    inside: {v: float}
    outside: {v: int8}
    inputs: $v[1,4,6,6] v0
    constants: $v[] v1 = 0, $v[] v2
    nodes: m = MaxPool<kernel_shape = [2, 2]>(v0) y = Clip(m, v1, v2)
  - rule: softmax.map
    inside: {v: 1}
    outside: {v: 3}
    inputs: float[1,4,6,6] x
    constants: float[4,4,1,1] w
    nodes: c = Conv(x, w) y = Softmax<axis = $v>(c)
  - rule: dense.open-batch
    inside: {v: 2}
    outside: {v: N}
    inputs: float[$v,8] v2
    constants: float[8,3] dense, float[3] b
    nodes: y = Gemm(v2, dense, b)
  - rule: dense.layout
    inside: {v: 0}
    outside: {v: 1}
    inputs: float[8,8] v2
    constants: float[8,3] dense, float[3] b
    nodes: y = Gemm<transA = $v>(v2, dense, b)
