schema: 1
name: DPUCV2DX8G_ISA1_C20B14
extends: dpucv2dx8g
fingerprint: 0x0901400044000e44
params: {engines: 14}
