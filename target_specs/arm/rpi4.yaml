# BCM2711. NEON only: no int8 dot product and no float16 arithmetic.
schema: 1
name: rpi4
description: Raspberry Pi 4B (4 x Cortex-A72) with ONNX Runtime
extends: onnxruntime-arm
