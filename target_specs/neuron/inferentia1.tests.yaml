# Most models here have a second layer, since one alone is left on the CPU.
schema: 1
tests:
  - rule: gather.embedding
    inside: {table: x}
    outside: {table: fixed}
    inputs: float[8,4] x, int32[2] ids
    constants: float[8,4] fixed
    nodes: |
      a = Gather($table, ids)
      b = Relu(a)
      y = Relu(b)

  - rule: numbers.wide-input
    inside: {type: int32}
    outside: {type: int64}
    inputs: $type[4] x
    nodes: &numbers_wide_input |
      a = Cast<to = 1>(x)
      b = Relu(a)
      y = Relu(b)
  - rule: numbers.wide-input
    inside: {type: float}
    outside: {type: double}
    inputs: $type[4] x
    nodes: *numbers_wide_input
  - rule: numbers.wide-output
    inside: {to: 6}
    outside: {to: 7}
    inputs: float[1,4,8,8] x
    nodes: &numbers_wide_output |
      a = Relu(x)
      b = Relu(a)
      y = Cast<to = $to>(b)
  - rule: numbers.wide-output
    inside: {to: 1}
    outside: {to: 11}
    inputs: float[1,4,8,8] x
    nodes: *numbers_wide_output

  - rule: write.in-place
    inside: {i: given}
    outside: {i: fixed}
    inputs: float[4] x, float[1] v, int64[1,1] given
    constants: int64[1,1] fixed
    nodes: y = ScatterND(x, $i, v)

  - rule: perf.slices
    inside: {second: Relu(h), last: Identity(c)}
    outside: {second: "Slice(h, two, four, axis)", last: Identity(c)}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, int64[1] zero = 0, int64[1] two = 2, int64[1] four = 4, int64[1] axis = 3
    nodes: &perf_slices |
      h = Conv(x, w)
      a = Slice(h, zero, two, axis)
      b = $second
      c = Concat<axis = 3>(b, a)
      y = $last
  - rule: perf.slices
    inside: {second: "Slice(h, two, four, axis)", last: "Conv(c, w)"}
    outside: {second: "Slice(h, two, four, axis)", last: Identity(c)}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, int64[1] zero = 0, int64[1] two = 2, int64[1] four = 4, int64[1] axis = 3
    nodes: *perf_slices
  - rule: perf.slices
    inside: {op: Max}
    outside: {op: Add}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w
    nodes: |
      h = Conv(x, w)
      a, b = Split<axis = 1>(h)
      y = $op(a, b)

  - rule: precision.narrowing
    inside: {type: float, n: 256}
    outside: {type: float, n: 257}
    inputs: $type[1,4,8,8] x
    constants: $type[4,4,1,1] w, $type[] pixels = $n
    nodes: &precision_narrowing |
      h = Conv(x, w)
      p = Sigmoid(h)
      y = Mul(p, pixels)
  - rule: precision.narrowing
    inside: {type: float, n: 10000}
    outside: {type: float, n: 9999}
    inputs: $type[1,4,8,8] x
    constants: $type[4,4,1,1] w, $type[] pixels = $n
    nodes: *precision_narrowing
  - rule: precision.narrowing
    inside: {last: "Conv(b, w)"}
    outside: {last: Relu(b)}
    inputs: float[1,4,8,8] x
    constants: float[4,4,1,1] w, float[] pixels = 640
    nodes: |
      h = Conv(x, w)
      p = Sigmoid(h)
      b = Mul(p, pixels)
      y = $last
  - rule: precision.indices
    inside: {type: int32}
    outside: {type: float}
    inputs: $type[1,8] x
    nodes: |
      i = ArgMax<axis = 1>(x)
      y = Cast<to = 6>(i)

  - rule: perf.large-input
    inside: {w: 1023}
    outside: {w: 1024}
    inputs: float[1,3,1024,$w] x
    nodes: |
      h = Relu(x)
      y = Relu(h)
  - rule: perf.conv-3d
    inside: {c: 64}
    outside: {c: 63}
    inputs: float[1,$c,2,2,2] x
    constants: float[1,$c,1,1,1] w
    nodes: |
      h = Conv(x, w)
      y = Relu(h)
  - rule: perf.grouped-conv
    inside: {c: 255, groups: 3, each: 85}
    outside: {c: 256, groups: 2, each: 128}
    inputs: float[1,$c,2,2] x
    constants: float[$groups,$each,1,1] w
    nodes: |
      h = Conv<group = $groups>(x, w)
      y = Relu(h)

  - rule: segment.size
    inside: {op: Relu}
    outside: {op: Elu}
    inputs: float[1,4,8,8] x
    nodes: |
      a = Relu(x)
      b = $op(a)
      y = Elu(b)
  - rule: segment.size
    inside: {only: "Attention(x, x, x)"}
    outside: {only: Relu(x)}
    opset: 23
    inputs: float[1,4,8,8] x
    nodes: y = $only
  - rule: segment.largest-only
    inside: {op: Elu}
    outside: {op: Relu}
    inputs: float[1,4,8,8] x
    nodes: |
      a = Relu(x)
      b = Relu(a)
      c = Elu(b)
      d = $op(c)
      e = Relu(d)
      f = Relu(e)
      g = Relu(f)
      h = Relu(g)
      i = Relu(h)
      y = Relu(i)

  - rule: weights.separate
    inside: {n: 19000}
    outside: {n: 19001}
    inputs: float[1,25000] x
    constants: float[25000,$n] w
    nodes: |
      h = MatMul(x, w)
      y = Relu(h)
