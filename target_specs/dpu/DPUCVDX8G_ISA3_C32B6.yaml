schema: 1
name: DPUCVDX8G_ISA3_C32B6
extends: dpucvdx8g
fingerprint: 0x0603000b56011861
params: {output_parallel: 32, engines: 6}
