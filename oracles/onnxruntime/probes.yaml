# Whether a model loads and runs, in the notation of shorthand.py. The tests of the specs give both
# sides of each rule, and operators.yaml each operator's types; these are the rest.
operands:
  x: float[2,4]
  map: float[1,2,5,5]
  d: double[2,4]
  s: float[]=0.1
  z: int8[]=0
  u: uint8[]=0
  twice: float[4]={1,1,2,2}

# Versions.
opset @$each: y = Relu(x) | 1 | 5 | 6 | 7 | 22 | 23 | 25 | 26
old sum @$each: y = Add(x, x) | 1 | 6 | 7
old convolution @$each: c = Conv(map, float[2,2,3,3]=1) r = Relu(c) y = MaxPool<kernel_shape=[2,2]>(r) | 1 | 6
old dropout @6: a = Relu(x) b = Dropout<is_test=1>(a) y = Relu(b)
ir @17 ir=$each: y = Relu(x) | 4 | 10 | 11 | 13 | 14
ml opset @17 ai.onnx.ml=$each: y = ai.onnx.ml.Binarizer(x) | 1 | 5 | 6
too early @13: y = $each(x) | Gelu | HardSwish | Mish | Celu | Trilu
upsample @$each: y = Upsample(map, float[4]={1,1,2,2}) | 9 | 10 | 13
scatter @$each: y = Scatter(x, int64[1,1]=0, float[1,1]) | 10 | 11 | 18
retired @$each: y = Affine(x) | 9 | 10
other domain @17 org.example=1: y = org.example.Swirl(x)
training @17 ai.onnx.preview.training=1: y, y2 = ai.onnx.preview.training.Adagrad(float[], int64[], x, x, x)
no such contrib: y = ms.Swirl(x)
contrib attribute: y = ms.MultiHeadAttention$each(float[1,3,4], float[1,3,4], float[1,3,4]) | <num_heads=2> | <scale=1.0> | <num_heads=2, turns=1>
contrib input: y = ms.Attention<num_heads=2>(float[1,3,4])
contrib mixed types: y = ms.MultiHeadAttention<num_heads=2>(float[1,3,4], $each[1,3,4], float[1,3,4]) | float | int32
after contrib: a = ms.MultiHeadAttention<num_heads=2>(float[1,3,4], float[1,3,4], float[1,3,4]) b = Relu(a) y = Add(b, a)

# Nodes that opfit does not count as work.
dead: a = Erf($each[2]) y = Relu(x) | float | bfloat16 | int32
dead and invalid: a = Add(x, float[$each]) y = Relu(x) | 4 | 3
dead and unknown: a = ms.Swirl(x) y = Relu(x)
folded: a = Tan($each[4]=1) b = Cast<to=1>(a) y = Add(x, b) | float | double
dropped @22: a = Cast<to=16>(x) b = $each(a) y = Cast<to=1>(b) | Identity | Dropout | Relu
in a branch: y = If<then_branch = t () => (a) {a = $each(d)}, else_branch = e () => (b) {b = Neg(d)}>(bool[]) | Abs | Tan
in a branch not taken: y = If<then_branch = t () => (a) {a = Tan(d)}, else_branch = e () => (b) {b = Neg(d)}>(bool[]=$each) | 0 | 1
contrib in a branch: y = If<then_branch = t () => (a) {a = ms.$each(x)}, else_branch = e () => (b) {b = Neg(x)}>(bool[]) | SampleOp | Swirl
limit in a branch: y = If<then_branch = t () => (a) {a = LRN<size=$each>(map)}, else_branch = e () => (b) {b = Neg(map)}>(bool[]) | 3 | 2
in a loop: y = Loop<body = b (int64 i, bool c, double[2] a) => (bool e, double[2] t) {e = Identity(c) t = $each(a)}>(int64[]=2, bool[], double[2]) | Abs | Tan
same name: "[n] a = Relu(x) [$each] y = Abs(a) | m | n"
declared twice: a = Relu(x) a = Abs(x) y = Neg(a)

