schema: 1
target: ethos-u85-128
tests:
  - rule: op.unsupported
    inside: {op: Tanh}
    outside: {op: Sin}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: rsqrt.pair
    inside: {op: Reciprocal}
    outside: {op: Relu}
    inputs: float[1,4,8,8] x
    nodes: |
      r = Sqrt(x)
      y = $op(r)

  - rule: numbers.float
    inside: {other: a}
    outside: {other: f}
    inputs: int8[1,4,8,8] x, float[1,4,8,8] f
    constants: float[] s, int8[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = Add(a, $other)
      y = QuantizeLinear(b, s, z)
  - rule: conversion.float
    inside: {type: int8, a: "DequantizeLinear(x, s)"}
    outside: {type: float, a: Identity(x)}
    imports: '"tflite" : 1'
    inputs: $type[4] x
    constants: float[] s, int8[] z = 0
    nodes: |
      a = $a
      p = QuantizeLinear(a, s, z)
      q = DequantizeLinear(p, s)
      b = tflite.RELU(q)
      y = QuantizeLinear(b, s, z)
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
    inputs: int8[1,4,8,8] x, int8[2,2] i
    constants: float[] s, int8[] z = 0
    outputs: y, j
    nodes: |
      a = DequantizeLinear(x, s)
      b = Relu(a)
      j = $op
      y = QuantizeLinear(b, s, z)
  - rule: numbers.scale
    inside: {scale: 4e9}
    outside: {scale: 4.3e9}
    inputs: int8[4] x
    constants: float[] s = $scale, int8[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = Add(a, a)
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
  - rule: numbers.shared-format
    inside: {scale: 1}
    outside: {scale: 2}
    imports: '"tflite" : 1'
    inputs: int8[4] x, int8[4] v
    constants: float[] s, int8[] z = 0, float[] t = $scale
    nodes: |
      a = DequantizeLinear(x, s)
      c = DequantizeLinear(v, t)
      b = tflite.MAXIMUM(a, c)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.function-type
    inside: {type: uint8}
    outside: {type: int16}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = Gelu(a)
      y = QuantizeLinear(b, s, z)
  - rule: numbers.only-8-bits
    inside: {type: uint8}
    outside: {type: int16}
    opset: 21
    inputs: $type[4] x
    constants: float[] s, $type[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = HardSwish(a)
      y = QuantizeLinear(b, s, z)

  - rule: shape.static
    inside: {n: 4}
    outside: {n: N}
    inputs: float[1,$n] x
    nodes: y = Relu(x)
  - rule: shape.scalar
    inside: {type: "float[1]"}
    outside: {type: float}
    inputs: $type x
    nodes: y = Relu(x)
  - rule: shape.extent
    inside: {n: 65536}
    outside: {n: 65537}
    inputs: float[1,$n] x
    constants: float[$n,1] w
    nodes: y = MatMul(x, w)
  - rule: shape.constant-operands
    inside: {mean: c}
    outside: {mean: given}
    inputs: float[1,4,8,8] x, float[4] given
    constants: float[4] c
    nodes: y = BatchNormalization(x, c, c, $mean, c)
  - rule: eltwise.broadcast
    inside: {shape: "1,2,1,1,4"}
    outside: {shape: "2,1,1,4"}
    imports: '"tflite" : 1'
    inputs: int32[3,1,1,1,1] x, int32[$shape] v
    nodes: y = tflite.ADD(x, v)
  - rule: shape.rank
    inside: {shape: "2,2,2,2,2,2,2,2"}
    outside: {shape: "2,2,2,2,2,2,2,2,2"}
    inputs: float[$shape] x
    nodes: y = Transpose(x)

  - rule: weights.constant
    inside: {b: fixed}
    outside: {b: given}
    inputs: float[1,4,8,8] x, float[1] given
    constants: float[1,4,1,1] w, float[1] fixed
    nodes: y = Conv(x, w, $b)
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
  - rule: weights.bias
    inside: {bias: 281474976710655}
    outside: {bias: 281474976710656}
    imports: '"tflite" : 1'
    inputs: int8[1,4] x
    constants: float[] s, int8[] z = 0, int8[1,4] q, int64[1] bias = $bias
    nodes: |
      a = DequantizeLinear(x, s)
      w = DequantizeLinear(q, s)
      b = tflite.FULLY_CONNECTED(a, w, bias)
      y = QuantizeLinear(b, s, z)
  - rule: conv.weight-sum
    inside: {c: 16384}
    outside: {c: 16385}
    inputs: int8[1,$c,2,2] x
    constants: float[] s, int8[] z = 0, int8[1,$c,2,2] q = 127
    nodes: *weights_type
  - rule: conv.kernel
    inside: {k: "2,2"}
    outside: {k: "2,2,2"}
    inputs: float[1,1,$k] x
    constants: float[1,1,$k] w
    nodes: y = Conv(x, w)
  - rule: deconv.padding
    inside: {p: 1}
    outside: {p: 0}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: y = ConvTranspose<strides = [2, 2], output_padding = [$p, $p]>(x, w)
  - rule: lstm.plain
    inside: {p: '""'}
    outside: {p: b}
    imports: '"tflite" : 1'
    inputs: float[1,2,4] x, float[1,4] h, float[1,4] c
    constants: float[4,4] w, float[4] b
    outputs: float[1,2,4] y
    nodes: y = tflite.UNIDIRECTIONAL_SEQUENCE_LSTM(x, w, w, w, w, w, w, w, w, $p, $p, $p, b, b, b, b, "", "", h, c)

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
  - rule: pool.padded-average
    inside: {k: 8}
    outside: {k: 9}
    inputs: float[1,4,16,16] x
    nodes: y = AveragePool<kernel_shape = [2, $k], auto_pad = "SAME_UPPER">(x)
  - rule: pool.plain
    inside: {d: 1}
    outside: {d: 2}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], dilations = [$d, $d]>(x)
  - rule: shape.batch
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[$n,4,8,8] x
    nodes: y = GlobalAveragePool(x)
  - rule: mean.axes
    inside: {shape: "1,4,1,8", axis: 1}
    outside: {shape: "1,4,2,8", axis: 1}
    inputs: float[$shape] x
    nodes: y = ReduceMean<axes = [$axis]>(x)
  - rule: mean.rank
    inside: {height: 1}
    outside: {height: 3}
    imports: '"tflite" : 1'
    inputs: int8[1,1,$height,4,8] x
    constants: float[] s, int8[] z = 0, int32[1] last = 4
    nodes: |
      a = DequantizeLinear(x, s)
      b = tflite.MEAN<keep_dims = 1>(a, last)
      y = QuantizeLinear(b, s, z)
  - rule: activation.sign-bit
    inside: {activation: RELU}
    outside: {activation: SIGN_BIT}
    imports: '"tflite" : 1'
    inputs: int8[4] x
    constants: float[] s, int8[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = tflite.ADD<fused_activation_function = "$activation">(a, a)
      y = QuantizeLinear(b, s, z)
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
  - rule: mean.count
    inside: {h: 16}
    outside: {h: 17}
    opset: 21
    inputs: int16[1,1,$h,4096] x
    constants: float[] s, int16[] z = 0
    nodes: |
      a = DequantizeLinear(x, s)
      b = GlobalAveragePool(a)
      y = QuantizeLinear(b, s, z)
  - rule: softmax.positions
    inside: {w: 256}
    outside: {w: 257}
    inputs: float[1,2,256,$w] x
    nodes: y = Softmax<axis = 1>(x)

  - rule: pow.exponent
    inside: {p: 2}
    outside: {p: 3}
    inputs: float[1,4,8,8] x
    constants: float[] p = $p
    nodes: y = Pow(x, p)
  - rule: expand.broadcast
    inside: {op: Expand}
    outside: {op: tflite.BROADCAST_TO}
    imports: '"tflite" : 1'
    inputs: int8[1,4] x
    constants: float[] s, int8[] z = 0, int64[2] shape = {2, 4}
    nodes: |
      a = DequantizeLinear(x, s)
      b = $op(a, shape)
      y = QuantizeLinear(b, s, z)
  - rule: shuffle.mode
    inside: {mode: CRD}
    outside: {mode: DCR}
    inputs: float[1,4,8,8] x
    nodes: y = DepthToSpace<blocksize = 2, mode = "$mode">(x)

  - rule: pad.mode
    inside: {n: 1}
    outside: {n: 2}
    inputs: float[1,4,8,8] x
    constants: int64[8] p = {0, 0, $n, 1, 0, 0, 1, 1}
    nodes: y = Pad<mode = "edge">(x, p)
  - rule: pad.channels
    inside: {c: 0}
    outside: {c: 1}
    inputs: float[1,4,8,8] x
    constants: int64[8] p = {0, $c, 1, 1, 0, 0, 1, 1}
    nodes: y = Pad<mode = "reflect">(x, p)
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
  - rule: slice.steps
    inside: {axis: 2}
    outside: {axis: 1}
    inputs: float[1,4,8,8] x
    constants: int64[1] start = 0, int64[1] end = 4, int64[1] axis = $axis, int64[1] step = 2
    nodes: y = Slice(x, start, end, axis, step)

  - rule: conversion.neighbours
    also: op.unsupported
    inside: {op: Relu}
    outside: {op: Sin}
    inputs: float[1,4,8,8] x
    nodes: |
      h = $op(x)
      t = Transpose<perm = [0, 2, 3, 1]>(h)
      y = Relu(t)
  - rule: memory.dram
    inside: {c: 32}
    outside: {c: 33}
    inputs: float[1,$c,2048,2048] x
    nodes: y = Sigmoid(x)
