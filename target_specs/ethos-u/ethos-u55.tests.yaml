schema: 1
target: ethos-u55-128
tests:
  - rule: numbers.type
    inside: {op: Add}
    outside: {op: Max}
    inputs: int32[4] x
    nodes: y = $op(x, x)
  - rule: numbers.zero-point
    inside: {point: 0}
    outside: {point: 1}
    inputs: int32[4] x
    constants: float[] s, int8[] z = 0, int32[] point = $point
    nodes: |
      a = DequantizeLinear(x, s, point)
      b = Add(a, a)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.truth-ends
    inside: {y: "Cast<to = 3>(t)"}
    outside: {y: Not(t)}
    inputs: float[1,4,8,8] x
    nodes: |
      t = Less(x, x)
      y = $y

  - rule: conv.stride
    inside: {s: 3}
    outside: {s: 4}
    inputs: float[1,4,25,25] x
    constants: float[4,1,3,3] w
    nodes: y = Conv<group = 4, strides = [$s, 1]>(x, w)
  - rule: stride.height
    inside: {s: "3,3"}
    outside: {s: "4,3"}
    inputs: float[1,4,25,25] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<strides = [$s], auto_pad = "SAME_UPPER">(x, w)
  - rule: stride.width
    inside: {s: "3,3"}
    outside: {s: "3,4"}
    inputs: float[1,4,25,25] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<strides = [$s], auto_pad = "SAME_UPPER">(x, w)
  - rule: stride.unrolled
    inside: {p: 0}
    outside: {p: 2}
    inputs: float[1,4,25,25] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<strides = [4, 4], pads = [$p, $p, $p, $p]>(x, w)
  - rule: pool.stride
    inside: {padding: VALID}
    outside: {padding: SAME_UPPER}
    inputs: float[1,4,25,25] x
    nodes: y = MaxPool<kernel_shape = [3, 3], strides = [4, 4], auto_pad = "$padding">(x)
  - rule: deconv.stride
    inside: {s: "2,2", h: 4}
    outside: {s: "3,3", h: 4}
    inputs: float[1,1,$h,4] x
    constants: float[1,1,1,3] w
    nodes: y = ConvTranspose<strides = [$s]>(x, w)
  - rule: deconv.stride
    inside: {s: "1,2", h: 1}
    outside: {s: "1,2", h: 2}
    inputs: float[1,1,$h,4] x
    constants: float[1,1,1,3] w
    nodes: y = ConvTranspose<strides = [$s]>(x, w)
  - rule: conv.constant-weights
    inside: {w: fixed}
    outside: {w: given}
    inputs: float[1,4,8,8] x, float[1,4,1,1] given
    constants: float[1,4,1,1] fixed
    nodes: y = Conv(x, $w)
  - rule: matmul.type
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: $type[4,4] x
    constants: float[] s, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = MatMul(a, a)
      y = QuantizeLinear(b, s, z)
  - rule: matmul.extent
    inside: {n: 65536}
    outside: {n: 65537}
    inputs: float[1,$n] x, float[$n,1] w
    nodes: y = MatMul(x, w)
  - rule: div.constant
    inside: {by: c}
    outside: {by: x}
    inputs: float[1,4,8,8] x
    constants: float[] c = 2
    nodes: y = Div(x, $by)
  - rule: gather.position
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[4,4] x
    constants: int64[$n] i
    nodes: y = Gather(x, i)

  - rule: argmax.axis
    inside: {axis: 1}
    outside: {axis: 2}
    inputs: float[1,4,8,8] x
    nodes: y = ArgMax<axis = $axis>(x)
  - rule: argmax.channels
    inside: {c: 127}
    outside: {c: 128}
    inputs: float[1,$c,2,2] x
    nodes: y = ArgMax<axis = 1>(x)
  - rule: argmax.batch
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[$n,4,2,2] x
    nodes: y = ArgMax<axis = 1>(x)

  - rule: resize.scale
    inside: {to: "16,16"}
    outside: {to: "32,32"}
    inputs: float[1,4,2,2] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "nearest", coordinate_transformation_mode = "asymmetric">(x, "", "", k)
  - rule: resize.scale
    inside: {to: "1,8"}
    outside: {to: "2,8"}
    inputs: float[1,4,1,2] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "nearest", coordinate_transformation_mode = "asymmetric">(x, "", "", k)
  - rule: resize.scale
    inside: {to: "7,7"}
    outside: {to: "8,8"}
    inputs: float[1,4,4,4] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "linear", coordinate_transformation_mode = "align_corners">(x, "", "", k)
  - rule: resize.half-pixel
    inside: {to: "4,4"}
    outside: {to: "8,8"}
    inputs: float[1,4,2,2] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "linear", coordinate_transformation_mode = "half_pixel">(x, "", "", k)
  - rule: slice.reverse
    inside: {start: 0, end: 8, step: 1}
    outside: {start: -1, end: -9, step: -1}
    inputs: float[1,4,8,8] x
    constants: int64[1] start = $start, int64[1] end = $end, int64[1] axis = 3, int64[1] step = $step
    nodes: y = Slice(x, start, end, axis, step)
  - rule: transpose.extent
    inside: {shape: "65536,2"}
    outside: {shape: "65537,2"}
    inputs: float[$shape] x
    nodes: y = Transpose(x)
  - rule: transpose.extent
    inside: {shape: "2,256,256,2"}
    outside: {shape: "2,256,257,2"}
    inputs: float[$shape] x
    nodes: y = Transpose(x)
  - rule: transpose.order
    inside: {perm: "1,0,2"}
    outside: {perm: "2,1,0"}
    inputs: int32[2,3,4] x
    nodes: y = Transpose<perm = [$perm]>(x)

  - rule: memory.sram
    inside: {c: 32}
    outside: {c: 33}
    inputs: float[1,$c,256,256] x
    nodes: y = Softmax<axis = 1>(x)
