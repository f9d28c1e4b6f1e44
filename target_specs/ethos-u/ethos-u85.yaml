# Sources are as in ethos-u.yaml.
schema: 1
name: ethos-u85
description: Arm Ethos-U85 NPU, compiled by Vela
extends: ethos-u
abstract: true

ops:
  Log, Where, Gather: {source: Vela's SUPPORTED_OPS.md}
  ScatterND:
    source: Vela's SUPPORTED_OPS.md, whose scatter writes into zeros and takes no index twice
    basis: assumed
  Attention:
    expands_to: [MatMul, Mul, Add, Softmax, Transpose]
    source: TFLite has no such operator, so converters spell it out
    basis: assumed
  LSTM:
    runs: never
    source: Vela's SUPPORTED_OPS.md
    hint: Unroll it into dense layers and activations.

rules:
  gather.axis:
    ops: [Gather]
    check: axis == 0
    says: A Gather's axis must equal its batch dimensions, of which ONNX's has none
    source: Vela's SUPPORTED_OPS.md
    hint: Use a Slice for a fixed position, or transpose the axis to the front.
  scatter.indices:
    ops: [ScatterND]
    check: inputs[1].constant and inputs[1].shape[-1] == 1
    says: A scatter takes constant indices into the first axis
    source: Vela's SUPPORTED_OPS.md
    hint: Compute the parts on their own, and join them with a Concat.
