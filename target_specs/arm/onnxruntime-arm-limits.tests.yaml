schema: 1
target: rpi5
tests:
  - rule: conv.same-dilated
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    constants: float[2,2,3,3] v1
    nodes: y = Conv<auto_pad = "SAME_UPPER", dilations = [1, $v]>(map, v1)
  - rule: conv.two-paddings
    inside: {v: NOTSET}
    outside: {v: VALID}
    inputs: float[1,2,5,5] map
    constants: float[2,2,3,3] v1
    nodes: y = Conv<auto_pad = "$v", pads = [0, 0, 0, 0]>(map, v1)
  - rule: conv.uneven-groups
    inside: {v: 2}
    outside: {v: 3}
    inputs: float[1,2,5,5] map
    constants: float[$v,1,3,3] v1
    nodes: y = Conv<group = 2>(map, v1)
  - rule: pool.padding
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    nodes: y = MaxPool<kernel_shape = [2, 2], pads = [0, 0, 0, $v]>(map)
  - rule: pool.folded-padding
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    constants: int64[8] v1 = {0, 0, $v, 0, 0, 0, 0, 0}
    nodes: p = Pad(map, v1) y = MaxPool<kernel_shape = [2, 2]>(p)
  - rule: pool.axes
    inside: {v: '1,2,2,2,2'}
    outside: {v: '1,2,2,2,2,2'}
    inputs: float[$v] v0
    nodes: y = GlobalMaxPool(v0)
  - rule: pool.axes
    inside: {v: '1,2,2'}
    outside: {v: '2,2'}
    inputs: float[$v] v0
    nodes: y = GlobalAveragePool(v0)
  - rule: roi.sampling
    inside: {v: 0}
    outside: {v: -1}
    inputs: float[1,2,5,5] map, float[1,4] v1
    constants: int64[1] v2 = 0
    nodes: y = RoiAlign<sampling_ratio = $v>(map, v1, v2)
  - rule: lrn.size
    inside: {v: 3}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    nodes: y = LRN<size = $v>(map)
  - rule: lrn.factors
    inside: {v: 0.1}
    outside: {v: 0.0}
    inputs: float[1,2,5,5] map
    nodes: y = LRN<size = 3, alpha = $v>(map)
  - rule: lrn.rank
    inside: {v: '1,4,3,1'}
    outside: {v: '1,4,3'}
    inputs: float[$v] v0
    nodes: y = LRN<size = 3>(v0)
  - rule: norm.order
    inside: {v: 2}
    outside: {v: 3}
    inputs: float[2,4] x
    nodes: y = LpNormalization<p = $v>(x)
  - rule: norm.channels
    inside: {v: '1,2,1'}
    outside: {v: '1,2'}
    inputs: float[$v] v0
    constants: float[2] v1, float[2] v2
    nodes: y = InstanceNormalization(v0, v1, v2)
  - rule: norm.groups
    inside: {v: 2}
    outside: {v: 3}
    opset: 21
    inputs: float[1,4,3] v0
    constants: float[4] v1, float[4] v2
    nodes: y = GroupNormalization<num_groups = $v>(v0, v1, v2)
  - rule: resize.linear-axes
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    constants: float[4] v1 = {1, $v, 2, 2}
    nodes: y = Resize<mode = "linear">(map, , v1)
  - rule: resize.cubic-axes
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[1,2,5,5] map
    constants: float[4] v1 = {1, $v, 2, 2}
    nodes: y = Resize<mode = "cubic">(map, , v1)
  - rule: resize.cubic-type
    inside: {v: float}
    outside: {v: uint8}
    inputs: $v[1,2,4,4] v0
    constants: float[4] v1 = {1, 1, 2, 2}
    nodes: y = Resize<mode = "cubic">(v0, , v1)
  - rule: resize.antialias
    inside: {v: cubic}
    outside: {v: nearest}
    opset: 18
    inputs: float[1,2,5,5] map
    constants: float[4] v1 = {1, 1, 2, 2}
    nodes: y = Resize<mode = "$v", antialias = 1>(map, , v1)
  - rule: resize.exclude-outside
    inside: {v: cubic}
    outside: {v: nearest}
    inputs: float[1,2,5,5] map
    constants: float[4] v1 = {1, 1, 2, 2}
    nodes: y = Resize<mode = "$v", exclude_outside = 1>(map, , v1)
  - rule: resize.upsample
    inside: {v: 1}
    outside: {v: 0.5}
    opset: 9
    inputs: float[1,2,5,5] map
    constants: float[4] v1 = {1, 1, $v, 1}
    nodes: y = Upsample(map, v1)
  - rule: grid.axes
    inside: {v: linear}
    outside: {v: cubic}
    opset: 20
    inputs: float[1,1,2,2,2] v0, float[1,2,2,2,3] v1
    nodes: y = GridSample<mode = "$v">(v0, v1)
  - rule: blocks.uneven
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[1,1,4,$v] v0
    nodes: y = SpaceToDepth<blocksize = 2>(v0)
  - rule: recurrent.layout
    inside: {v: 0}
    outside: {v: 1}
    inputs: float[1,1,1] v0
    constants: float[1,1,1] v1, float[1,1,1] v2
    nodes: y = RNN<hidden_size = 1, layout = $v>(v0, v1, v2)
  - rule: recurrent.hidden-size
    inside: {v: 'hidden_size = 1'}
    outside: {v: 'layout = 0'}
    inputs: float[1,1,1] v0
    constants: float[1,4,1] v1, float[1,4,1] v2
    nodes: y = LSTM<$v>(v0, v1, v2)
  - rule: recurrent.clip
    inside: {v: 1.0}
    outside: {v: 0.0}
    inputs: float[1,1,1] v0
    constants: float[1,3,1] v1, float[1,3,1] v2
    nodes: y = GRU<hidden_size = 1, clip = $v>(v0, v1, v2)
  - rule: recurrent.activations
    inside: {v: Elu}
    outside: {v: Gelu}
    inputs: float[1,1,1] v0
    constants: float[1,3,1] v1, float[1,3,1] v2
    nodes: y = GRU<hidden_size = 1, activations = ["$v", "Tanh"]>(v0, v1, v2)
  - rule: type.unimplemented
    inside: {v: float}
    outside: {v: double}
    inputs: $v[1,1,1] v0, $v[1,4,1] v1, $v[1,4,1] v2
    nodes: y = LSTM<hidden_size = 1>(v0, v1, v2)
  - rule: dft.real-inverse
    inside: {v: 0}
    outside: {v: 1}
    inputs: float[1,3,2] x
    nodes: y = DFT<inverse = 1, onesided = $v>(x)
  - rule: mod.floats
    inside: {v: 1}
    outside: {v: 0}
    inputs: float[2,4] x
    nodes: y = Mod<fmod = $v>(x, x)
  - rule: scatter.reduction
    inside: {v: uint8}
    outside: {v: bool}
    opset: 18
    inputs: $v[2,4] v0, $v[1,4] v2
    constants: int64[1,1] v1 = 0
    nodes: y = ScatterND<reduction = "max">(v0, v1, v2)
  - rule: attribute.mode
    inside: {v: linear}
    outside: {v: bilinear}
    opset: 20
    inputs: float[1,2,5,5] map, float[1,3,3,2] v1
    nodes: y = GridSample<mode = "$v">(map, v1)
  - rule: attribute.choice
    inside: {v: tanh}
    outside: {v: fast}
    opset: 20
    inputs: float[2,4] x
    nodes: y = Gelu<approximate = "$v">(x)
  - rule: axis.range
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[2,4] x
    nodes: y = LpNormalization<axis = $v>(x)
  - rule: transpose.axes
    inside: {v: '1, 0'}
    outside: {v: 0}
    inputs: float[2,4] x
    nodes: y = Transpose<perm = [$v]>(x)
  - rule: reverse.axes
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[2,2,2] v0, int64[2] v1
    nodes: y = ReverseSequence<batch_axis = 0, time_axis = $v>(v0, v1)
  - rule: index.range
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[2,4] x
    constants: int64[1] v1 = $v
    nodes: y = Gather(x, v1)
  - rule: index.range
    inside: {v: -2}
    outside: {v: -3}
    inputs: float[2,4] x
    constants: int64[1] v1 = $v
    nodes: y = Gather(x, v1)
  - rule: split.empty
    inside: {v: 5}
    outside: {v: 4}
    opset: 18
    inputs: float[$v] v0
    outputs: y, y2, y3
    nodes: y, y2, y3 = Split<num_outputs = 3>(v0)
  - rule: operand.broadcast
    inside: {v: 3}
    outside: {v: 2}
    inputs: float[2,4] x
    constants: float[4,3] v1, float[$v] v2
    nodes: y = Gemm(x, v1, v2)
  - rule: clip.scalar-bounds
    inside: {v: 1}
    outside: {v: 4}
    inputs: float[2,4] x
    constants: float[$v] v1 = 0
    nodes: y = Clip(x, v1)
  - rule: operand.value
    inside: {v: 1}
    outside: {v: 0}
    inputs: float v1
    constants: float[] v0 = 0, float[] v2 = $v
    nodes: y = Range(v0, v1, v2)
  - rule: attention.heads
    inside: {v: 4}
    outside: {v: 3}
    opset: 23
    inputs: float[1,$v,3,4] v0, float[1,2,3,4] v1, float[1,2,3,4] v2
    nodes: y = Attention(v0, v1, v2)
  - rule: ml.settings
    inside: {v: L2}
    outside: {v: L3}
    imports: '"ai.onnx.ml" : 1'
    inputs: float[2,4] x
    nodes: y = ai.onnx.ml.Normalizer<norm = "$v">(x)
  - rule: fused.activation
    inside: {v: Tanh}
    outside: {v: Elu}
    inputs: float[1,2,5,5] map
    constants: float[2,2,3,3] v1
    nodes: y = com.microsoft.FusedConv<activation = "$v">(map, v1)
  - rule: blocks.format
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[2,32] v0
    constants: uint8[2,1,16] v1, float[2] v2
    nodes: y = com.microsoft.MatMulNBits<K = 32, N = 2, bits = $v, block_size = 32>(v0, v1, v2)
  - rule: attention.bias
    inside: {v: 'w, b'}
    outside: {v: w}
    inputs: float[1,3,4] x
    constants: float[4,12] w, float[12] b
    nodes: y = com.microsoft.Attention<num_heads = 2>(x, $v)
  - rule: attention.query
    inside: {v: 2}
    outside: {v: 3}
    inputs: float[1,3,4] v0, float[1,3,4] v1, float[1,3,4] v2
    nodes: y = com.microsoft.MultiHeadAttention<num_heads = $v>(v0, v1, v2)
  - rule: attention.head-size
    inside: {v: 32}
    outside: {v: 16}
    inputs: float[1,3,$v] v0
    constants: int32[1] v1 = 2, int32[] v2 = 3
    outputs: y, y2, y3
    nodes: y, y2, y3 = com.microsoft.GroupQueryAttention<num_heads = 2, kv_num_heads = 1>(v0, , , , , v1, v2)
  - rule: norm.skip-rank
    inside: {v: '1,3,4'}
    outside: {v: '1,1,3,4'}
    inputs: float[$v] v0, float[$v] v1
    constants: float[4] v2
    nodes: y = com.microsoft.SkipLayerNormalization(v0, v1, v2)
  - rule: distance.metric
    inside: {v: euclidean}
    outside: {v: cosine}
    inputs: float[2,4] x
    nodes: y = com.microsoft.CDist<metric = "$v">(x, x)
  - rule: int8.scale-count
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[2,4] x
    constants: float[$v] v1, int8[$v] v2 = 0
    nodes: y = QuantizeLinear(x, v1, v2)
  - rule: int8.input-format
    inside: {v: 1}
    outside: {v: 2}
    inputs: uint8[2,4] v2
    constants: float[] s = 0.1, uint8[] u = 0, float[$v] v3, uint8[$v] v4 = 0, uint8[4,3] v5
    nodes: y = QLinearMatMul(v2, v3, v4, v5, s, u, s, u)
  - rule: int8.integer-zero-points
    inside: {v: 1}
    outside: {v: 2}
    inputs: uint8[1,2,2,2] v1
    constants: uint8[] u = 0, uint8[2,2,1,1] v2, uint8[$v] v3 = 0
    nodes: y = ConvInteger(v1, v2, u, v3)
  - rule: int8.product-signs
    inside: {x: int8, w: int8}
    outside: {x: int8, w: uint8}
    inputs: $x[1,4,8,8] q
    constants: float[] s = 0.1, $x[] z = 0, $w[4,4,1,1] wq, $w[] wz = 0
    nodes: y = QLinearConv(q, s, z, wq, s, wz, s, z)
  - rule: int8.conv-zero-points
    inside: {second: 3}
    outside: {second: 4}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 0, uint8[2,4,1,1] w, float[2] ws
    nodes: wz = Constant<value = uint8[2] {3, $second}>() y = QLinearConv(q, s, z, w, ws, wz, s, z)
  - rule: int8.reduce-mean
    inside: {op: QLinearGlobalAveragePool}
    outside: {op: "QLinearReduceMean<axes = [2, 3], keepdims = 1>"}
    inputs: uint8[1,4,8,8] q
    constants: float[] s = 0.1, uint8[] z = 0
    nodes: y = com.microsoft.$op(q, s, z, s, z)
  - rule: int8.average-scale
    inside: {from: 1023, to: 1}
    outside: {from: 1024, to: 1}
    inputs: uint8[1,4,2,2] q
    constants: &scales float[] s = $from, float[] t = $to, uint8[] z = 0
    nodes: &average y = com.microsoft.QLinearGlobalAveragePool(q, s, z, t, z)
  - rule: int8.average-scale
    inside: {from: 1, to: 1073741824}
    outside: {from: 0.999, to: 1073741824}
    inputs: uint8[1,4,2,2] q
    constants: *scales
    nodes: *average
  - rule: int8.activation-scales
    inside: {n: 1}
    outside: {n: 2}
    inputs: uint8[1,2,4,4] q
    constants: float[] s = 0.1, uint8[] z = 0, float[$n] t = 0.1, uint8[$n] u = 0
    nodes: a = DequantizeLinear(q, t, u) r = Sigmoid(a) y = QuantizeLinear(r, s, z)
  - rule: int8.weight-scales
    inside: {axis: 1, n: 3}
    outside: {axis: 0, n: 4}
    inputs: uint8[2,4] q
    constants: float[] s = 0.1, uint8[] z = 0, int8[4,3] c, float[$n] t = 0.1, int8[$n] u = 0
    nodes: a = DequantizeLinear(q, s, z) w = DequantizeLinear<axis = $axis>(c, t, u) r = MatMul(a, w)
      y = QuantizeLinear(r, s, z)
  - rule: int8.pool-dilations
    inside: {v: strides}
    outside: {v: dilations}
    opset: 19
    inputs: int8[1,2,4,4] q
    constants: float[] s = 0.1, int8[] z = 0
    nodes: a = DequantizeLinear(q, s, z) r = AveragePool<kernel_shape = [2, 2], $v = [1, 1]>(a)
      y = QuantizeLinear(r, s, z)
  - rule: int8.dropped-quantizers
    inside: {opset: 12}
    outside: {opset: 11}
    opset: $opset
    inputs: uint8[1,2,4,4] q
    constants: float[] s = 0.1, uint8[] z = 0
    nodes: a = DequantizeLinear(q, s, z) r = ReduceMax(a) y = QuantizeLinear(r, s, z)
  - rule: fused.transpose
    inside: {v: '1, 0, 3, 2'}
    outside: {v: '0, 1, 3, 2'}
    inputs: double[2,2,2,2] a, double[2,2,2,2] b
    nodes: t = Transpose<perm = [$v]>(a) y = MatMul(t, b)
  - rule: fused.swish
    inside: {v: float}
    outside: {v: double}
    inputs: $v[4] x
    nodes: a = Neg(x) g = Sigmoid(a) y = Mul(a, g)
  - rule: fused.relu-clip
    inside: {v: float}
    outside: {v: int32}
    inputs: $v[4] x
    constants: $v[] low = 0, $v[] high = 6
    nodes: a = Relu(x) y = Clip(a, low, high)
  - rule: recurrent.state
    inside: {batch: 1}
    outside: {batch: 2}
    inputs: float[3,$batch,2] x
    constants: float[1,3,2] w, float[1,3,1] r, float[1,1,1] h
    nodes: y = GRU<hidden_size = 1>(x, w, r, , , h)
  - rule: recurrent.features
    inside: {n: 2}
    outside: {n: 3}
    inputs: float[3,1,$n] x
    constants: float[1,3,2] w, float[1,3,1] r
    nodes: y = GRU<hidden_size = 1>(x, w, r)
  - rule: int8.scalar-scales
    inside: {v: ''}
    outside: {v: '1'}
    inputs: uint8[1,2,4,4] q
    constants: float[] s = 0.1, uint8[] z = 0, float[$v] t = 0.1, uint8[$v] u = 0
    nodes: a = DequantizeLinear(q, s, z) b = DequantizeLinear(q, t, u) r = Add(a, b) y = QuantizeLinear(r, s, z)
  - rule: index.shape
    inside: {v: '3,4'}
    outside: {v: '3,5'}
    inputs: float[2,4] x
    constants: int64[$v] v1 = 0
    nodes: y = GatherElements(x, v1)
  - rule: index.shape
    inside: {v: '1,4'}
    outside: {v: '1,3'}
    inputs: float[2,4] x, float[$v] v2
    constants: int64[1,4] v1 = 0
    nodes: y = ScatterElements(x, v1, v2)
  - rule: scatter.updates
    inside: {v: '1,4'}
    outside: {v: '1,3'}
    inputs: float[2,4] x, float[$v] v2
    constants: int64[1,1] v1 = 0
    nodes: y = ScatterND(x, v1, v2)
  - rule: scatter.index
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[2,4] x, float[1,4] v2
    constants: int64[1,1] v1 = $v
    nodes: y = ScatterND(x, v1, v2)
  - rule: scatter.index
    inside: {v: '1,3'}
    outside: {v: '2,3'}
    inputs: float[2,4] x, float[1] v2
    constants: int64[1,2] v1 = {$v}
    nodes: y = ScatterND(x, v1, v2)
  - rule: boxes.shape
    inside: {v: '1,3,4'}
    outside: {v: '1,4,4'}
    inputs: float[$v] v0, float[1,1,3] v1
    constants: int64[1] v2 = 2
    nodes: y = NonMaxSuppression(v0, v1, v2)
  - rule: roi.shape
    inside: {v: 4}
    outside: {v: 5}
    inputs: float[1,2,6,6] map, float[1,$v] v1
    constants: int64[1] v2 = 0
    nodes: y = RoiAlign(map, v1, v2)
  - rule: operand.shape
    inside: {v: 2}
    outside: {v: 1}
    inputs: float[1,1,2,2] v0, int64[1,1,2,$v] v1
    nodes: y = MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(v0, v1)
  - rule: operand.scalar
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[2,4] x
    constants: int64[$v] v1
    nodes: y = Trilu(x, v1)
  - rule: recurrent.weights
    inside: {v: 6}
    outside: {v: 3}
    inputs: float[3,1,2] v0
    constants: float[1,3,2] v1, float[1,3,1] v2, float[1,$v] v3
    nodes: y = GRU<hidden_size=1>(v0, v1, v2, v3)
  - rule: recurrent.lengths
    inside: {v: 3}
    outside: {v: 4}
    inputs: float[3,1,2] v0
    constants: float[1,3,2] v1, float[1,3,1] v2, int32[1] v3 = $v
    nodes: y = GRU<hidden_size=1>(v0, v1, v2, , v3)
  - rule: reverse.lengths
    inside: {v: 2}
    outside: {v: 3}
    inputs: float[2,4] x
    constants: int64[4] v1 = $v
    nodes: y = ReverseSequence(x, v1)
  - rule: norm.bias
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[1,3,4] seq
    constants: float[4] g, float[$v] v2
    nodes: y = LayerNormalization(seq, g, v2)
  - rule: norm.group-scales
    inside: {v: 2}
    outside: {v: 4}
    opset: 18
    inputs: float[1,4,3] v0
    constants: float[$v] v1, float[$v] v2
    nodes: y = GroupNormalization<num_groups=2>(v0, v1, v2)
  - rule: fused.scaled-swish
    inside: {v: float}
    outside: {v: double}
    inputs: $v[4] v0
    constants: $v[] v1 = 1.7
    nodes: v = Neg(v0) k = Mul(v, v1) a = Sigmoid(k) y = Mul(a, v)
  - rule: resize.region-type
    inside: {v: float}
    outside: {v: double}
    inputs: float[1,2,6,6] map
    constants: $v[8] v1 = {0,0,0,0,1,1,1,1}, int64[4] v2 = {1,2,4,4}
    nodes: y = Resize<coordinate_transformation_mode="tf_crop_and_resize">(map, v1, , v2)
  - rule: attention.operands
    inside: {v: 3}
    outside: {v: 5}
    opset: 23
    inputs: float[1,2,3,4] q, float[1,2,$v,4] v1
    nodes: y = Attention(q, q, v1)
  - rule: attention.mask
    inside: {v: 3}
    outside: {v: 1}
    opset: 23
    inputs: float[1,2,3,4] q, float[$v,3] v1
    nodes: y = Attention(q, q, q, v1)
  - rule: attention.cache
    inside: {v: 'k, w'}
    outside: {v: k}
    opset: 23
    inputs: float[1,2,3,4] q
    nodes: y, $v = Attention(q, q, q, , q, q)
  - rule: rotary.cache
    inside: {v: 2}
    outside: {v: 3}
    opset: 23
    inputs: float[1,2,3,4] q, float[5,$v] v1, float[5,$v] v2, int64[1,3] v3
    nodes: y = RotaryEmbedding(q, v1, v2, v3)
  - rule: recurrent.plain-activations
    inside: {v: Relu}
    outside: {v: Gelu}
    inputs: float[3,1,2] v0
    constants: float[1,1,2] v1, float[1,1,1] v2
    nodes: y = RNN<hidden_size=1, activations=["$v"]>(v0, v1, v2)
  - rule: ml.features
    inside: {v: 3}
    outside: {v: 4}
    imports: '"ai.onnx.ml" : 3'
    inputs: float[2,4] x
    constants: int64[1] v1 = $v
    nodes: y = ai.onnx.ml.ArrayFeatureExtractor(x, v1)
  - rule: fused.gemm-activation
    inside: {v: ', activation_alpha=1.0'}
    outside: {v: ''}
    inputs: float[2,4] x
    constants: float[4,3] v1
    nodes: y = com.microsoft.FusedGemm<activation="Elu"$v>(x, v1)
  - rule: fused.batch-transpose
    inside: {v: '2,2,2'}
    outside: {v: '2,2'}
    inputs: float[$v] v0, float[$v] v1
    nodes: y = com.microsoft.FusedMatMul<transBatchA=1>(v0, v1)
  - rule: fused.bias
    inside: {v: 4}
    outside: {v: 1}
    inputs: float[1,3,4] seq
    constants: float[$v] v1
    nodes: y = com.microsoft.BiasGelu(seq, v1)
  - rule: blocks.operands
    inside: {v: 32}
    outside: {v: 16}
    inputs: float[2,$v] v0
    constants: uint8[2,1,16] v1, float[2] v2
    nodes: y = com.microsoft.MatMulNBits<K=32, N=2, block_size=32>(v0, v1, v2)
  - rule: blocks.float-zero-points
    inside: {v: 4}
    outside: {v: 8}
    inputs: float[2,32] v0
    constants: uint8[2,1,16] v1, float[2] v2, float[2] v3
    nodes: y = com.microsoft.MatMulNBits<K=32, N=2, bits=$v, block_size=32>(v0, v1, v2, v3)
  - rule: attention.projection
    inside: {v: 4}
    outside: {v: 5}
    inputs: float[1,3,4] seq
    constants: float[$v,12] v1, float[12] v2
    nodes: y = com.microsoft.Attention<num_heads=2>(seq, v1, v2)
  - rule: attention.gpu-forms
    inside: {v: 0}
    outside: {v: 1}
    inputs: float[1,3,4] seq
    constants: float[4,12] v1, float[12] v2
    nodes: y = com.microsoft.Attention<num_heads=2, do_rotary=$v>(seq, v1, v2)
  - rule: attention.gpu-forms
    inside: {v: '1,3,3'}
    outside: {v: '1,1,3,3'}
    inputs: float[1,3,4] seq, int32[$v] v3
    constants: float[4,12] v1, float[12] v2
    nodes: y = com.microsoft.Attention<num_heads=2>(seq, v1, v2, v3)
  - rule: attention.key-mask
    inside: {v: 3}
    outside: {v: 2}
    inputs: float[1,3,4] seq, int32[1,$v] v3
    constants: float[4,12] v1, float[12] v2
    nodes: y = com.microsoft.Attention<num_heads=2>(seq, v1, v2, v3)
  - rule: attention.key
    inside: {v: 4}
    outside: {v: 6}
    inputs: float[1,3,4] seq, float[1,3,$v] v1
    nodes: y = com.microsoft.MultiHeadAttention<num_heads=2>(seq, v1, seq)
  - rule: attention.groups
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[1,3,96] v0, float[1,3,48] v1, float[1,3,48] v2
    constants: int32[1] v3 = 2, int32[] v4 = 3
    outputs: y, y2, y3
    nodes: y, y2, y3 = com.microsoft.GroupQueryAttention<num_heads=$v, kv_num_heads=2>(v0, v1, v2, , , v3, v4)
  - rule: rotary.heads
    inside: {v: 2}
    outside: {v: 0}
    inputs: float[1,3,8] v0, int64[1,3] v1, float[4,2] v2, float[4,2] v3
    nodes: y = com.microsoft.RotaryEmbedding<rotary_embedding_dim=4, num_heads=$v>(v0, v1, v2, v3)
  - rule: norm.skip-operands
    inside: {v: 3}
    outside: {v: 1}
    inputs: float[1,3,4] seq, float[1,$v,4] v2
    constants: float[4] g
    nodes: y = com.microsoft.SkipLayerNormalization(seq, v2, g)
  - rule: contrib.choice
    inside: {v: nearest}
    outside: {v: cubic}
    inputs: float[1,2,6,6] map, float[1,4] v1
    constants: int32[1] v2 = 0, int32[2] v3 = 2
    nodes: y = com.microsoft.CropAndResize<mode="$v">(map, v1, v2, v3)
  - rule: int8.operator-scales
    inside: {v: 1}
    outside: {v: 2}
    inputs: uint8[1,2,2,2] v2
    constants: float[] s = 0.1, uint8[] u = 0, float[$v] v3, uint8[$v] v4 = 0
    nodes: y = com.microsoft.QLinearSigmoid(v2, v3, v4, s, u)
  - rule: int8.operator-weight-scales
    inside: {v: 3}
    outside: {v: 2}
    inputs: uint8[1,2,2,2] v2
    constants: float[] s = 0.1, uint8[] u = 0, int8[3,2,1,1] v3, float[$v] v4, int8[$v] v5 = 0
    nodes: y = QLinearConv(v2, s, u, v3, v4, v5, s, u)
  - rule: int8.column-scales
    inside: {v: 3}
    outside: {v: 4}
    inputs: float[2,4] x
    constants: int8[4,3] v1, float[$v] v2
    nodes: y = com.microsoft.DynamicQuantizeMatMul(x, v1, v2)
  - rule: recurrent.state
    inside: {v: 1}
    outside: {v: 2}
    inputs: float[3,1,2] v0, float[1,1,$v] v3
    constants: float[1,3,2] v1, float[1,3,1] v2
    nodes: y = GRU<hidden_size=1>(v0, v1, v2, , , v3)
  - rule: cast.saturate
    inside: {v: 1}
    outside: {v: 0}
    opset: 19
    inputs: float[2,4] x
    nodes: y = Cast<to=6, saturate=$v>(x)
  - rule: attention.packed-heads
    inside: {v: 4}
    outside: {v: 5}
    opset: 23
    inputs: float[1,3,4] seq, float[1,3,$v] v1
    nodes: y = Attention<q_num_heads=2, kv_num_heads=2>(seq, seq, v1)
  - rule: fused.conv-parameters
    inside: {v: Clip}
    outside: {v: LeakyRelu}
    inputs: float[1,2,6,6] map
    constants: float[2,2,1,1] v1
    nodes: y = com.microsoft.FusedConv<activation="$v", activation_params=[0.1,6.0]>(map, v1)
  - rule: attention.mask-heads
    inside: {v: 1}
    outside: {v: 4}
    opset: 23
    inputs: float[1,2,3,4] q, float[1,4,3,4] v1, float[1,$v,3,3] v2
    nodes: y = Attention(v1, q, q, v2)
  - rule: contrib.constant-axis
    inside: {v: k}
    outside: {v: a}
    inputs: float[2,4] x, int32 v2
    constants: int32[] a
    nodes: k = Neg(v2) y = com.microsoft.ExpandDims(x, $v)
  - rule: unpool.size
    inside: {v: 4}
    outside: {v: 3}
    inputs: float[1,1,2,2] v0, int64[1,1,2,2] v1
    constants: int64[4] v2 = {1,1,4,$v}
    nodes: y = MaxUnpool<kernel_shape=[2,2], strides=[2,2]>(v0, v1, v2)
