schema: 1
name: DPUCVDX8G_ISA3_C64B1
extends: dpucvdx8g
fingerprint: 0x0603000b56011812
params: {output_parallel: 64, engines: 1}
