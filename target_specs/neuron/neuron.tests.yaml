schema: 1
target: inferentia2
tests:
  - rule: op.unsupported
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  - rule: op.unsupported
    inside: {last: "Attention(x, x, x)"}
    outside: {last: Elu(x)}
    opset: 23
    inputs: float[1,4,8,8] x
    nodes: y = $last

  - rule: numbers.quantizer
    inside: {last: Relu(x)}
    outside: {last: "QuantizeLinear(x, s)"}
    inputs: float[1,4,8,8] x
    constants: float[] s
    nodes: y = $last
  - rule: numbers.quantized
    inside: {w: plain}
    outside: {w: dequantized}
    inputs: float[1,4] x
    constants: float[4,4] plain, int8[4,4] q, float[] s
    nodes: &numbers_quantized |
      dequantized = DequantizeLinear(q, s)
      y = MatMul(x, $w)
  - rule: numbers.quantized
    target: inferentia1
    inside: {w: plain}
    outside: {w: dequantized}
    inputs: float[1,4] x
    constants: float[4,4] plain, int8[4,4] q, float[] s
    nodes: *numbers_quantized

  - rule: shape.static
    inside: {n: 1}
    outside: {n: N}
    inputs: float[$n,4] x
    nodes: y = Relu(x)

  - rule: conv.rank
    inside: {more: ""}
    outside: {more: ",1"}
    inputs: float[1,1,1,1,1$more] x
    constants: float[1,1,1,1,1$more] w
    nodes: y = Conv(x, w)

  - rule: deconv.rank
    inside: {size: "2,2"}
    outside: {size: 2}
    inputs: float[1,1,$size] x
    constants: float[1,1,$size] w
    nodes: y = ConvTranspose(x, w)
  - rule: deconv.rank
    inside: {size: "2,2"}
    outside: {size: "2,2,2"}
    inputs: float[1,1,$size] x
    constants: float[1,1,$size] w
    nodes: y = ConvTranspose(x, w)

  - rule: pool.rank
    inside: {op: AveragePool, k: "2,2", out: y}
    outside: {op: AveragePool, k: "2,2,2", out: y}
    inputs: float[1,1,$k] x
    outputs: $out
    nodes: $out = $op<kernel_shape = [$k]>(x)
  - rule: pool.rank
    inside: {op: MaxPool, k: "2,2", out: y}
    outside: {op: MaxPool, k: 2, out: y}
    inputs: float[1,1,$k] x
    outputs: $out
    nodes: $out = $op<kernel_shape = [$k]>(x)
  - rule: pool.rank
    inside: {op: MaxPool, k: "2,2,2", out: y}
    outside: {op: MaxPool, k: "2,2,2", out: "y, i"}
    inputs: float[1,1,$k] x
    outputs: $out
    nodes: $out = $op<kernel_shape = [$k]>(x)

  - rule: pad.mode
    inside: {mode: reflect, c: 0}
    outside: {mode: edge, c: 0}
    inputs: float[1,4,8,8] x
    nodes: &pad_mode |
      p = Constant<value_ints = [0, $c, 1, 1, 0, 0, 1, 1]>()
      y = Pad<mode = "$mode">(x, p)
  - rule: pad.mode
    inside: {mode: constant, c: 1}
    outside: {mode: reflect, c: 1}
    inputs: float[1,4,8,8] x
    nodes: *pad_mode

  - rule: resize.mode
    inside: {mode: linear}
    outside: {mode: cubic}
    inputs: float[1,4,8,8] x
    nodes: |
      k = Constant<value_floats = [1.0, 1.0, 2.0, 2.0]>()
      y = Resize<mode = "$mode">(x, "", k)
  - rule: resize.rank
    inside: {size: "4,4"}
    outside: {size: "4,4,4"}
    inputs: float[1,1,$size] x
    nodes: |
      k = Constant<value_ints = [1, 1, $size]>()
      y = Resize(x, "", "", k)

  - rule: depth-to-space.mode
    inside: {mode: CRD}
    outside: {mode: DCR}
    inputs: float[1,4,8,8] x
    nodes: y = DepthToSpace<blocksize = 2, mode = "$mode">(x)

  - rule: top-k.count
    also: shape.static
    inside: {k: fixed}
    outside: {k: given}
    inputs: float[1,8] x, int64[1] given
    constants: int64[1] fixed
    nodes: y, i = TopK(x, $k)

  - rule: memory.weights
    inside: {n: 65536}
    outside: {n: 65537}
    inputs: float[1,131072] x
    constants: float[131072,$n] w
    nodes: y = MatMul(x, w)
  - rule: memory.weights
    target: inferentia1
    inside: {n: 32768}
    outside: {n: 32769}
    inputs: float[1,131072] x
    constants: float[131072,$n] w
    nodes: |
      h = MatMul(x, w)
      y = Relu(h)
  - rule: memory.activations
    inside: {n: 65536}
    outside: {n: 65537}
    inputs: float[65536,$n] x
    nodes: y = Relu(x)
