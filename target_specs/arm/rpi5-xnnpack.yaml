schema: 1
name: rpi5-xnnpack
description: Raspberry Pi 5 with ONNX Runtime's XNNPACK provider
extends: xnnpack
fallback: rpi5
