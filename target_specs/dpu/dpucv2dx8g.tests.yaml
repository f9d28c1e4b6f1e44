# Where this family differs from the B4096 of dpu.tests.yaml.
schema: 1
target: DPUCV2DX8G_ISA1_C20B1
tests:
  - rule: conv.guide-stride
    inside: {s: 8}
    outside: {s: 9}
    inputs: float[1,3,32,32] x
    constants: float[8,3,3,3] w
    nodes: y = Conv<strides = [1, $s]>(x, w)
  - rule: conv.stride
    inside: {s: 16}
    outside: {s: 17}
    inputs: float[1,3,32,32] x
    constants: float[8,3,3,3] w
    nodes: y = Conv<strides = [1, $s]>(x, w)
  # The limit is 53, which no kernel of at most 16 by 16 has.
  - rule: conv.kernel-area
    inside: {k: "4,13"}
    outside: {k: "6,9"}
    inputs: float[1,3,32,32] x
    constants: float[8,3,$k] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    inside: {in: 8192, out: 1}
    outside: {in: 8193, out: 1}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    inside: {in: 1, out: 8192}
    outside: {in: 1, out: 8193}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  # 49 * 167 * 8 + 4 rows fit in 65528; one more step over the channels does not.
  - rule: conv.bank-depth
    inside: {c: 5344}
    outside: {c: 5345}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,7,7] w
    nodes: y = Conv(x, w)
  - rule: depthwise.bank-depth
    inside: {k: 128}
    outside: {k: 129}
    inputs: float[1,4,256,256] x
    constants: float[4,1,256,$k] w
    nodes: y = Conv<group = 4>(x, w)
  - rule: dense.depth
    inside: {k: 2096896}
    outside: {k: 2096897}
    inputs: float[1,$k] x
    constants: float[$k,1] w
    nodes: y = MatMul(x, w)
  - rule: pool.bank-depth
    inside: {map: "255,256"}
    outside: {map: "256,256"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  # The ALU offers every activation, also behind an Add.
  - rule: op.unfused
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: HardSwish(x)}
    inputs: float[1,4,8,8] x
    constants: &activated-constants float[4,4,1,1] w, float[4,1,1,1] dw, float[4] c, float[] low =
      0, float[] high = 6
    nodes: &activated |
      a = $layer
      y = $activation
  - rule: op.unfused
    inside: {activation: "Clip(a, low, high)", layer: "Add(x, x)"}
    outside: {activation: "Clip(a, low, high)", layer: HardSwish(x)}
    inputs: float[1,4,8,8] x
    constants: *activated-constants
    nodes: *activated
  # Without bit 30.
  - rule: max.engine
    target: "0x0901400004000144"
    inside: {op: GlobalMaxPool}
    outside: {op: ArgMax<axis = 1>}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  # One and two cores have 16 input lanes, and four have 32.
  - rule: shape.channels
    target: "0x0901400044000120"
    inside: {in: 4096}
    outside: {in: 4097}
    inputs: &deep float[1,$in,2,2] x
    constants: &deep-weights float[1,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: "0x0901400044000121"
    inside: {in: 4096}
    outside: {in: 4097}
    inputs: *deep
    constants: *deep-weights
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: "0x0901400044000142"
    inside: {in: 8192}
    outside: {in: 8193}
    inputs: *deep
    constants: *deep-weights
    nodes: y = Conv(x, w)
