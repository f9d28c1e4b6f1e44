schema: 1
target: ethos-u55-128
tests:
  - rule: conv.stride
    inside: {s: 3}
    outside: {s: 4}
    inputs: float[1,4,8,8] x
    constants: float[4,1,1,1] w
    nodes: y = Conv<group = 4, strides = [1, $s]>(x, w)

  - rule: pool.stride
    inside: {op: AveragePool}
    outside: {op: MaxPool}
    inputs: float[1,4,8,8] x
    nodes: y = $op<kernel_shape = [2, 2], strides = [1, 4]>(x)

  - rule: pad.channels
    inside: {mode: constant, n: 0, c: 1, h: 1}
    outside: {mode: reflect, n: 0, c: 1, h: 1}
    inputs: float[1,4,8,8] x
    nodes: |
      p = Constant<value_ints = [$n, $c, $h, 1, 0, 0, 1, 1]>()
      y = Pad<mode = "$mode">(x, p)

  - rule: slice.steps
    inside: {axis: 2, step: 2}
    outside: {axis: 1, step: 2}
    inputs: float[1,4,8,8] x
    constants: int64[1] start = 0, int64[1] end = 4, int64[1] axis = $axis, int64[1] step = $step
    nodes: y = Slice(x, start, end, axis, step)
  - rule: slice.steps
    inside: {shape: "2,8,8"}
    outside: {shape: "2,4,8,8"}
    inputs: float[$shape] x
    constants: int64[1] start = 0, int64[1] end = 2, int64[1] axis = 0, int64[1] step = 2
    nodes: y = Slice(x, start, end, axis, step)

  - rule: stride.height
    inside: {size: "8,8", s: "3,1"}
    outside: {size: "8,8", s: "4,1"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.height
    inside: {size: "4,8", s: "4,1"}
    outside: {size: "5,8", s: "4,1"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.height
    target: ethos-u65-256
    inside: {s: 3}
    outside: {s: 4}
    inputs: float[1,4,8,8] x
    nodes: y = AveragePool<kernel_shape = [2, 2], strides = [$s, 1]>(x)
  - rule: stride.width
    inside: {size: "8,9", s: "1,3"}
    outside: {size: "8,9", s: "1,4"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.width
    inside: {size: "8,10", s: "1,4"}
    outside: {size: "8,9", s: "1,4"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.width
    inside: {size: "8,12", s: "1,9"}
    outside: {size: "8,13", s: "1,9"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.width
    inside: {size: "8,5", s: "1,5"}
    outside: {size: "8,6", s: "1,5"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)
  - rule: stride.single-row
    inside: {size: "1,9", s: "1,3"}
    outside: {size: "1,9", s: "1,4"}
    inputs: float[1,4,$size] x
    constants: float[4,4,1,1] w
    nodes: y = Conv<strides = [$s]>(x, w)

  - rule: pool.padded-stride
    inside: {s: 3}
    outside: {s: 4}
    inputs: float[1,4,8,8] x
    nodes: y = AveragePool<kernel_shape = [3, 3], strides = [1, $s], pads = [1, 1, 1, 1]>(x)

  - rule: dense.constant-weights
    inside: {w: fixed}
    outside: {w: x}
    inputs: float[4,4] x
    constants: float[4,4] fixed
    nodes: y = MatMul(x, $w)
  - rule: dense.constant-weights
    inside: {shape: "4,4"}
    outside: {shape: "1,4,4"}
    inputs: float[1,4,4] x
    constants: float[$shape] w
    nodes: y = MatMul(x, w)

  - rule: softmax.positions
    inside: {size: "255,257"}
    outside: {size: "256,256"}
    inputs: float[1,2,$size] x
    nodes: y = Softmax<axis = 1>(x)

  - rule: argmax.type
    inside: {type: uint8}
    outside: {type: int16}
    opset: 21
    inputs: $type[1,4] x
    constants: float[] s
    nodes: |
      a = DequantizeLinear(x, s)
      y = ArgMax<axis = 1>(a)
  - rule: argmax.axis
    inside: {axis: 1}
    outside: {axis: 2}
    inputs: float[1,4,8,8] x
    nodes: y = ArgMax<axis = $axis>(x)
  - rule: argmax.channels
    inside: {c: 127}
    outside: {c: 128}
    inputs: float[1,$c,2,2] x
    nodes: y = ArgMax<axis = 1>(x)

  - rule: lstm.plain
    inside: {way: forward, coupled: 0, more: ""}
    outside: {way: reverse, coupled: 0, more: ""}
    inputs: float[3,1,2] x
    constants: float[1,4,2] w, float[1,4,1] r, float[1,3] p
    nodes: y = LSTM<hidden_size = 1, direction = "$way", input_forget = $coupled>(x, w, r$more)
  - rule: lstm.plain
    inside: {way: forward, coupled: 0, more: ""}
    outside: {way: forward, coupled: 1, more: ""}
    inputs: float[3,1,2] x
    constants: float[1,4,2] w, float[1,4,1] r, float[1,3] p
    nodes: y = LSTM<hidden_size = 1, direction = "$way", input_forget = $coupled>(x, w, r$more)
  - rule: lstm.plain
    inside: {way: forward, coupled: 0, more: ""}
    outside: {way: forward, coupled: 0, more: ', "", "", "", "", p'}
    inputs: float[3,1,2] x
    constants: float[1,4,2] w, float[1,4,1] r, float[1,3] p
    nodes: y = LSTM<hidden_size = 1, direction = "$way", input_forget = $coupled>(x, w, r$more)

  - rule: resize.scale
    inside: {from: "2,2", to: "16,16", mode: nearest, at: asymmetric}
    outside: {from: "2,2", to: "32,32", mode: nearest, at: asymmetric}
    inputs: float[1,4,$from] x
    nodes: &resize_scale |
      k = Constant<value_ints = [1, 4, $to]>()
      y = Resize<mode = "$mode", coordinate_transformation_mode = "$at">(x, "", "", k)
  - rule: resize.scale
    inside: {from: "1,1", to: "3,3", mode: nearest, at: asymmetric}
    outside: {from: "2,2", to: "6,6", mode: nearest, at: asymmetric}
    inputs: float[1,4,$from] x
    nodes: *resize_scale
  - rule: resize.scale
    inside: {from: "2,2", to: "2,8", mode: nearest, at: asymmetric}
    outside: {from: "2,2", to: "4,8", mode: nearest, at: asymmetric}
    inputs: float[1,4,$from] x
    nodes: *resize_scale
  - rule: resize.scale
    inside: {from: "4,4", to: "7,7", mode: linear, at: align_corners}
    outside: {from: "4,4", to: "8,8", mode: linear, at: align_corners}
    inputs: float[1,4,$from] x
    nodes: *resize_scale
  - rule: resize.half-pixel
    inside: {from: "2,2", to: "4,4", mode: linear, at: half_pixel}
    outside: {from: "2,2", to: "8,8", mode: linear, at: half_pixel}
    inputs: float[1,4,$from] x
    nodes: *resize_scale

  - rule: transpose.order
    inside: {shape: "1,4,8,8", perm: "0,2,3,1"}
    outside: {shape: "1,4,8,8", perm: "0,2,1,3"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)
  - rule: transpose.order
    inside: {shape: "1,4,8,8", perm: "0,1,3,2"}
    outside: {shape: "1,4,8,8", perm: "0,2,1,3"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)
  - rule: transpose.order
    inside: {shape: "1,4,1,8", perm: "0,2,1,3"}
    outside: {shape: "1,4,2,8", perm: "0,2,1,3"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)
  - rule: transpose.order
    inside: {shape: "1,4,8,1", perm: "0,2,1,3"}
    outside: {shape: "1,4,8,2", perm: "0,2,1,3"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)
  - rule: transpose.order
    inside: {shape: "1,4,8", perm: "0,2,1"}
    outside: {shape: "2,4,8", perm: "0,2,1"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)
  - rule: transpose.order
    inside: {shape: "4,1,8", perm: "2,1,0"}
    outside: {shape: "4,2,8", perm: "2,1,0"}
    inputs: float[$shape] x
    nodes: y = Transpose<perm = [$perm]>(x)

  - rule: layout.reshape
    inside: {last: "MatMul(flat, w)"}
    outside: {last: Relu(flat)}
    inputs: float[1,4,8,8] x
    constants: float[256,2] w
    nodes: |
      flat = Flatten(x)
      y = $last
  - rule: layout.softmax
    inside: {axis: 1}
    outside: {axis: 3}
    inputs: float[1,4,8,8] x
    nodes: y = Softmax<axis = $axis>(x)
