# Limits that move with the size or the fingerprint. dpu.tests.yaml has those of a B4096.
schema: 1
target: DPUCZDX8G_ISA1_B4096
tests:
  # Channels: 256 times the channel parallelism.
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B512
    inside: {in: 1, out: 2048}
    outside: {in: 1, out: 2049}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B800
    inside: {in: 1, out: 2560}
    outside: {in: 1, out: 2561}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B1024
    inside: {in: 1, out: 2048}
    outside: {in: 1, out: 2049}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B1152
    inside: {in: 1, out: 3072}
    outside: {in: 1, out: 3073}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B1600
    inside: {in: 1, out: 2560}
    outside: {in: 1, out: 2561}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B2304
    inside: {in: 1, out: 3072}
    outside: {in: 1, out: 3073}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: DPUCZDX8G_ISA1_B3136
    inside: {in: 1, out: 3584}
    outside: {in: 1, out: 3585}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: dense.outputs
    target: DPUCZDX8G_ISA1_B1024
    inside: {n: 2048}
    outside: {n: 2049}
    inputs: float[1,8] x
    constants: float[8,$n] w
    nodes: y = Gemm(x, w)

  # Weight banks are 2048 deep, and as wide as the channel parallelism.
  - rule: conv.bank-depth
    target: DPUCZDX8G_ISA1_B512
    inside: {c: 1024}
    outside: {c: 1025}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,4,4] w
    nodes: y = Conv(x, w)
  - rule: conv.bank-depth
    target: DPUCZDX8G_ISA1_B2304
    inside: {c: 1536}
    outside: {c: 1537}
    inputs: float[1,$c,8,8] x
    constants: float[1,$c,4,4] w
    nodes: y = Conv(x, w)
  - rule: dense.depth
    target: DPUCZDX8G_ISA1_B1024
    inside: {k: 16384}
    outside: {k: 16385}
    inputs: float[1,$k] x
    constants: float[$k,1] w
    nodes: y = MatMul(x, w)

  # There are as many feature-map banks as the pixel parallelism.
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B512
    inside: {map: "64,128"}
    outside: {map: "65,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B800
    inside: {map: "64,128"}
    outside: {map: "65,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B1024
    inside: {map: "128,128"}
    outside: {map: "129,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B1152
    inside: {map: "64,128"}
    outside: {map: "65,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B1600
    inside: {map: "128,128"}
    outside: {map: "129,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B2304
    inside: {map: "128,128"}
    outside: {map: "129,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  - rule: pool.bank-depth
    target: DPUCZDX8G_ISA1_B3136
    inside: {map: "128,128"}
    outside: {map: "129,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)

  # Fingerprints that no spec lists. Bits 3-0 give the size: 5 is a B2304, and 9 is 2 by 6.
  - rule: shape.channels
    target: "0x0101000016010405"
    inside: {in: 1, out: 3072}
    outside: {in: 1, out: 3073}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: "0x0101000056010109"
    inside: {in: 1, out: 1536}
    outside: {in: 1, out: 1537}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: pool.bank-depth
    target: "0x0101000056010109"
    inside: {map: "32,128"}
    outside: {map: "33,128"}
    inputs: float[1,4,$map] x
    nodes: y = GlobalAveragePool(x)
  # Bit 29 puts LeakyRelu on the ALU.
  - rule: op.unfused
    target: "0x0101000076010407"
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Add(x, x)"}
    inputs: float[1,4,8,8] x
    constants: &activated-constants float[4,4,1,1] w, float[4,1,1,1] dw, float[4] c, float[] low =
      0, float[] high = 6
    nodes: &activated |
      a = $layer
      y = $activation
  # Without bit 28, the convolution engine has none.
  - rule: op.unfused
    target: "0x0101000066010407"
    inside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv<group = 4>(x, dw)"}
    outside: {activation: LeakyRelu<alpha = 0.1015625>(a), layer: "Conv(x, w)"}
    inputs: float[1,4,8,8] x
    constants: *activated-constants
    nodes: *activated

  # Boards.
  - rule: shape.channels
    target: kv260
    inside: {in: 1, out: 4096}
    outside: {in: 1, out: 4097}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: zcu102
    inside: {in: 1, out: 4096}
    outside: {in: 1, out: 4097}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
  - rule: shape.channels
    target: zcu104
    inside: {in: 1, out: 4096}
    outside: {in: 1, out: 4097}
    inputs: float[1,$in,2,2] x
    constants: float[$out,$in,1,1] w
    nodes: y = Conv(x, w)
