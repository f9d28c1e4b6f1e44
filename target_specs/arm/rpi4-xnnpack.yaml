schema: 1
name: rpi4-xnnpack
description: Raspberry Pi 4B with ONNX Runtime's XNNPACK provider
extends: [xnnpack, bcm2711]
fallback: rpi4
time: {checked: two MobileNets come within a factor of 2 of XNNPACK's own timings}
