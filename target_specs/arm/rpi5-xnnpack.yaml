schema: 1
name: rpi5-xnnpack
description: Raspberry Pi 5 with ONNX Runtime's XNNPACK provider
extends: [xnnpack, bcm2712]
fallback: rpi5
