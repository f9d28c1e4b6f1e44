schema: 1
name: rpi4-xnnpack
description: Raspberry Pi 4B with ONNX Runtime's XNNPACK provider
extends: xnnpack
fallback: rpi4
