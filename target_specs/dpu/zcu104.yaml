# AMD's own build for this board, from model_zoo/README.md in Xilinx/Vitis-AI 2.5.
schema: 1
name: zcu104
description: AMD ZCU104, with two B4096 DPUs at 300 MHz
extends: DPUCZDX8G_ISA1_B4096
params:
  clock_mhz: {value: 300, source: model_zoo/README.md}
