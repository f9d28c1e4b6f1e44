schema: 1
name: DPUCZDX8G_ISA1_B3136
extends: dpuczdx8g
fingerprint: 0x0101000056010406
params: {pixel_parallel: 8, channel_parallel: 14, alu_parallel: 4}
