schema: 1
baseline: baseline.json
targets: [chip.yaml]
placement: vendor
dims: {n: 1, side: 4}
max_subgraphs: 1
min_mac_coverage: 95%
max_boundary_bytes: 1 KiB
max_estimated_ms: 5 ms
on_target: {ops: [Conv], nodes: ["/body/*"]}
rules:
  op.negative: error
  segment.size:
    - {level: warning, reason: It is known}
    - {level: waived, reason: The body is all there is, nodes: ["/body/*"]}
models:
  - "*.onnxtxt"
  - path: [net.onnxtxt]
    targets: chip.yaml
    shapes: [{x: 1x2x4x4}, [2, 2, 4, 4]]
    max_subgraphs: none
    max_estimated_ms: 20
