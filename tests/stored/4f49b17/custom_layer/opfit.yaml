schema: 1
targets: chip.yaml
models: custom.onnxtxt
