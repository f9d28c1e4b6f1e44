schema: 1
name: DPUCZDX8G_ISA1_B1152
extends: dpuczdx8g
fingerprint: 0x0101000056010203
params: {pixel_parallel: 4, channel_parallel: 12, alu_parallel: 2}
