schema: 1
target: inferentia2
tests:
  - rule: pow.int64
    inside: {type: int32}
    outside: {type: int64}
    inputs: $type[8] x
    constants: $type[] three = 3
    nodes: y = Pow(x, three)
  # A float takes any exponent, even one that is computed.
  - rule: op.unsupported
    inside: {last: "Pow(p, x)"}
    outside: {last: Elu(p)}
    also: [partition.opt-in]
    inputs: float[8] x
    constants: float[] half = -0.5, int64[] two = 2
    nodes: |
      r = Pow(x, half)
      p = Pow(r, two)
      y = $last

  - rule: numbers.float8
    inside: {type: float8e5m2}
    outside: {type: float8e5m2fnuz}
    opset: 19
    inputs: $type[8] x
    nodes: y = Cast<to = 1>(x)

  - rule: pool.dilation
    target: trainium1
    inside: {d: 1}
    outside: {d: 2}
    inputs: float[1,4,8,8] x
    nodes: y = MaxPool<kernel_shape = [2, 2], dilations = [1, $d]>(x)

  - rule: deconv.dilation
    inside: {s: 2, d: 1}
    outside: {s: 2, d: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,2] w
    nodes: y = ConvTranspose<strides = [$s, $s], dilations = [$d, $d]>(x, w)
  - rule: deconv.dilation
    inside: {s: 1, d: 2}
    outside: {s: 2, d: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,2,2] w
    nodes: y = ConvTranspose<strides = [$s, $s], dilations = [$d, $d]>(x, w)

  - rule: top-k.type
    inside: {type: float}
    outside: {type: int32}
    inputs: $type[1,8] x
    constants: int64[1] k
    nodes: y, i = TopK(x, k)
  - rule: top-k.type
    inside: {type: int16}
    outside: {type: int64}
    inputs: $type[1,8] x
    constants: int64[1] k
    nodes: y, i = TopK(x, k)

  - rule: scatter.reduction
    inside: {type: float, how: add}
    outside: {type: int32, how: add}
    inputs: $type[4] x, $type[1] v
    constants: int64[1,1] i
    nodes: y = ScatterND<reduction = "$how">(x, i, v)
  - rule: scatter.reduction
    inside: {type: int32, how: none}
    outside: {type: int32, how: add}
    inputs: $type[4] x, $type[1] v
    constants: int64[1,1] i
    nodes: y = ScatterND<reduction = "$how">(x, i, v)

  - rule: index.run-time
    inside: {i: fixed}
    outside: {i: given}
    inputs: float[4] x, float[1] v, int64[1,1] given
    constants: int64[1,1] fixed
    nodes: y = ScatterND(x, $i, v)

  - rule: precision.int64
    inside: {n: 2147483647}
    outside: {n: 2147483648}
    inputs: int64[4] x
    constants: int64[] c = $n
    nodes: y = Add(x, c)
  - rule: precision.int64
    inside: {n: -2147483648}
    outside: {n: -2147483649}
    inputs: int64[4] x
    constants: int64[] c = $n
    nodes: y = Add(x, c)

  - rule: dense.int64
    inside: {type: int32}
    outside: {type: int64}
    inputs: $type[1,4] x
    constants: $type[4,4] w
    nodes: y = MatMul(x, w)

  - rule: precision.integer-product
    inside: {type: float}
    outside: {type: int32}
    inputs: $type[1,4] x
    constants: $type[4,4] w
    nodes: y = MatMul(x, w)

  - rule: partition.opt-in
    also: op.unsupported
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      h = Relu(x)
      y = $op(h)
  - rule: partition.supported-share
    inside: {last: Relu}
    outside: {last: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      a = Relu(x)
      b = Elu(a)
      c = Elu(b)
      y = $last(c)
  - rule: partition.subgraph-size
    target: neuroncore-v2-strict
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      a = Elu(x)
      b = $op(a)
      c = Relu(b)
      d = Elu(c)
      e = Relu(d)
      f = Relu(e)
      y = Relu(f)
  - rule: partition.subgraph-count
    target: neuroncore-v2-strict
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      a = Relu(x)
      b = Relu(a)
      c = Elu(b)
      d = Relu(c)
      e = Relu(d)
      y = $op(e)

  # Layers that wait for sizes are no lack of support.
  - rule: partition.supported-share
    inside: {op: Relu}
    outside: {op: Elu}
    also: [op.unsupported, partition.opt-in]
    inputs: float[batch,8] x, float[1,8] prompt
    nodes: |
      shift = Tanh(prompt)
      a = $op(x)
      b = $op(a)
      c = $op(b)
      y = Add(c, shift)
