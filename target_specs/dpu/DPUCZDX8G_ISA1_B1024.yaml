schema: 1
name: DPUCZDX8G_ISA1_B1024
extends: dpuczdx8g
fingerprint: 0x0101000056010402
params: {pixel_parallel: 8, channel_parallel: 8, alu_parallel: 4}