# Invalid nodes.
attribute: y = Relu<alpha=1.0>(x)
mixed types: y = $each(x, d) | Add | Concat<axis=0> | Pow | Max | Equal
broadcast: y = Add(x, float[$each]) | 4 | 3 | 3,1,1
product: y = MatMul(x, float[$each]) | 4,3 | 3,3 | 4 | 2,4,1
axis: y = $each(x) | Softmax<axis=1> | Softmax<axis=2> | ArgMax<axis=2> | Flatten<axis=2> | Flatten<axis=3> | ReduceMean<axes=[2]> | Hardmax<axis=-3> | LpNormalization<axis=2> | Unique<axis=2> | Transpose<perm=[0,0]> | Transpose<perm=[0]>
reshape: y = Reshape(x, int64[2]={$each}) | 4,2 | 3,2 | -1,-1 | 3,-1 | 0,4
expand: y = Expand(x, int64[2]={$each}) | 2,4 | 3,4 | 1,1
squeeze: y = Squeeze(float[1,4], int64[1]=$each) | 0 | 1 | 2
unsqueeze: y = Unsqueeze(x, int64[2]={$each}) | 0,1 | 0,0 | 0,4
split: y, y2 = Split<axis=1>(x, int64[2]={$each}) | 1,3 | 1,2 | 0,4
split evenly: y, y2 = Split(float[$each]) | 4 | 5
split into @18: y, y2, y3 = Split<num_outputs=3>(float[$each]) | 7 | 5 | 4 | 2
split no count @18: y, y2 = Split(x)
slice step: y = Slice(x, int64[1]=0, int64[1]=2, int64[1]=1, int64[1]=$each) | 1 | 0 | -1
tile: y = Tile(x, int64[$each]=2) | 2 | 1
concat: y = Concat<axis=0>(x, float[$each]) | 1,4 | 2,3 | 4
gather: y = Gather(x, int64[1]=$each) | 1 | 2 | -2 | -3
gather elements: y = GatherElements(x, int64[1,1]=$each) | 1 | 2 | -3
gather nd: y = GatherND(x, int64[1,2]={$each}) | 1,3 | 2,0 | 0,4
scatter index: y = ScatterElements(x, int64[1,1]=$each, float[1,1]) | 1 | 2
top k: y, y2 = TopK(x, int64[1]=$each) | 0 | 4 | 5
gemm bias: y = Gemm(x, float[4,3]=1, float[$each]=1) | 3 | 1 | 2,1 | 2 | 3,3 | 1,1,3
gemm rank: y = Gemm(float[1,2,4], float[4,3]=1)
clip bound: y = Clip(x, float[$each]=0) |  | 1 | 4
prelu slope: y = PRelu(map, float[$each]=1) | 2,1,1 | 5 | 2 | 1
range step: y = Range(float[]=0, float[], float[]=$each) | 1 | 0
layer norm scale: y = LayerNormalization(x, float[$each]=1) | 4 | 1 | 3 | 2,4
layer norm stash: y = LayerNormalization<stash_type=$each>(x, float[4]=1) | 1 | 11 | 16
batch norm scale: y = BatchNormalization(map, float[$each]=1, float[2]=1, float[2]=1, float[2]=1) | 2 | 3 | 2,1
batch norm rank: y = BatchNormalization(float[$each], float[2]=1, float[2]=1, float[2]=1, float[2]=1) | 3,2 | 3,2,2 | 1,2,2,2,2,2
batch norm training: y, y2, y3 = BatchNormalization<training_mode=1>(map, float[2]=1, float[2]=1, float[2]=1, float[2]=1)
batch norm mixed: y = BatchNormalization(map, $each[2], $each[2], float[2]=1, float[2]=1) | float | double | float16
instance norm: y = InstanceNormalization(float[$each], float[2]=1, float[2]=1) | 3,2 | 3,2,2 | 1,3,2
group norm @21: y = GroupNormalization<num_groups=$each>(float[1,4,3], float[4]=1, float[4]=1) | 1 | 2 | 3 | 4

