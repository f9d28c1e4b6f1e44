schema: 1
name: DPUCZDX8G_ISA1_B2304
extends: dpuczdx8g
fingerprint: 0x0101000056010405
params: {pixel_parallel: 8, channel_parallel: 12, alu_parallel: 4}
