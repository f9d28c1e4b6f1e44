schema: 1
targets: [chip.yaml, strict.yaml]
models: "*.onnxtxt"
dims: {batch: 1}
max_subgraphs: 1
