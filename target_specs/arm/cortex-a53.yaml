# NEON only: no int8 dot product and no float16 arithmetic.
schema: 1
name: cortex-a53
description: Arm Cortex-A53, the host of a Zynq UltraScale+ DPU, with ONNX Runtime
extends: onnxruntime-arm