# Convolutions and pools.
conv channels: y = Conv(map, float[$each]=1) | 3,2,3,3 | 3,3,3,3 | 3,2,3 | 3,2,5,5 | 3,2,6,6
conv group: y = Conv<group=2>(map, float[$each,1,3,3]=1) | 2 | 3 | 4
conv bias: y = Conv(map, float[3,2,3,3]=1, float[$each]=1) | 3
conv options: y = Conv<$each>(map, float[3,2,3,3]=1) | auto_pad="SAME_UPPER", dilations=[2,2] | auto_pad="SAME_LOWER", dilations=[1,2] | auto_pad="VALID", dilations=[2,2] | auto_pad="SAME_UPPER", pads=[1,1,1,1] | auto_pad="VALID", pads=[0,0,0,0] | auto_pad="NOTSET", pads=[1,1,1,1] | auto_pad="SAME" | kernel_shape=[2,2] | pads=[4,4,4,4] | pads=[-1,0,0,0] | strides=[0,1] | strides=[2] | pads=[1,1]
conv 4d: y = Conv(float[1,1,2,2,2,2], float[1,1,1,1,1,2]=1)
transposed options: y = ConvTranspose<$each>(map, float[2,2,3,3]=1) | strides=[2,2], output_padding=[1,1] | strides=[2,2], output_padding=[2,2] | output_padding=[1,1] | dilations=[2,2], output_padding=[1,1] | auto_pad="SAME_UPPER", dilations=[2,2] | auto_pad="SAME_UPPER", pads=[1,1,1,1] | output_shape=[6,6] | output_shape=[9,9] | group=2 | pads=[4,4,4,4]
transposed 3d: y = ConvTranspose(float[1,1,2,2,2], float[1,1,2,2,2]=1)
transposed 4d: y = ConvTranspose(float[1,1,2,2,2,2], float[1,1,1,1,1,2]=1)
max pool options: y = MaxPool<kernel_shape=[2,2], $each>(map) | pads=[1,1,1,1] | pads=[0,0,0,2] | dilations=[2,2] | dilations=[2,2], pads=[2,2,2,2] | auto_pad="SAME_UPPER", dilations=[2,2] | auto_pad="SAME_UPPER", pads=[1,1,1,1] | auto_pad="SAME_UPPER", strides=[3,3] | auto_pad="SAME_UPPER", strides=[5,5] | storage_order=1 | ceil_mode=1, strides=[2,2] | auto_pad="SAME"
pool padding @19: y = $each<kernel_shape=[2,2], pads=[2,0,0,0]>(map) | AveragePool | LpPool
pool dilation @19: y = $each<kernel_shape=[2,2], dilations=[2,2]>(map) | AveragePool | LpPool
padded pool: p = Pad(map, int64[8]={0,0,$each,0,0,0,0,0}) y = MaxPool<kernel_shape=[2,2]>(p) | 1 | 2
padded average: p = Pad(map, int64[8]={0,0,$each,0,0,0,0,0}) y = AveragePool<kernel_shape=[2,2]>(p) | 1 | 2
padded pool @$each: p = Pad(map, int64[8]={0,0,2,0,0,0,0,0}) y = MaxPool<kernel_shape=[2,2]>(p) | 19 | 21 | 25
pool too wide: y = MaxPool<kernel_shape=[$each,2]>(map) | 5 | 6 | 7
pool 3d: y = $each<kernel_shape=[2,2,2]>(float[1,1,2,2,2]) | MaxPool | AveragePool | LpPool
pool 4d: y = $each<kernel_shape=[2,2,2,2]>(float[1,1,2,2,2,2]) | MaxPool | AveragePool | LpPool
global average: y = GlobalAveragePool(float[$each]) | 2,2 | 1,2,2 | 1,2,2,2,2 | 1,2,2,2,2,2
global max: y = GlobalMaxPool(float[$each]) | 2,2 | 1,2,2 | 1,2,2,2,2 | 1,2,2,2,2,2
global lp: y = GlobalLpPool(float[$each]) | 1,2,2 | 1,2,2,2,2 | 1,2,2,2,2,2
unpool 1d: y = MaxUnpool<kernel_shape=[2], strides=[2]>(float[1,1,2], int64[1,1,2])
lrn options: y = LRN<$each>(map) | size=1 | size=4 | size=3, alpha=0.0 | size=3, beta=0.0 | size=3, bias=0.0
lrn rank: y = LRN<size=3>(float[$each]) | 1,4,3 | 1,4,3,3,3
roi mode: y = RoiAlign<$each>(map, float[1,4], int64[1]=0) | mode="max" | mode="min" | sampling_ratio=-1 | coordinate_transformation_mode="output_half_pixel"
depth to space: y = DepthToSpace<$each>(float[1,4,2,2]) | blocksize=2, mode="CRD" | blocksize=2, mode="RCD" | blocksize=3
space to depth: y = SpaceToDepth<blocksize=2>(float[$each]) | 1,1,4,4 | 1,1,4,3 | 1,4,4

