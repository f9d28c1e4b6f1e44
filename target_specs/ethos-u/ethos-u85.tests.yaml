schema: 1
target: ethos-u85-128
tests:
  - rule: numbers.zero-point
    inside: {point: 0}
    outside: {point: 1}
    opset: 21
    inputs: int16[4] x
    constants: float[] s, int8[] z = 0, int16[] point = $point
    nodes: |
      a = DequantizeLinear(x, s, point)
      b = Relu(a)
      y = QuantizeLinear(b, s, z)
  - rule: select.type
    inside: {type: int8}
    outside: {type: uint8}
    imports: '"tflite" : 1'
    inputs: bool[4] c, $type[4] x
    nodes: y = tflite.SELECT_V2(c, x, x)
  - rule: gather.axis
    inside: {axis: 0}
    outside: {axis: 1}
    inputs: float[4,4] x
    constants: int64[2] i
    nodes: y = Gather<axis = $axis>(x, i)
  - rule: gather.lookup
    inside: {call: "tflite.GATHER(a, i)"}
    outside: {call: "tflite.EMBEDDING_LOOKUP(i, a)"}
    imports: '"tflite" : 1'
    inputs: int8[4,4] x
    constants: float[] s, int8[] z = 0, int32[2] i
    nodes: |
      a = DequantizeLinear(x, s)
      b = $call
      y = QuantizeLinear(b, s, z)
  - rule: gather.indices
    inside: {i: fixed}
    outside: {i: given}
    inputs: float[4,4] x, int32[2] given
    constants: int32[2] fixed
    nodes: y = Gather(x, $i)
  - rule: scatter.indices
    inside: {i: fixed}
    outside: {i: given}
    inputs: float[4,4] x, float[1,4] v, int64[1,1] given
    constants: int64[1,1] fixed
    nodes: y = ScatterND(x, $i, v)
  - rule: resize.scale
    inside: {to: "2,2048"}
    outside: {to: "2,2050"}
    inputs: float[1,4,2,2] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "nearest", coordinate_transformation_mode = "asymmetric">(x, "", "", k)
  - rule: resize.linear
    inside: {to: "4,32"}
    outside: {to: "4,6"}
    inputs: float[1,4,2,2] x
    constants: int64[4] k = {1, 4, $to}
    nodes: y = Resize<mode = "linear", coordinate_transformation_mode = "asymmetric">(x, "", "", k)
