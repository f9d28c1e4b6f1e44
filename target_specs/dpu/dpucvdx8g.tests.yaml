# Where this family differs from the B4096 of dpu.tests.yaml.
schema: 1
target: DPUCVDX8G_ISA3_C32B3
tests:
  - rule: conv.kernel-steps
    inside: {k: "8,8"}
    outside: {k: "5,13"}
    inputs: float[1,3,32,32] x
    constants: float[8,3,$k] w
    nodes: y = Conv(x, w)
  # A C16 with deep banks, so that the bank depth is not reached first.
  - rule: conv.kernel-steps
    target: "0x0603000b56010810"
    inside: {c: 2048}
    outside: {c: 2049}
    inputs: float[1,$c,16,16] x
    constants: float[1,$c,3,11] w
    nodes: y = Conv(x, w)
  - rule: conv.dilated-stride
    inside: {s: 1}
    outside: {s: 2}
    inputs: float[1,4,8,8] x
    constants: float[4,4,3,3] w
    nodes: y = Conv<dilations = [2, 2], strides = [$s, $s]>(x, w)
  - rule: conv.three-dimensional
    inside: {map: "8,8", k: "3,3"}
    outside: {map: "8,8,8", k: "3,7,7"}
    inputs: float[1,4,$map] x
    constants: float[4,4,$k] w
    nodes: y = Conv(x, w)
  - rule: conv.rank
    inside: {map: "4,4,4", k: "1,1,1"}
    outside: {map: "4,4,4,4", k: "1,1,1,1"}
    inputs: float[1,4,$map] x
    constants: float[4,4,$k] w
    nodes: y = ConvTranspose(x, w)
  - rule: eltwise.rank
    inside: {map: "2,2,2"}
    outside: {map: "2,2,2,2"}
    inputs: float[1,4,$map] x
    nodes: y = Add(x, x)
  - rule: batch-norm.rank
    inside: {map: "2,2,2"}
    outside: {map: "2,2,2,2"}
    inputs: float[1,4,$map] x
    constants: float[4] c
    nodes: y = BatchNormalization(x, c, c, c, c)
  - rule: mul.constant
    inside: {map: "2,2"}
    outside: {map: "2,2,2"}
    inputs: float[1,4,$map] x
    constants: float[] c
    nodes: y = Mul(x, c)

  # A step takes two rows of a weight bank on a C32, and four on a C64.
  - rule: conv.bank-depth
    inside: {c: 1024}
    outside: {c: 1025}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,8,8] w
    nodes: y = Conv(x, w)
  - rule: conv.bank-depth
    target: DPUCVDX8G_ISA3_C64B3
    inside: {c: 512}
    outside: {c: 513}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,8,8] w
    nodes: y = Conv(x, w)
  - rule: conv.bank-depth
    target: vck190
    inside: {c: 1024}
    outside: {c: 1025}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,8,8] w
    nodes: y = Conv(x, w)
  - rule: depthwise.bank-depth
    inside: {k: 128}
    outside: {k: 129}
    inputs: float[1,4,256,256] x
    constants: float[4,1,64,$k] w
    nodes: y = Conv<group = 4>(x, w)
  - rule: dense.depth
    inside: {k: 131072}
    outside: {k: 131073}
    inputs: float[1,$k] x
    constants: float[$k,1] w
    nodes: y = MatMul(x, w)
  - rule: pool.bank-depth
    inside: {map: "256,256"}
    outside: {map: "257,256"}
    also: [pool.window]
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)

  # Bits 15-12 give the depths: 2 has map banks of 4096, and 3 has weight banks of 4096.
  - rule: pool.bank-depth
    target: "0x0603000b56012831"
    inside: {map: "256,128"}
    outside: {map: "256,129"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: conv.bank-depth
    target: "0x0603000b56013831"
    inside: {c: 512}
    outside: {c: 513}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,8,8] w
    nodes: y = Conv(x, w)
  # Vitis AI 2.5 leaves out bit 30.
  - rule: max.engine
    target: "0x0603000b16011831"
    inside: {op: GlobalMaxPool}
    outside: {op: ArgMax<axis = 1>}
    inputs: float[1,4,8,8] x
    nodes: y = $op(x)
  # LeakyRelu is on the convolution engine, and with bit 29 on the ALU.
  - rule: op.unfused
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv(x, w)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    inputs: float[1,4,8,8] x
    constants: &activated-constants float[4,4,1,1] w, float[4,1,1,1] dw, float[4] c, float[] low =
      0, float[] high = 6
    nodes: &activated |
      a = $layer
      y = $activation
  - rule: op.unfused
    target: "0x0603000b76011831"
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Add(x, x)"}
    inputs: float[1,4,8,8] x
    constants: *activated-constants
    nodes: *activated
  # A dense convolution takes the quantizers' HardSigmoid with no rounding before it.
  - rule: numbers.float-input
    inside: {group: 1, depth: 4}
    outside: {group: 4, depth: 1}
    also: [numbers.float-output, op.unfused]
    inputs: int8[1,4,8,8] x
    constants: float[] s = 0.0078125, int8[] z = 0, int8[4,$depth,1,1] w, float[] three = 3,
      float[] low = 0, float[] six = 6, float[] sixth = 0.16668701171875
    nodes: |
      a = DequantizeLinear(x, s, z)
      k = DequantizeLinear(w, s)
      c = Conv<group = $group>(a, k)
      b = Add(c, three)
      g = Clip(b, low, six)
      m = Mul(g, sixth)
      y = QuantizeLinear(m, s, z)
