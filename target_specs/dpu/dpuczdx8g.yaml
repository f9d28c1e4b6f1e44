# Parameters are from target_factory in Xilinx/Vitis-AI 3.5.
schema: 1
name: dpuczdx8g
description: AMD Vitis AI DPU for Zynq UltraScale+ and Kria
extends: dpu
abstract: true
fallback: cortex-a53
follows: Vitis AI 3.5
evidence:
  says: eight published results agree, node by node

params:
  pixel_parallel: 8
  channel_parallel: 16
  alu_parallel: 4
  map_banks: pixel_parallel
  map_bank_depth: 2048
  weight_bank_depth: 2048

decode:
  bits: {family: [63, 56], isa: [55, 48], max_bit: 30, alu_leaky_bit: 29, conv_leaky_bit: 28,
         augmentation_bit: 26, alu: [11, 8], size: [3, 0]}
  when: family == 1 and isa == 1 and size <= 11
  params:
    pixel_parallel: "[4, 4, 8, 4, 8, 8, 8, 8, 4, 2, 2, 2][size]"
    channel_parallel: "[8, 10, 8, 12, 10, 12, 14, 16, 4, 6, 8, 4][size]"
    alu_parallel: alu
    channel_max: max_bit == 1
    channel_augmentation: augmentation_bit == 1
    alu_leaky_relu: alu_leaky_bit == 1
    conv_leaky_relu: conv_leaky_bit == 1
  name: DPUCZDX8G_ISA1_B{2 * pixel_parallel * channel_parallel * channel_parallel}