# Resampling.
linear resize: y = Resize<mode="linear">(map, , float[4]={$each}) | 1,1,2,2 | 1,2,2,1 | 1,2,2,2 | 2,1,1,1 | 1,2,1,1 | 1,1,1,1 | 1,1,0.5,0.5 | 1,1,0,1
linear resize to: y = Resize<mode="linear">(map, , , int64[4]={$each}) | 1,2,7,7 | 1,4,7,5 | 1,4,7,7
cubic resize: y = Resize<mode="cubic">(map, , float[4]={$each}) | 1,1,2,2 | 1,2,2,1 | 1,2,2,2 | 1,1,0.5,0.5 | 1,0.5,0.5,1
resize 1d: y = Resize<mode="$each">(float[4], , float[1]=2) | nearest | linear | cubic
resize 2d: y = Resize<mode="$each">(x, , float[2]=2) | nearest | linear | cubic | area
resize 3d: y = Resize<mode="$each">(float[1,2,4], , float[3]={1,1,2}) | nearest | linear | cubic
resize 5d: y = Resize<mode="$each">(float[1,2,2,2,2], , float[5]={1,1,2,2,2}) | nearest | linear | cubic
resize 5d channels: y = Resize<mode="$each">(float[1,2,2,2,2], , float[5]={1,2,2,2,1}) | nearest | linear
resize integers: y = Resize<mode="$each">(uint8[1,2,4,4], , float[4]={1,1,2,2}) | nearest | linear | cubic
resize options @19: y = Resize<$each>(map, , float[4]={1,1,0.5,0.5}) | antialias=1 | mode="linear", antialias=1 | mode="cubic", antialias=1 | exclude_outside=1 | mode="linear", exclude_outside=1 | mode="linear", exclude_outside=1, antialias=1 | mode="cubic", exclude_outside=1 | nearest_mode="up" | nearest_mode="ceil" | coordinate_transformation_mode="middle" | coordinate_transformation_mode="half_pixel_symmetric" | coordinate_transformation_mode="tf_half_pixel_for_nn" | coordinate_transformation_mode="tf_crop_and_resize"
resize both: y = Resize(map, , float[4]=1, int64[4]={1,2,5,5})
upsample down @9: y = Upsample(map, float[4]={1,1,$each,1}) | 1 | 0.5
upsample linear @9: y = Upsample<mode="linear">(map, float[4]={$each}) | 1,1,2,2 | 1,2,2,2
grid modes @16: y = GridSample<$each>(map, float[1,3,3,2]) | mode="bicubic" | mode="linear" | padding_mode="reflection" | padding_mode="wrap"
grid modes @20: y = GridSample<mode="$each">(map, float[1,3,3,2]) | linear | cubic | nearest | bilinear
grid 3d @20: y = GridSample<mode="$each">(float[1,1,2,2,2], float[1,2,2,2,3]) | linear | nearest | cubic
grid 1d @20: y = GridSample(float[1,1,2], float[1,2,1])
grid types @20: y = GridSample(map, $each[1,3,3,2]) | float | double
pad modes @19: y = Pad<mode="$each">(x, int64[4]={0,1,0,1}) | constant | reflect | edge | wrap | mirror
pad wrap @13: y = Pad<mode="wrap">(x, int64[4]={0,1,0,1})
pad reflect: y = Pad<mode="reflect">(x, int64[4]={0,$each}) | 3,0,3 | 4,0,0 | 0,0,4 | -1,0,1
pad far @19: y = Pad<mode="$each">(x, int64[4]={0,6,0,0}) | edge | wrap
pad count: y = Pad(x, int64[$each]=1) | 4 | 2

