schema: 1
name: DPUCZDX8G_ISA1_B4096
extends: dpuczdx8g
fingerprint: 0x0101000056010407
params: {pixel_parallel: 8, channel_parallel: 16, alu_parallel: 4}
