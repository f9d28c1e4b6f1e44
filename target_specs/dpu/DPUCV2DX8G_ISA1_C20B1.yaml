schema: 1
name: DPUCV2DX8G_ISA1_C20B1
extends: dpucv2dx8g
fingerprint: 0x0901400044000144
params: {engines: 1}
