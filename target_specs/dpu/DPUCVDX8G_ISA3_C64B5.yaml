schema: 1
name: DPUCVDX8G_ISA3_C64B5
extends: dpucvdx8g
fingerprint: 0x0603000b56011852
params: {output_parallel: 64, engines: 5}