# Recurrent operators.
layout: y = $each<hidden_size=1, layout=1>(float[1,3,1], float[1,1,1]=1, float[1,1,1]=1) | RNN
gru options: y = GRU<hidden_size=1, $each>(float[1,1,2], float[1,3,2]=1, float[1,3,1]=1) | layout=1 | linear_before_reset=1 | direction="reverse" | direction="sideways" | activations=["Relu","Softsign"] | activations=["Gelu","Tanh"] | activations=["Tanh"] | clip=1.0 | clip=0.0
lstm options: y = LSTM<$each>(float[1,1,2], float[1,4,2]=1, float[1,4,1]=1) | direction="forward" | hidden_size=2 | hidden_size=1, input_forget=1 | hidden_size=1, direction="bidirectional" | hidden_size=1, activations=["HardSigmoid","Elu","LeakyRelu"] | hidden_size=1, activations=["sigmoid","tanh","tanh"]
lstm cell: y = LSTM<hidden_size=1>(float[3,2,2], float[1,4,2]=1, float[1,4,1]=1, , , float[1,2,1], float[1,$each,1]) | 2 | 1
open batch: y = RNN<hidden_size=1>(float[3,n,2], float[1,1,2]=1, float[1,1,1]=1, , , float[1,n,1])
rnn input: y = RNN<hidden_size=1>(float[1,1,$each], float[1,1,2]=1, float[1,1,1]=1) | 2 | 3
lstm input: y = LSTM<hidden_size=1>(float[1,1,$each], float[1,4,2]=1, float[1,4,1]=1) | 2 | 3

