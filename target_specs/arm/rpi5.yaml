# BCM2712. NEON with the int8 dot product and float16; no i8mm and no bfloat16.
schema: 1
name: rpi5
description: Raspberry Pi 5 (4 x Cortex-A76) with ONNX Runtime
extends: onnxruntime-arm
