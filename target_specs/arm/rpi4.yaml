schema: 1
name: rpi4
description: Raspberry Pi 4B (4 x Cortex-A72) with ONNX Runtime
extends: [onnxruntime-arm, bcm2711]
time: {checked: common networks come within a factor of 2 of other runtimes' timings}