# Attributes and pairs of types.
mod: y = Mod($each[2], $each[2]) | int32 | uint8 | float | double | float16
power: y = Pow(x, $each[1]) | int8 | int32 | int64 | uint8 | uint32 | double | float16
power of integers: y = Pow(int64[2], $each[1]) | int16 | int32 | float | double
turned product: a = Transpose<perm=[$each]>(double[2,2,2]) y = MatMul(double[2,2,2], a) | 0,2,1 | 1,0,2 | 1,2,0 | 2,0,1
turned batch: a = Transpose<perm=[1,2,0,3]>(double[2,2,2,2]) y = MatMul(a, double[$each]) | 2,2 | 2,2,2,2
turned weights: a = Transpose(double[3,4]=1) y = MatMul(d, a)
swish of an input: a = Sigmoid(d) y = Mul(a, d)
clipped relu: a = Relu($each[4]) y = Clip(a, $each[]=0) | float16 | double | int8
relu with a ceiling: a = Relu(d) y = Clip(a, , double[]=6)
gelu @20: y = Gelu<approximate="$each">(x) | none | tanh | fast
norm order: y = LpNormalization<p=$each>(x) | 1 | 2 | 3
shift: y = BitShift<direction="$each">(uint8[2], uint8[2]) | RIGHT | UP
cumulative: y = CumSum<$each>(x, int64[]=0) | exclusive=1, reverse=1 | exclusive=2
cumulative axis: y = CumSum(x, int32[]=$each) | -2 | 2
boxes: y = NonMaxSuppression<center_point_box=$each>(float[1,3,4], float[1,1,3], int64[1]=2) | 1 | 2
overlap: y = NonMaxSuppression(float[1,3,4], float[1,1,3], int64[1]=2, float[1]=$each) | 1.0 | 1.5
reverse: y = ReverseSequence<$each>(float[2,2,2], int64[2]) | batch_axis=0, time_axis=1 | batch_axis=0, time_axis=2 | batch_axis=0, time_axis=0
triangle: y = Trilu(float[$each]) | 4 | 2,3,3
determinant: y = Det(float[$each]) | 2,2,2 | 2,3
einsum: y = Einsum<equation="$each">(x, x) | ij,ij->i | ij,kj | ...j,...j->... | IJ,IJ->I | ij,jk->ik | ij->i
dft: y = DFT<$each>(float[1,4,1]) | onesided=1 | inverse=1 | inverse=1, onesided=1
dropout ratio: y = Dropout(x, float[]=$each, bool[]=1) | 0.5 | 1.0
cast to @25: a = Cast<to=$each>(x) y = Cast<to=1>(a) | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12 | 13 | 14 | 16 | 17 | 18 | 19 | 20 | 21 | 22 | 23 | 24 | 25 | 26
complex: y = $each(complex64[2,4]) | Identity | Transpose | Shape
cast too early: a = Cast<to=$each>(x) y = Cast<to=1>(a) | 16 | 17 | 22
fill @21: a = Shape(float[n]) b = ConstantOfShape<value=$each[1] {1}>(a) y = Shape(b) | float | double | float16 | bfloat16 | bool | int8 | uint16 | int64
eye: y = EyeLike<dtype=$each>(x) | 1 | 2 | 6 | 7 | 9 | 10 | 11 | 13
random: a = RandomNormal<shape=[4], dtype=$each>() b = Cast<to=1>(a) y = Add(x, b) | 1 | 10 | 11
random @22: a = $each<shape=[4]>() y = Add(x, a) | RandomNormal | RandomUniform
random like: y = RandomUniformLike<dtype=$each>(int32[2]) | 1 | 10 | 11
window: y = HannWindow<output_datatype=$each>(int64[]) | 1 | 6 | 10 | 11
one hot indices: y = OneHot($each[3], int64[]=4, float[2]) | int32 | int64 | float | uint8
one hot depth: y = OneHot(int64[3], $each[]=4, float[2]) | int32 | int64 | float
one hot of none: y = OneHot(int64[3], int64[]=$each, float[2]) | 1 | 0
index type: y = Gather(x, $each[1]) | int32 | int64 | int16
scatter sums @18: y = ScatterND<reduction="add">($each[2,4], int64[1,1]=0, $each[1,4]) | float | float16 | int8 | bool | string
scatter maxima @18: y = ScatterND<reduction="max">($each[2,4], int64[1,1]=0, $each[1,4]) | float | float16 | int8 | bool | string
scatter element sums @18: y = ScatterElements<reduction="add">($each[2,4], int64[1,1]=0, $each[1,1]) | float | float16 | int8 | bool | string
scatter element products @18: y = ScatterElements<reduction="mul">($each[2,4], int64[1,1]=0, $each[1,1]) | float | float16 | bool | string
scatter element maxima @18: y = ScatterElements<reduction="max">($each[2,4], int64[1,1]=0, $each[1,1]) | float | float16 | bool | string
empty sequence: a = SequenceEmpty<dtype=$each>() b = SequenceLength(a) y = Add(b, int64[]) | 1 | 7
attention heads @23: y = Attention(float[1,$each,3,4], float[1,2,3,4], float[1,2,3,4]) | 2 | 4 | 3
attention 3d @23: y = Attention$each(float[1,3,4], float[1,3,4], float[1,3,4]) | <q_num_heads=2, kv_num_heads=2> | <is_causal=1>
attention mask @23: y = Attention(float[1,2,3,4], float[1,2,3,4], float[1,2,3,4], $each[3,3]) | bool | float | int32
normalizer @17 ai.onnx.ml=1: y = ai.onnx.ml.Normalizer<norm="$each">(x) | L1 | L3
scaler @17 ai.onnx.ml=1: y = ai.onnx.ml.Scaler<$each>(x) | offset=[0.5] | offset=[0.5,1.0], scale=[1.0,1.0] | offset=[0.5], scale=[1.0]

