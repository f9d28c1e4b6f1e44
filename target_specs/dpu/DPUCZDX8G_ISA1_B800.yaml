schema: 1
name: DPUCZDX8G_ISA1_B800
extends: dpuczdx8g
fingerprint: 0x0101000056010201
params: {pixel_parallel: 4, channel_parallel: 10, alu_parallel: 2}
