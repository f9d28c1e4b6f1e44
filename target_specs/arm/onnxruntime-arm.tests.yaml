schema: 1
target: rpi5
tests:
  - rule: int8.no-kernel
    inside: {op: Sigmoid}
    outside: {op: Tanh}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 3
    nodes: x = DequantizeLinear(q, s, z) r = $op(x) y = QuantizeLinear(r, s, z)
  # A layer that only reads the model's dequantized result is meant to be float.
  - rule: int8.no-kernel
    inside: {last: Identity(r)}
    outside: {last: "QuantizeLinear(r, s, z)"}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 3
    nodes: x = DequantizeLinear(q, s, z) r = Tanh(x) y = $last
  - rule: int8.unmerged
    inside: {z: 0}
    outside: {z: 1}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = $z
    nodes: x = DequantizeLinear(q, s, z) r = Relu(x) y = QuantizeLinear(r, s, z)
  - rule: int8.unmerged
    inside: {top: 255}
    outside: {top: 254}
    inputs: int8[1,4,8,8] q
    constants: float[] s = 1, int8[] z = -128, float[] low = 0, float[] top = $top
    nodes: x = DequantizeLinear(q, s, z) r = Clip(x, low, top) y = QuantizeLinear(r, s, z)
  - rule: int8.float-operand
    inside: {other: k}
    outside: {other: c}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 3, uint8[1] kq, float[1] c
    nodes: x = DequantizeLinear(q, s, z) k = DequantizeLinear(kq, s, z) r = Add(x, $other)
      y = QuantizeLinear(r, s, z)
  - rule: int8.float-result
    inside: {z: -128}
    outside: {z: 0}
    inputs: int8[1,4,8,8] q
    constants: float[] s = 0.1, int8[] z = $z, int8[4,4,1,1] wq
    nodes: x = DequantizeLinear(q, s, z) w = DequantizeLinear(wq, s) c = Conv(x, w) r = Relu(c)
      y = QuantizeLinear(r, s, z)
  - rule: int8.types
    inside: {x: uint8, w: int8}
    outside: {x: int8, w: uint8}
    inputs: &map $x[1,4,8,8] q
    constants: &conv_constants float[] s = 0.1, $x[] z = 0, $w[4,4,1,1] wq, $w[] wz = 0
    nodes: &conv x = DequantizeLinear(q, s, z) w = DequantizeLinear(wq, s, wz) r = Conv(x, w)
      y = QuantizeLinear(r, s, z)
  - rule: int8.types
    inside: {x: int8, w: int8}
    outside: {x: int16, w: int8}
    opset: 21
    inputs: *map
    constants: *conv_constants
    nodes: *conv
  - rule: int8.rescale
    inside: {s: 0.1}
    outside: {s: 0.2}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, float[] t = $s, uint8[] z = 0
    nodes: x = DequantizeLinear(q, s, z) r = MaxPool<kernel_shape = [2, 2]>(x) y = QuantizeLinear(r, t, z)
  - rule: int8.pool-opset
    inside: {opset: 12}
    outside: {opset: 11}
    opset: $opset
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 0
    nodes: x = DequantizeLinear(q, s, z) r = MaxPool<kernel_shape = [2, 2]>(x) y = QuantizeLinear(r, s, z)
  - rule: int8.gemm-beta
    inside: {beta: 1.0}
    outside: {beta: 0.5}
    inputs: uint8[1,4] q
    constants: float[] s = 1, int8[4,2] wq, int32[2] bq
    nodes: x = DequantizeLinear(q, s) w = DequantizeLinear(wq, s) b = DequantizeLinear(bq, s)
      r = Gemm<beta = $beta>(x, w, b) y = QuantizeLinear(r, s)
  - rule: int8.unsigned-only
    inside: {x: uint8}
    outside: {x: int8}
    inputs: *map
    nodes: y = DepthToSpace<blocksize = 2>(q)
  - rule: int8.unsigned-only
    inside: {x: uint8}
    outside: {x: int8}
    inputs: bool[4] c, $x[4] a, $x[4] b
    nodes: y = Where(c, a, b)
  - rule: int8.softmax-wraps
    inside: {s: 0.00392}
    outside: {s: 0.00390625}
    inputs: int8[1,10] q
    constants: float[] s = 0.1, float[] t = $s, int8[] z = -128
    nodes: y = com.microsoft.QLinearSoftmax<opset = 13>(q, s, z, t, z)
  - rule: pad.emptied
    inside: {v: -3}
    outside: {v: -4}
    inputs: float[2,4] x
    constants: int64[4] v1 = {0,$v,0,1}
    nodes: y = Pad<mode="edge">(x, v1)
