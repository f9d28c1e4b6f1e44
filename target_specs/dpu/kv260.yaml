# AMD's own build for this board, from model_zoo/README.md in Xilinx/Vitis-AI 2.5.
schema: 1
name: kv260
description: AMD Kria KV260, with one B4096 DPU at 300 MHz
extends: DPUCZDX8G_ISA1_B4096
