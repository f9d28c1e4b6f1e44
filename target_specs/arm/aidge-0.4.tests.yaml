schema: 1
target: rpi5-aidge-0.4
tests:
  - rule: op.not-imported
    inside: {op: Mul}
    outside: {op: PRelu}
    inputs: float[1,4,8,8] x
    constants: float[4,1,1] slope
    nodes: y = $op(x, slope)
  - rule: op.not-imported
    inside: {op: Sigmoid}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: op.no-kernel
    inside: {op: Relu}
    outside: {op: Round}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: c = Conv<pads = [1, 1, 1, 1]>(x, w) r = $op(c) a = Add(r, x)
      y = MaxPool<kernel_shape = [2, 2]>(a)
  - rule: op.expansion
    inside: {op: Div}
    outside: {op: QuantizeLinear}
    inputs: float[1,4,8,8] x
    constants: float[] s
    nodes: y = $op(x, s)
  - rule: op.expansion
    inside: {op: Mul, x: float}
    outside: {op: DequantizeLinear, x: int8}
    inputs: $x[1,8] x
    constants: float[] s
    nodes: y = $op(x, s)
  - rule: qlinear.not-imported
    inside: {node: "Add(q, q)"}
    outside: {node: "com.microsoft.QLinearAdd(q, s, z, q, s, z, s, z)"}
    inputs: uint8[1,8] q
    constants: float[] s, uint8[] z = 0
    nodes: y = $node
  - rule: qlinear.per-channel
    inside: {n: 1}
    outside: {n: 2}
    inputs: uint8[1,4,8,8] q
    constants: float[] s, uint8[] z = 0, int8[2,4,1,1] w, float[$n] ws, int8[$n] wz = 0
    nodes: y = QLinearConv(q, s, z, w, ws, wz, s, z)
  - rule: qlinear.expansion
    inside: {n: 2}
    outside: {n: 1}
    inputs: uint8[1,4,8,8] q
    constants: float[] s, uint8[] z = 0, int8[2,4,1,1] w, float[$n] ws, int8[$n] wz = 0
    nodes: y = QLinearConv(q, s, z, w, ws, wz, s, z)
  - rule: qdq.constants
    inside: {w: w}
    outside: {w: d}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w, float[] s, int8[4,4,3,3] wq
    nodes: d = DequantizeLinear(wq, s) y = Conv(x, $w)
  - rule: numbers.float32
    inside: {x: float}
    outside: {x: float16}
    inputs: $x[1,8] x
    nodes: y = Softmax(x)
  - rule: shape.static
    inside: {n: 1}
    outside: {n: N}
    inputs: float[$n,8] x
    nodes: y = Relu(x)
  - rule: conv.group
    inside: {group: 4, c: 1}
    outside: {group: 2, c: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,$c,3,3] w
    nodes: y = Conv<group = $group>(x, w)
  - rule: conv.rank
    inside: {more: ""}
    outside: {more: ",2"}
    inputs: float[1,4,8,8$more] x
    constants: float[4,4,3,3$more] w
    nodes: y = Conv(x, w)
  - rule: conv.rank
    inside: {group: 1, c: 4}
    outside: {group: 4, c: 1}
    inputs: float[1,4,8] x
    constants: float[4,$c,3] w
    nodes: y = Conv<group = $group>(x, w)
  - rule: pool.rank
    inside: {map: "8,8"}
    outside: {map: 8}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.rank
    inside: {map: "8,8"}
    outside: {map: "8,8,8"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.storage-order
    inside: {order: 0}
    outside: {order: 1}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], storage_order = $order>(x)
  - rule: window.auto-pad
    inside: {h: 8, s: 1}
    outside: {h: 8, s: 2}
    inputs: float[1,4,$h,$h] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<auto_pad = "SAME_UPPER", strides = [$s, $s]>(x, w)
  - rule: window.auto-pad
    inside: {h: 7, s: 1}
    outside: {h: 7, s: 2}
    inputs: float[1,4,$h,$h] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<auto_pad = "SAME_UPPER", strides = [$s, $s]>(x, w)
  - rule: batch-norm.layout
    inside: {shape: "1,4,8,8"}
    outside: {shape: "1,4,8"}
    inputs: float[$shape] x
    constants: float[4] c
    nodes: y = BatchNormalization(x, c, c, c, c)
  - rule: gemm.linear
    inside: {b: 1}
    outside: {b: 0}
    inputs: float[4,4] x
    constants: float[4,4] w
    nodes: y = Gemm<transB = $b>(x, w)
  - rule: gemm.linear
    inside: {option: transA = 0}
    outside: {option: transA = 1}
    inputs: float[4,4] x
    constants: float[4,4] w
    nodes: y = Gemm<transB = 1, $option>(x, w)
  - rule: gemm.linear
    inside: {option: alpha = 1.0}
    outside: {option: alpha = 0.5}
    inputs: float[4,4] x
    constants: float[4,4] w
    nodes: y = Gemm<transB = 1, $option>(x, w)
  - rule: gemm.linear
    inside: {option: beta = 1.0}
    outside: {option: beta = 0.5}
    inputs: float[4,4] x
    constants: float[4,4] w
    nodes: y = Gemm<transB = 1, $option>(x, w)
  - rule: resize.mode
    inside: {mode: nearest}
    outside: {mode: linear}
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<mode = "$mode">(x, , s)
  - rule: resize.mode
    inside: {mode: round_prefer_floor}
    outside: {mode: floor}
    inputs: float[1,4,8,8] x
    nodes: s = Constant<value = float[4] {1, 1, 2, 2}>()
      y = Resize<nearest_mode = "$mode">(x, , s)
  - rule: pad.opset
    inside: {opset: 11, node: "Pad(x, pads)"}
    outside: {opset: 10, node: "Pad<pads = [1, 1]>(x)"}
    opset: $opset
    inputs: float[8] x
    constants: int64[2] pads
    nodes: y = $node
  - rule: pad.mode
    inside: {mode: constant}
    outside: {mode: reflect}
    inputs: float[8] x
    constants: int64[2] pads
    nodes: y = Pad<mode = "$mode">(x, pads)
  - rule: slice.steps
    inside: {from: 2, to: 6, step: 1}
    outside: {from: 6, to: 2, step: -1}
    inputs: float[8] x
    constants: int64[1] from = $from, int64[1] to = $to, int64[1] axis = 0, int64[1] step = $step
    nodes: y = Slice(x, from, to, axis, step)
