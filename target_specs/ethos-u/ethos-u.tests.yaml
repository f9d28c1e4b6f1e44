schema: 1
target: ethos-u85-128
tests:
  - rule: op.unsupported
    inside: {op: Mul}
    outside: {op: Div}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x, x)

  - rule: numbers.float
    inside: {other: a}
    outside: {other: f}
    inputs: int8[1,4,8,8] x, float[1,4,8,8] f
    constants: float[] s, int8[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = Add(a, $other)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.type
    inside: {type: int32, op: Add}
    outside: {type: int32, op: Max}
    inputs: $type[4] x
    nodes: y = $op(x, x)
  - rule: numbers.type
    inside: {type: int16}
    outside: {type: uint16}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = Relu(a)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.conversion-type
    inside: {type: int8}
    outside: {type: uint16}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s = 0.5, int8[] zx = 0, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s, zx)
      y = QuantizeLinear(a, s, z)
  - rule: numbers.parameters
    inside: {op: Transpose(i)}
    outside: {op: "Add(i, i)"}
    inputs: int8[1,4,8,8] x, int32[2,2] i
    constants: float[] s, int8[] z = 0
    outputs: y, j
    nodes: |
      a = DequantizeLinear(x, s)
      b = Relu(a)
      j = $op
      y = QuantizeLinear(b, s, z)
  - rule: numbers.granularity
    inside: {n: ""}
    outside: {n: 2}
    inputs: int8[1,2,8,8] x
    constants: float[] s, int8[] z = 0, float[$n] each
    nodes: |
      a = DequantizeLinear(x, each)
      b = Relu(a)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.operand-types
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: int8[1,4,8,8] x, $type[1,4,8,8] v
    constants: float[] s, int8[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      c = DequantizeLinear(v, s)
      b = Add(a, c)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.result-type
    inside: {type: int16, op: "Add(a, a)"}
    outside: {type: uint8, op: "Add(a, a)"}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s, $type[] z = 0
    nodes: &numbers_result_type |
      a = DequantizeLinear(x, s)
      b = $op
      y = QuantizeLinear(b, s, z)
  - rule: numbers.result-type
    inside: {type: int8, op: Abs(a)}
    outside: {type: int16, op: Abs(a)}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s, $type[] z = 0
    nodes: *numbers_result_type
  - rule: numbers.shared-format
    inside: {scale: 1, zero: 0}
    outside: {scale: 2, zero: 0}
    inputs: int8[1,4,8,8] x
    constants: float[] s, float[] t = $scale, int8[] z = $zero
    nodes: &numbers_shared_format |
      a = DequantizeLinear(x, s)
      b = Flatten(a)
      y = QuantizeLinear(b, t, z)
  - rule: numbers.shared-format
    inside: {scale: 1, zero: 0}
    outside: {scale: 1, zero: 1}
    inputs: int8[1,4,8,8] x
    constants: float[] s, float[] t = $scale, int8[] z = $zero
    nodes: *numbers_shared_format
  - rule: numbers.function-type
    inside: {type: uint8, op: HardSwish}
    outside: {type: int16, op: HardSwish}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: &numbers_function_type |
      a = DequantizeLinear(x, s)
      b = $op(a)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.function-type
    inside: {type: int16, op: Exp}
    outside: {type: uint8, op: Exp}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: *numbers_function_type
  - rule: numbers.function-type
    inside: {type: int16, op: Log}
    outside: {type: uint8, op: Log}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: *numbers_function_type
  - rule: numbers.function-type
    also: [rsqrt.pair, numbers.float]
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      r = Sqrt(a)
      b = Reciprocal(r)
      y = QuantizeLinear(b, s, z)

  - rule: shape.static
    also: shape.extent
    inside: {n: 4}
    outside: {n: N}
    inputs: float[1,$n] x
    nodes: y = Relu(x)
  - rule: shape.rank
    inside: {shape: "1,2,2,2"}
    outside: {shape: "1,2,2,2,2"}
    inputs: float[$shape] x
    nodes: y = Relu(x)
  - rule: shape.scalar
    inside: {type: "float[1]"}
    outside: {type: float}
    inputs: $type x
    nodes: y = Relu(x)
  - rule: shape.extent
    inside: {shape: "1,65535"}
    outside: {shape: "1,65536"}
    inputs: float[$shape] x
    nodes: y = Relu(x)
  - rule: shape.extent
    inside: {shape: "1,1"}
    outside: {shape: "1,0"}
    inputs: float[$shape] x
    nodes: y = Relu(x)
  - rule: shape.batch
    inside: {shape: "1,2,2,2"}
    outside: {shape: "2,2,2,2"}
    inputs: float[$shape] x
    nodes: y = Relu(x)
  - rule: shape.batch
    inside: {op: Softmax}
    outside: {op: Relu}
    inputs: float[2,2,2,2] x
    nodes: y = $op(x)
  - rule: shape.constant-operands
    inside: {mean: c}
    outside: {mean: given}
    inputs: float[1,4,8,8] x, float[4] given
    constants: float[4] c
    nodes: y = BatchNormalization(x, c, c, $mean, c)

  - rule: weights.constant
    inside: {w: fixed}
    outside: {w: given}
    inputs: float[1,4,8,8] x, float[1,4,1,1] given
    constants: float[1,4,1,1] fixed
    nodes: y = Conv(x, $w)
  - rule: weights.type
    inside: {type: int8}
    outside: {type: int16}
    opset: 21
    inputs: int8[1,4,8,8] x
    constants: float[] s, int8[] z = 0, $type[4,4,1,1] q
    nodes: &weights_type |
      a = DequantizeLinear(x, s)
      w = DequantizeLinear(q, s)
      b = Conv(a, w)
      y = QuantizeLinear(b, s, z)

  - rule: conv.weight-sum
    inside: {c: 16384}
    outside: {c: 16385}
    inputs: int8[1,$c,2,2] x
    constants: float[] s, int8[] z = 0, int8[1,$c,2,2] q = 127
    nodes: *weights_type
  - rule: conv.kernel
    inside: {k: "64,1", d: 1}
    outside: {k: "65,1", d: 1}
    inputs: float[1,1,80,5000] x
    constants: float[1,1,$k] w
    nodes: y = Conv<dilations = [$d, 1]>(x, w)
  - rule: conv.kernel
    inside: {k: "32,1", d: 2}
    outside: {k: "33,1", d: 2}
    inputs: float[1,1,80,5000] x
    constants: float[1,1,$k] w
    nodes: y = Conv<dilations = [$d, 1]>(x, w)
  - rule: conv.kernel
    inside: {k: "1,4096", d: 1}
    outside: {k: "1,4097", d: 1}
    inputs: float[1,1,80,5000] x
    constants: float[1,1,$k] w
    nodes: y = Conv<dilations = [$d, 1]>(x, w)
  - rule: conv.stride
    inside: {s: "3,3"}
    outside: {s: "4,3"}
    inputs: float[1,4,24,24] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: conv.stride
    inside: {s: "3,3"}
    outside: {s: "3,4"}
    inputs: float[1,4,24,24] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)

  - rule: depthwise.multiplier
    inside: {m: 4}
    outside: {m: 8}
    inputs: float[1,4,8,8] x
    constants: float[$m,1,1,1] w
    nodes: y = Conv<group = 4>(x, w)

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
  - rule: deconv.padding
    inside: {p: 1}
    outside: {p: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,4,4] w
    nodes: y = ConvTranspose<strides = [2, 2], pads = [$p, $p, $p, $p]>(x, w)
  - rule: deconv.group
    inside: {g: 1}
    outside: {g: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: y = ConvTranspose<group = $g>(x, w)

  - rule: dense.rank
    inside: {rows: 2}
    outside: {rows: "1,2"}
    inputs: float[$rows,4] x
    constants: float[4,4] w
    nodes: y = MatMul(x, w)

  - rule: pool.stride
    inside: {op: MaxPool, k: 3}
    outside: {op: MaxPool, k: 4}
    inputs: float[1,4,8,8] x
    nodes: y = $op<kernel_shape = [$k, $k], strides = [$k, $k]>(x)
  - rule: pool.stride
    inside: {op: AveragePool, k: 8}
    outside: {op: AveragePool, k: 4}
    inputs: float[1,4,8,8] x
    nodes: y = $op<kernel_shape = [$k, $k], strides = [$k, $k]>(x)
  - rule: pool.kernel
    inside: {op: MaxPool, k: "256,1"}
    outside: {op: MaxPool, k: "257,1"}
    inputs: float[1,1,300,300] x
    nodes: y = $op<kernel_shape = [$k]>(x)
  - rule: pool.kernel
    inside: {op: AveragePool, k: "256,256"}
    outside: {op: AveragePool, k: "256,257"}
    inputs: float[1,1,300,300] x
    nodes: y = $op<kernel_shape = [$k]>(x)
  - rule: pool.kernel
    inside: {h: 256}
    outside: {h: 257}
    inputs: float[1,1,$h,2] x
    nodes: y = GlobalMaxPool(x)
  - rule: pool.padded-average
    inside: {k: 8}
    outside: {k: 9}
    inputs: float[1,4,8,8] x
    nodes: y = AveragePool<kernel_shape = [2, $k], pads = [1, 1, 1, 1]>(x)
  - rule: pool.plain
    inside: {d: 1}
    outside: {d: 2}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], dilations = [$d, $d]>(x)

  - rule: mean.axes
    inside: {shape: "1,4,1,8", axis: 1}
    outside: {shape: "1,4,2,8", axis: 1}
    inputs: float[$shape] x
    nodes: y = ReduceMean<axes = [$axis]>(x)
  - rule: mean.extent
    inside: {shape: "1,1,2,4096", axis: 3}
    outside: {shape: "1,1,2,4097", axis: 3}
    inputs: float[$shape] x
    nodes: y = ReduceMean<axes = [$axis]>(x)
  - rule: mean.extent
    inside: {shape: "1,4096,1,2", axis: 1}
    outside: {shape: "1,4097,1,2", axis: 1}
    inputs: float[$shape] x
    nodes: y = ReduceMean<axes = [$axis]>(x)
  - rule: mean.extent
    inside: {shape: "1,4", axis: 0}
    outside: {shape: 4, axis: 0}
    inputs: float[$shape] x
    nodes: y = ReduceMean<axes = [$axis]>(x)
  - rule: mean.count
    inside: {type: int8, h: 4096}
    outside: {type: int8, h: 4097}
    opset: 21
    inputs: $type[1,1,$h,4096] x
    constants: float[] s, $type[] z = 0
    nodes: &mean_count |
      a = DequantizeLinear(x, s)
      b = GlobalAveragePool(a)
      y = QuantizeLinear(b, s, z)
  - rule: mean.count
    inside: {type: uint8, h: 2048}
    outside: {type: uint8, h: 2049}
    opset: 21
    inputs: $type[1,1,$h,4096] x
    constants: float[] s, $type[] z = 0
    nodes: *mean_count
  - rule: mean.count
    inside: {type: int16, h: 16}
    outside: {type: int16, h: 17}
    opset: 21
    inputs: $type[1,1,$h,4096] x
    constants: float[] s, $type[] z = 0
    nodes: *mean_count

  - rule: eltwise.broadcast
    inside: {n: 4}
    outside: {n: 1}
    inputs: float[4,$n] x, float[1,4] v
    nodes: y = Add(x, v)

  - rule: clip.bounds
    inside: {low: 0, high: 6}
    outside: {low: 0, high: 5}
    inputs: float[1,4,8,8] x
    constants: float[] low = $low, float[] high = $high
    nodes: y = Clip(x, low, high)
  - rule: clip.bounds
    inside: {low: -1, high: 1}
    outside: {low: -2, high: 1}
    inputs: float[1,4,8,8] x
    constants: float[] low = $low, float[] high = $high
    nodes: y = Clip(x, low, high)
  - rule: clip.bounds
    inside: {low: 0}
    outside: {low: 1}
    inputs: float[1,4,8,8] x
    constants: float[] low = $low
    nodes: y = Clip(x, low)

  - rule: rsqrt.pair
    inside: {op: Reciprocal}
    outside: {op: Relu}
    inputs: float[1,4,8,8] x
    nodes: |
      r = Sqrt(x)
      y = $op(r)

  - rule: pad.mode
    inside: {mode: reflect, n: 0, c: 0, h: 1}
    outside: {mode: edge, n: 0, c: 0, h: 1}
    inputs: float[1,4,8,8] x
    nodes: &pad_mode |
      p = Constant<value_ints = [$n, $c, $h, 1, 0, 0, 1, 1]>()
      y = Pad<mode = "$mode">(x, p)
  - rule: pad.value
    inside: {v: 0}
    outside: {v: 1}
    inputs: float[1,4,8,8] x
    constants: float[] v = $v
    nodes: |
      p = Constant<value_ints = [0, 0, 1, 1, 0, 0, 1, 1]>()
      y = Pad(x, p, v)
  - rule: pad.axes
    inside: {mode: constant, n: 0, c: 0, h: 1}
    outside: {mode: constant, n: 1, c: 0, h: 1}
    inputs: float[1,4,8,8] x
    nodes: *pad_mode
  - rule: pad.axes
    inside: {shape: "4,8,8", pads: "1, 0, 0, 0, 0, 0"}
    outside: {shape: "8,8", pads: "1, 0, 0, 0"}
    inputs: float[$shape] x
    nodes: |
      p = Constant<value_ints = [$pads]>()
      y = Pad(x, p)
  - rule: pad.axes
    inside: {mode: constant, n: 0, c: 0, h: 0}
    outside: {mode: constant, n: 0, c: 0, h: -1}
    inputs: float[1,4,8,8] x
    nodes: *pad_mode
  - rule: pad.channels
    inside: {mode: constant, n: 0, c: 0, h: 1}
    outside: {mode: constant, n: 0, c: 1, h: 1}
    inputs: float[1,4,8,8] x
    nodes: *pad_mode

  - rule: resize.mode
    inside: {mode: linear}
    outside: {mode: cubic}
    inputs: float[1,4,8,8] x
    nodes: |
      k = Constant<value_floats = [1.0, 1.0, 2.0, 2.0]>()
      y = Resize<mode = "$mode">(x, "", k)
  - rule: resize.axes
    inside: {c: 4}
    outside: {c: 8}
    inputs: float[1,4,8,8] x
    nodes: |
      k = Constant<value_ints = [1, $c, 13, 21]>()
      y = Resize(x, "", "", k)
  - rule: resize.axes
    inside: {shape: "1,8,4"}
    outside: {shape: "8,4"}
    inputs: float[$shape] x
    nodes: |
      k = Shape(x)
      y = Resize(x, "", "", k)

  - rule: slice.steps
    inside: {axis: 2, step: 1}
    outside: {axis: 2, step: 2}
    inputs: float[1,4,8,8] x
    constants: int64[1] start = 0, int64[1] end = 4, int64[1] axis = $axis, int64[1] step = $step
    nodes: y = Slice(x, start, end, axis, step)

  - rule: conversion.neighbours
    also: op.unsupported
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      h = $op(x)
      y = Transpose<perm = [0, 2, 3, 1]>(h)