# Integer operators.
quantize to @25: a = Q(x, s, $each[]) y = DQ(a, s) | int8 | uint8 | int16 | uint16 | int4 | uint4 | int2 | float8e4m3fn | float8e5m2 | float4e2m1
quantize early @$each: a = Q(x, s, int16[]=0) y = DQ(a, s, int16[]=0) | 19 | 21
quantize by axis @$each: y = Q(x, float[4]=1, int8[4]=0) | 10 | 13
quantize scales: y = Q(x, float[$each]=1, int8[$each]=0) | 1 | 4 | 3
quantize blocks @21: y = Q<block_size=2>(x, float[$each]=1, int8[$each]=0) | 2,2 | 2,3
quantize mixed @23: y = Q(x, $each[]) | float | float16
dequantize mixed @23: y = DQ<output_dtype=$each>(int8[2], s) | 1 | 10
dequantize to @21: y = DQ(int8[2], $each[]) | float | float16 | bfloat16
dequantize int32: y = DQ(int32[2], s, int32[]=$each) | 0 | 1
conv signs: y = QLinearConv(uint8[1,2,2,2], s, u, int8[2,2,1,1]=1, s, z, s, $each) | u | z
conv integer signs: y = ConvInteger(int8[1,2,2,2], $each[2,2,1,1]=1) | int8 | uint8
conv integer weights: y = ConvInteger(uint8[1,2,2,2], $each[2,2,1,1]=1) | int8 | uint8
conv integer zero points: y = ConvInteger(uint8[1,2,2,2], uint8[2,2,1,1]=1, u, uint8[$each]=0) | 1 | 2
conv input scales: y = QLinearConv(uint8[1,2,2,2], float[$each]=1, uint8[$each]=0, uint8[2,2,1,1]=1, s, u, s, u) | 1 | 2
product signs: y = MatMulInteger(int8[2,4], $each[4,3]=1) | int8 | uint8
product rows: y = MatMulInteger(uint8[2,4], uint8[4,3]=1, uint8[$each]=0) | 1 | 2
product columns: y = MatMulInteger(uint8[2,4], uint8[4,3]=1, u, uint8[$each]=0) | 1 | 3
qlinear product signs: y = QLinearMatMul(int8[2,4], s, z, $each[4,3]=1, s, $each[]=0, s, z) | int8 | uint8
qlinear product rows: y = QLinearMatMul(uint8[2,4], float[$each]=1, uint8[$each]=0, uint8[4,3]=1, s, u, s, u) | 1 | 2
qlinear product result: y = QLinearMatMul(uint8[2,4], s, u, int8[4,3]=1, s, z, s, $each) | u | z
qgemm signs: y = ms.QGemm(int8[2,4], s, z, $each[4,3]=1, s, $each[]=0) | int8 | uint8
scales by channel: a = DQ(int8[1,2,4,4], float[2]=0.1, int8[2]=0) r = $each y = Q(r, s, z) | Sigmoid(a) | LeakyRelu(a) | Softmax(a) | GlobalAveragePool(a) | AveragePool<kernel_shape=[2,2]>(a) | Add(a, a) | Mul(a, a) | Concat<axis=0>(a, a) | Sub(a, a) | Tanh(a)
conv scales by channel: a = DQ(int8[1,2,4,4], s, z) w = DQ(int8[2,2,1,1]=1, s, z) r = Conv(a, w) y = Q(r, float[$each]=0.1, int8[$each]=0) | 1 | 2
conv scales by input: a = DQ(int8[1,2,4,4], s, z) w = DQ<axis=1>(int8[3,2,1,1]=1, float[2]=0.1, int8[2]=0) r = Conv(a, w) y = $each | Q(r, s, z) | Neg(r)
scales by row: a = DQ<axis=0>(uint8[2,4], float[2]=0.1, uint8[2]=0) w = DQ(int8[4,3]=1, s, z) y = $each(a, w) | MatMul | Gemm
scales by depth: a = DQ(uint8[2,4], s, u) w = DQ<axis=0>(int8[4,3]=1, float[4]=0.1, int8[4]=0) y = $each(a, w) | MatMul | Gemm
scales of a batch: a = DQ(uint8[2,2,4], s, u) w = DQ<axis=2>(int8[2,4,3]=1, float[3]=0.1, int8[3]=0) r = MatMul(a, w) y = Q(r, s, u)
not requantized @19: a = DQ(int8[1,4,4,4], s, z) r = $each y = Neg(r) | DepthToSpace<blocksize=2>(a) | AveragePool<kernel_shape=[2,2], dilations=[1,1]>(a) | Resize<mode="cubic">(a, , twice)
old maximum not requantized @11: a = DQ(int8[1,4,4,4], s, z) y = ReduceMax(a)
requantized later @19: a = DQ(int8[1,4,4,4], s, z) r = $each t = Transpose(r) y = Q(t, s, z) | DepthToSpace<blocksize=2>(a) | AveragePool<kernel_shape=[2,2], dilations=[1,1]>(a) | Resize<mode="cubic">(a, , twice)
cubic in integers: a = DQ(int8[1,2,4,4], s, z) r = Resize<mode="cubic">(a, , float[4]={1,1,2,2}) y = Q(r, float[]=$each, z) | 0.1 | 0.2
fused activation: y = ms.FusedConv<activation="$each">(map, float[2,2,3,3]=1) | Relu | Tanh | Sigmoid | Elu | LeakyRelu
fused gemm activation: y = ms.FusedGemm<activation="$each">(x, float[4,3]=1) | Relu | Tanh | Softplus | Gelu
n bits: y = ms.MatMulNBits<K=32, N=2, bits=$each, block_size=32>(float[2,32], uint8[2,1,16]=1, float[2]=1) | 4 | 3
two bits: y = ms.MatMulNBits<K=32, N=2, bits=2, block_size=32>(float[2,32], uint8[2,1,8]=1, float[2]=1)
eight bits: y = ms.MatMulNBits<K=32, N=2, bits=8, block_size=32>(float[2,32], uint8[2,1,32]=1, float[2]=1)
small blocks: y = ms.MatMulNBits<K=8, N=2, block_size=8>(float[2,8], uint8[2,1,4]=1, float[2]=1)
odd blocks: y = ms.MatMulNBits<K=24, N=2, block_size=24>(float[2,24], uint8[2,1,12]=1, float[2]=1)
gathered blocks: y = ms.GatherBlockQuantized<bits=8, block_size=$each>(uint8[5,8]=1, int64[2], float[5,1]=1) | 16 | 8 | 24
heads: y = ms.MultiHeadAttention<num_heads=$each>(float[1,3,4], float[1,3,4], float[1,3,4]) | 4 | 3
packed heads: y = ms.MultiHeadAttention<num_heads=2>(float[1,3,2,3,4])
fused heads: y = ms.Attention<num_heads=$each>(float[1,3,4], float[4,12]=1, float[12]=1) | 4 | 3
fused heads without bias: y = ms.Attention<num_heads=2>(float[1,3,4], float[4,12]=1)
query groups: y, y2, y3 = ms.GroupQueryAttention<num_heads=2, kv_num_heads=1>(float[1,3,$each], , , , , int32[1]=2, int32[]=3) | 32 | 16
skip norm rank: y = ms.SkipLayerNormalization(float[$each], float[$each], float[4]=1) | 3,4 | 1,3,4 | 1,1,3,4
distance: y = ms.CDist<metric="$each">(x, x) | euclidean | cosine
