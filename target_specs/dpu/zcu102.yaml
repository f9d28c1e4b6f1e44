# AMD's own build for this board, from model_zoo/README.md in Xilinx/Vitis-AI 2.5.
schema: 1
name: zcu102
description: AMD ZCU102, with three B4096 DPUs at 281 MHz
extends: DPUCZDX8G_ISA1_B4096
params:
  clock_mhz: {value: 281, source: model_zoo/README.md}
