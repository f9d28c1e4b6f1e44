schema: 1
target: chip.yaml
tests:
  - rule: conv.kernel
    inside: {k: 3, c: 2}
    outside: {k: 4, c: 9}
    also: [any.width]
    opset: 13
    inputs: float[1,2,8,8] x
    constants: float[$c,2,$k,$k] w = 2
    nodes: z = Conv(x, w)
    outputs: z
  - rule: conv.kernel
    target: family.yaml
    inside: {k: 7}
    outside: {k: 8}
    inputs: float[1,2,8,8] x
    constants: float[2,2,$k,$k] w
    nodes: y = Conv(x, w)
