schema: 1
name: DPUCVDX8G_ISA3_C32B3
extends: dpucvdx8g
fingerprint: 0x0603000b56011831
params: {output_parallel: 32, engines: 3}
