schema: 1
target: ethos-u85-128
tests:
  - rule: gather.axis
    inside: {axis: 0}
    outside: {axis: 1}
    inputs: float[4,4] x, int32[2] i
    nodes: y = Gather<axis = $axis>(x, i)

  - rule: scatter.indices
    inside: {i: rows, v: "1,4"}
    outside: {i: given, v: "1,4"}
    inputs: float[4,4] x, float[$v] v, int64[1,1] given
    constants: int64[1,1] rows, int64[1,2] cells
    nodes: y = ScatterND(x, $i, v)
  - rule: scatter.indices
    inside: {i: rows, v: "1,4"}
    outside: {i: cells, v: 1}
    inputs: float[4,4] x, float[$v] v, int64[1,1] given
    constants: int64[1,1] rows, int64[1,2] cells
    nodes: y = ScatterND(x, $i, v)
