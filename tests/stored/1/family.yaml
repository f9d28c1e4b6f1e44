schema: 1
name: family
abstract: true
device: NPU
fallback: host.yaml
fallback_shares: [clock_mhz]
refusal: fallback
quantizes_to: int8
scales: power_of_two
casts_to: float16
takes: ONNX
next_step: Compile the pieces.
params:
  clock_mhz: {value: 100, source: the data sheet, basis: documented}
  max_kernel: 7
  lanes: [4, 8]
define:
  is_wide: out_channels > lanes[1]
decode:
  bits: {family: [63, 56], size: [3, 0]}
  when: family == 9
  params: {max_kernel: size}
  name: chip{max_kernel}
ops:
  Conv, Add, Mul: alone
  QuantizeLinear, DequantizeLinear:
  Relu: fused
  HardSwish: {expands_to: [Mul, HardSigmoid], source: the compiler}
  Neg:
    runs: never
    rule: op.negative
    says: The NPU cannot negate
    hint: Multiply by -1.
    source: a trial
    basis: observed
unlisted:
  runs: never
  rule: op.other
  says: The NPU lacks it
  hint: Leave it to the CPU.
  source: the manual
  basis: assumed
patterns:
  conv_relu: {match: Conv -> Relu, source: the compiler, basis: observed}
  add_relu: Add -> Relu
rules:
  conv.kernel:
    ops: [Conv]
    when: group == 1
    check: kernel <= max_kernel
    says: The kernel is too large
    effect: refuse
    source: &manual the manual
    basis: documented
    hint: Stack smaller kernels.
  any.width: {except: [Add], check: not is_wide, effect: warn, anywhere: true, source: *manual}
  mul.square: {match: "Mul(x, x)", says: A square overflows, effect: warn, source: *manual}
  any.rank: {check: rank <= 4, source: *manual}
partition:
  segment.size:
    when: subgraphs > 1
    check: len(layers) >= 3
    says: The segment is short
    effect: warn
    source: *manual
    basis: assumed
    hint: Join it to another.
time:
  run: 1
  launch: 2
  transfer: bytes / 8
  layers:
    any: {overhead: 0}
    product: {ops: [Conv], when: macs > 0, compute: macs / clock_mhz, fill: 0.5, memory: 0.1, overhead: 3}
