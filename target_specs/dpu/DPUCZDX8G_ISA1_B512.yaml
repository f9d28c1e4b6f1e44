schema: 1
name: DPUCZDX8G_ISA1_B512
extends: dpuczdx8g
fingerprint: 0x0101000056010200
params: {pixel_parallel: 4, channel_parallel: 8, alu_parallel: 2}
