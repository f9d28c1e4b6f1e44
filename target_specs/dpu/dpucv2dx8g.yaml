# Parameters are from target_factory in Xilinx/Vitis-AI 3.5.
schema: 1
name: dpucv2dx8g
description: AMD Vitis AI DPU for Versal AI Edge
extends: dpu
abstract: true
fallback: versal-host
follows: Vitis AI 3.5
evidence:
  says: one published result agrees, node by node

params:
  clock_mhz: {value: 1250, source: that of the VEK280's AI Engines, basis: assumed}
  bandwidth_gb_per_s: {value: 25, source: about one DDR4-3200 channel, basis: assumed}
  pixel_parallel: 4
  channel_parallel: 32
  output_parallel: 32
  alu_parallel: 2
  engines: 1                  # images that run side by side
  map_banks: 1
  map_bank_depth: 65528
  weight_bank_depth: 32768
  conv_bank_depth: 65528      # UG1414 states its limit on weights against this depth
  weight_rows_per_step: ceil(channel_parallel / 4)
  weight_rows_reserved: 4
  max_conv_stride: 16
  conv_hard_activations: true
  alu_leaky_relu: true
  alu_hard_activations: true
  eltwise_all_activations: true

patterns:
  # Add and Mul run on the ALU here, so they are taken to offer its activations.
  eltwise: {basis: assumed}

rules:
  conv.stride: {source: target_factory}
  conv.guide-stride:
    ops: [Conv]
    when: dense and kernel != input.spatial
    check: stride <= 8
    effect: warn
    says: The guide gives a smaller largest stride than the compiler's own description of this DPU
    source: UG1414
    hint: If the compiler refuses it, spread the stride over two layers.
  conv.kernel-area:
    ops: [Conv]
    when: dense
    check: prod(kernel) <= floor(13760 / 256)
    says: The kernel's area is limited
    source: UG1414
    hint: Use a stack of smaller kernels.

decode:
  bits: {family: [63, 56], isa: [55, 48], max_bit: 30, batch_engines: [15, 8], alu_cores: [7, 4],
         augmentation_bit: 26, conv_cores_log2: [3, 0]}
  when: family == 9 and isa == 1 and conv_cores_log2 <= 4
  params:
    pixel_parallel: "[1, 1, 1, 2, 4][conv_cores_log2]"
    channel_parallel: "[16, 16, 32, 32, 32][conv_cores_log2]"
    output_parallel: "[16, 32, 32, 32, 32][conv_cores_log2]"
    alu_parallel: max(floor(alu_cores / 2), 1)
    engines: batch_engines
    channel_max: max_bit == 1
    channel_augmentation: augmentation_bit == 1
  name: DPUCV2DX8G_ISA1_C{2 ^ conv_cores_log2 + alu_cores}B{engines}
