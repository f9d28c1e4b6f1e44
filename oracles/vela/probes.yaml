# What Vela is asked, in the shorthand of shorthand.py. A node of the domain "tflite" is that very
# operator, in NHWC; the others are ONNX's, and test the prediction for the converted model too.

# Functions.
function:
  types: &quantized [int8, uint8, int16]
  inputs: &map $type[1,4,6,8] X
  nodes: &verbatim Y = tflite.$each(x)
  each: [ABS, CEIL, COS, ELU, EXP, FLOOR, GELU<approximate=0>, HARD_SWISH, L2_NORMALIZATION, LEAKY_RELU<alpha=0.1>, LOG,
         LOGISTIC, LOG_SOFTMAX, NEG, QUANTIZE, RELU, RELU6, RELU_0_TO_1, RELU_N1_TO_1, ROUND, RSQRT, SIGN, SIN,
         SOFTMAX<beta=1.0>, SQRT, SQUARE, TANH, ZEROS_LIKE, DEPTH_TO_SPACE<block_size=2>, SPACE_TO_DEPTH<block_size=2>]
plain function:
  types: [float, int32]
  inputs: $type[1,4,6,8] x
  nodes: y = tflite.$each(x)
  outputs: y
  each: [ABS, NEG, RELU]
float function:
  inputs: float[1,4,6,8] x
  nodes: y = tflite.$each(x)
  outputs: y
  each: [LOGISTIC, HARD_SWISH, SOFTMAX<beta=1.0>, GELU<approximate=0>]
onnx function:
  types: *quantized
  inputs: *map
  nodes: &plain Y = $each(x)
  each: [Abs, Exp, Gelu, HardSigmoid, HardSwish, LeakyRelu, Log, LogSoftmax, Neg, Reciprocal, Relu, Sigmoid, Sin, Softmax,
         Softmax<axis=1>, Softplus, Sqrt, Tanh, Erf, Identity]
onnx elu: {types: [int8, uint8], inputs: *map, nodes: Y = Elu(x)}
onnx clip:
  inputs: *map
  constants: float[] low = $each, float[] high = 6
  nodes: Y = Clip(x, low, high)
  each: [0, -1, 2]
onnx power:
  inputs: *map
  constants: float[] p = $each
  nodes: Y = Pow(x, p)
  each: [2, -0.5, 0.5, 1.5]
onnx root:
  types: *quantized
  inputs: *map
  constants: float[] one
  nodes: r = Sqrt(x); Y = $each
  each: [Reciprocal(r), "Div(one, r)"]
onnx gelu in steps:
  inputs: *map
  constants: float[] root = 1.4142135, float[] one, float[] half = 0.5
  nodes: d = Div(x, root); e = Erf(d); a = Add(e, one); $each; Y = Identity(g)
  each: ["m = Mul(x, a) g = Mul(m, half)", "h = Mul(x, half) g = Mul(h, a)"]
onnx norm:
  inputs: $type[1,8,8] X
  constants: float[8] c
  nodes: Y = $each
  each: ["BatchNormalization(x, c, c, c, c)", "LayerNormalization(x, c, c)", "InstanceNormalization(x, c, c)"]
custom: {inputs: "float[4] x", nodes: y = tflite.custom.Unheard(x), outputs: "float[4] y"}

# Element-wise operators of two tensors.
arithmetic:
  types: *quantized
  inputs: &pair $type[1,4,6,8] X, $type[1,4,6,8] V
  nodes: Y = tflite.$each(x, v)
  each: [ADD, SUB, MUL, DIV, MAXIMUM, MINIMUM, PRELU, POW, SQUARED_DIFFERENCE, FLOOR_DIV, FLOOR_MOD, ADD_N,
         'ADD<fused_activation_function="RELU6">', 'MUL<fused_activation_function="RELU_N1_TO_1">']
plain arithmetic:
  types: [float, int8, int32]
  inputs: $type[4,8] x, $type[4,8] v
  nodes: y = tflite.$each(x, v)
  outputs: y
  each: [ADD, SUB, MUL, DIV, MAXIMUM, FLOOR_DIV, 'ADD<fused_activation_function="RELU">']
onnx arithmetic:
  types: *quantized
  inputs: *pair
  nodes: Y = $each(x, v)
  each: [Add, Sub, Mul, Max, Min, PRelu]
onnx division:
  inputs: *pair
  constants: float[] c = 2
  nodes: Y = Div(x, $each)
  each: [v, c]
onnx squared difference: {inputs: *pair, nodes: "d = Sub(x, v); Y = Mul(d, d)"}
broadcast:
  inputs: $type[2,1,6,8] X, $type[$each] V
  nodes: Y = tflite.MUL(x, v)
  each: ["1", "8", "4,1,1", "1,4,6,8", "3,1,1,1,1"]
scalar:
  inputs: $type$each X
  nodes: Y = tflite.ADD(x, x)
  each: ["[1]", "", "[70000]", "[2,2,2,2,2,2]"]
huge scale:
  inputs: *map
  constants: float[] t = $each
  nodes: a = Add(x, x); y = QuantizeLinear(a, t, z)
  outputs: y
  each: [4e9, 4.3e9]
two formats:
  inputs: *pair
  constants: float[] t = 0.5
  nodes: u = DequantizeLinear(V, t); Y = $each(x, u)
  each: [tflite.MAXIMUM, tflite.MINIMUM, tflite.CONCATENATION<axis=3>, Max, Concat<axis=1>]

# Conversions and truths.
requantize:
  types: *quantized
  inputs: $each[4,8] X
  nodes: Y = tflite.QUANTIZE(x)
  each: *quantized
float ends: {inputs: "float[1,8] f", nodes: "X = Identity(f); R = Tanh(x); y = Identity(r)", outputs: y}
comparison:
  types: *quantized
  inputs: *pair
  nodes: c = tflite.$each(x, v); Y = tflite.SELECT_V2(c, x, v)
  each: [EQUAL, NOT_EQUAL, GREATER, GREATER_EQUAL, LESS, LESS_EQUAL]
onnx comparison:
  inputs: *pair
  nodes: c = $each(x, v); Y = Where(c, x, v)
  each: [Equal, Greater, GreaterOrEqual, Less, LessOrEqual]
logic:
  inputs: *pair
  nodes: c = Less(x, v); d = Equal(x, v); e = $each; Y = Where(e, x, v)
  each: ["And(c, d)", "Or(c, d)", "Xor(c, d)", Not(c)]
reduced truths:
  inputs: *pair
  constants: int32[1] axes = 3
  nodes: c = tflite.LESS(x, v); e = tflite.$each<keep_dims=1>(c, axes); Y = tflite.SELECT_V2(e, x, v)
  each: [REDUCE_ANY, REDUCE_ALL]
truth as a result: {inputs: *pair, nodes: "y = Greater(x, v)", outputs: y}
truth as an input: {inputs: "$type[4] X, bool[4] c", nodes: "Y = Where(c, x, x)"}
cast:
  inputs: $each[4,8] x
  nodes: y = tflite.CAST<out_data_type="INT32">(x)
  outputs: y
  each: [int8, int16, int32, float]

# Convolutions.
conv:
  types: *quantized
  inputs: $type[1,8,24,24] X
  constants: int8[8,8,3,3] W
  nodes: Y = Conv<$each>(x, w)
  each: ["strides=[3,3],pads=[1,1,1,1]", "strides=[5,5]", "dilations=[5,5]"]
conv stride:
  inputs: $type[1,4,25,25] X
  constants: int8[4,4,3,3] W
  nodes: &conv Y = Conv<$each>(x, w)
  each: ['strides=[3,3],auto_pad="SAME_UPPER"', 'strides=[4,3],auto_pad="SAME_UPPER"', 'strides=[3,4],auto_pad="SAME_UPPER"',
         'strides=[25,25],auto_pad="SAME_UPPER"', "strides=[4,4],pads=[2,2,2,2]", "strides=[4,4],pads=[1,1,1,1]",
         "strides=[3,3],dilations=[2,2]", "strides=[4,1],dilations=[1,2]", "strides=[1,4],dilations=[2,2]"]
conv of a row:
  inputs: $type[1,4,33] X
  constants: int8[4,4,9] W
  nodes: *conv
  each: ["strides=[8]", "strides=[8],pads=[4,4]", "strides=[3],pads=[4,4]"]
conv kernel:
  inputs: $type[1,1,70,70] X
  constants: int8[2,1,$each] W
  nodes: &weighted Y = Conv(x, w)
  each: ["65,1", "1,65", "65,65"]
conv input:
  inputs: $type[$each] X
  constants: int8[2,2,1,1] W
  nodes: *weighted
  each: ["3,2,4,4", "1,2,1,65537"]
conv groups:
  inputs: $type[1,8,8,8] X
  constants: int8[8,2,3,3] W
  nodes: Y = Conv<group=4,strides=[$each]>(x, w)
  each: ["1,1", "4,4"]
conv of a volume: {inputs: "$type[1,2,4,4,4] X", constants: "int8[2,2,2,2,2] W", nodes: *weighted}
conv weight sum:
  types: [int8, int16]
  inputs: $type[1,$each,2,2] X
  constants: int8[1,$each,2,2] W = 127
  nodes: *weighted
  each: [16384, 16385]
conv weight type:
  inputs: $type[1,4,4,4] X
  constants: $each[4,1,1,4] W, int32[4] B
  nodes: &lite_conv Y = tflite.CONV_2D<padding="VALID",stride_h=1,stride_w=1>(x, w, b)
  each: [int8, uint8, int16]
conv weights at run time: {inputs: "$type[1,4,4,4] X, int8[4,1,1,4] W", constants: "int32[4] B", nodes: *lite_conv}
conv bias at run time: {inputs: "$type[1,4,4,4] X, int32[4] b", constants: "int8[4,1,1,4] W", nodes: *lite_conv}
conv bias type:
  inputs: $type[1,4,4,4] X
  constants: int8[4,1,1,4] W, $each
  nodes: *lite_conv
  each: ["int64[4] b = 1099511627775", "int64[4] b = 1099511627776", "int64[4] b = 281474976710656", "int16[4] b"]
conv of floats:
  inputs: float[1,4,4,4] x
  constants: int8[4,1,1,4] W, float[4,1,1,4] f, float[4] b
  nodes: y = tflite.CONV_2D<padding="VALID",stride_h=1,stride_w=1>(x, $each, b)
  outputs: y
  each: [w, f]
conv activation:
  inputs: $type[1,4,4,4] X
  constants: int8[4,1,1,4] W, int32[4] B
  nodes: Y = tflite.CONV_2D<padding="VALID",stride_h=1,stride_w=1,fused_activation_function="$each">(x, w, b)
  each: [RELU, RELU6, RELU_N1_TO_1, TANH]
conv with no quantizer before its activation:
  inputs: $type[1,4,4,4] X
  constants: int8[4,4,1,1] W
  nodes: c = Conv(x, w); Y = $each(c)
  each: [Relu, LeakyRelu, HardSwish, HardSigmoid, Sigmoid]
depthwise:
  types: *quantized
  inputs: $type[1,4,16,16] X
  constants: int8[8,1,3,3] W
  nodes: Y = Conv<group=4,$each>(x, w)
  each: ["strides=[3,3]", "strides=[4,1]", "strides=[1,4]", "dilations=[4,4]"]
dilation by batches:
  inputs: $type[1,8,8,4] X
  constants: int8[1,3,3,4] W, int32[4] B, int32[2] block = 2, int32[2,2] more = 2, int32[2,2] less = 0
  nodes: >-
    P = tflite.SPACE_TO_BATCH_ND(x, block, more); C = tflite.$each; Y = tflite.BATCH_TO_SPACE_ND(c, block, less)
  each: ['DEPTHWISE_CONV_2D<padding="VALID",stride_h=1,stride_w=1,depth_multiplier=1>(p, w, b)',
         'DEPTHWISE_CONV_2D<padding="VALID",stride_h=1,stride_w=1,depth_multiplier=1,fused_activation_function="RELU">(p, w, b)',
         'CONV_2D<padding="VALID",stride_h=1,stride_w=1>(p, w, "")', RELU(p)]
deconv:
  types: *quantized
  inputs: $type[1,4,5,5] X
  constants: int8[4,4,4,4] W
  nodes: &deconv Y = ConvTranspose<$each>(x, w)
  each: ["strides=[1,1]", "strides=[2,2]", "strides=[2,2],pads=[1,1,1,1]", "strides=[2,2],pads=[2,2,2,2]", "strides=[3,3]",
         "strides=[1,2]", "group=2", "strides=[2,2],output_padding=[1,1]"]
deconv of a row:
  inputs: $type[1,4,$each] X
  constants: int8[4,4,1,2] W
  nodes: Y = ConvTranspose<strides=[1,2]>(x, w)
  each: ["1,5", "2,5"]
deconv of a column:
  inputs: $type[1,4,$each] X
  constants: int8[4,4,2,1] W
  nodes: Y = ConvTranspose<strides=[2,1]>(x, w)
  each: ["5,1", "5,2"]
deconv of one tap:
  inputs: $type[1,4,5,5] X
  constants: int8[4,4,1,1] W
  nodes: *deconv
  each: ["strides=[2,2]", "strides=[2,2],output_padding=[1,1]"]

# Matrix products.
dense:
  types: *quantized
  inputs: $type[$each,8] X
  constants: int8[8,4] W
  nodes: &product Y = MatMul(x, w)
  each: ["1", "5", "2,5", "2,3,5"]
dense depth:
  inputs: $type[1,$each] X
  constants: int8[$each,1] W
  nodes: *product
  each: [65536, 65537]
dense weight sum: {inputs: "$type[1,65536] X", constants: "int8[65536,1] W = $each", nodes: *product, each: [127, -128]}
dense weights at run time:
  types: *quantized
  inputs: $type[2,8] X, int8[4,8] W
  nodes: Y = tflite.FULLY_CONNECTED<keep_num_dims=0>(x, w)
product:
  types: *quantized
  inputs: $type[2,3,8,8] X, $type[2,1,8,8] W
  nodes: Y = $each(x, w)
  each: [MatMul, tflite.BATCH_MATMUL<adj_x=0>, tflite.BATCH_MATMUL<adj_y=1>]
product depth: {inputs: "$type[1,$each] X, $type[$each,1] W", nodes: *product, each: [65536, 65537]}
product columns: {inputs: "$type[1,2] X, $type[2,65537] W", nodes: *product}
scales by channel:
  inputs: $type[1,2,4] X
  constants: int8[4,4] K, float[4] t = {1, 2, 3, 4}
  nodes: u = DequantizeLinear<axis=1>(K, t); Y = $each(x, u)
  each: [MatMul, tflite.BATCH_MATMUL<adj_x=0>]

# Pools and reductions.
pool:
  types: *quantized
  inputs: $type[1,4,18,18] X
  nodes: Y = $each(x)
  each: ["MaxPool<kernel_shape=[5,5],strides=[5,5]>", "AveragePool<kernel_shape=[5,5],strides=[5,5]>", GlobalMaxPool,
         GlobalAveragePool]
padded max:
  inputs: $type[1,4,18,18] X
  nodes: Y = MaxPool<auto_pad="SAME_UPPER",$each>(x)
  each: &windows ["kernel_shape=[8,8]", "kernel_shape=[9,2]", "kernel_shape=[2,9]", "kernel_shape=[5,5],strides=[3,3]",
                  "kernel_shape=[5,5],strides=[4,3]", "kernel_shape=[5,5],strides=[3,4]", "kernel_shape=[5,5],strides=[18,2]"]
padded average: {inputs: "$type[1,4,18,18] X", nodes: 'Y = AveragePool<auto_pad="SAME_UPPER",$each>(x)', each: *windows}
average with its padding:
  inputs: $type[1,4,18,18] X
  nodes: Y = AveragePool<kernel_shape=[9,9],pads=[4,4,4,4],count_include_pad=1>(x)
max window:
  inputs: $type[1,1,258,300] X
  nodes: Y = MaxPool<kernel_shape=[$each]>(x)
  each: &large ["256,1", "257,1", "1,300", "256,256", "256,257"]
average window: {inputs: "$type[1,1,258,300] X", nodes: "Y = AveragePool<kernel_shape=[$each]>(x)", each: *large}
reduction:
  types: *quantized
  inputs: *map
  constants: int32[2] map = {1, 2}, int32[1] last = 3
  nodes: Y = tflite.$each
  each: ["MEAN<keep_dims=1>(x, map)", "MEAN<keep_dims=1>(x, last)", "SUM<keep_dims=1>(x, map)", "SUM<keep_dims=0>(x, last)",
         "REDUCE_MAX<keep_dims=0>(x, map)", "REDUCE_MIN<keep_dims=1>(x, last)", "REDUCE_PROD<keep_dims=1>(x, last)"]
onnx reduction:
  inputs: *map
  constants: int64[2] map = {2, 3}, int64[1] channels = 1
  nodes: Y = $each
  each: ["ReduceMean(x, map)", "ReduceMean(x, channels)", "ReduceSum(x, channels)", "ReduceMax(x, map)", "ReduceMin(x, map)",
         "ReduceMax<keepdims=0>(x)", "ReduceL2(x, map)"]
mean of the last axis:
  inputs: $type[$each] X
  constants: int32[1] last = -1
  nodes: Y = tflite.MEAN<keep_dims=1>(x, last)
  each: ["8", "4,8", "1,4,8", "2,4,8", "1,4,1,8", "2,1,1,8", "2,4096", "2,4097"]
mean of a map:
  inputs: $type[$each] X
  nodes: &mean Y = GlobalAveragePool(x)
  each: ["2,2,4,4", "1,1,4096,2", "1,1,4097,2", "1,1,2,4097"]
mean count: {types: [int16], inputs: "$type[1,1,$each,256] X", nodes: *mean, each: [256, 257]}
argmax:
  types: *quantized
  inputs: $type[1,4,8] X
  constants: int32[] axis = $each
  nodes: y = tflite.ARG_MAX<output_type="INT32">(x, axis)
  outputs: y
  each: [1, 2]
argmax of floats: {inputs: "float[4,8] x", constants: "int32[] axis", nodes: 'y = tflite.ARG_MAX<output_type="INT32">(x, axis)', outputs: y}
onnx argmax:
  inputs: $type[$each] X
  nodes: y = ArgMax<axis=1,keepdims=0>(x)
  outputs: y
  each: ["1,127,2,2", "1,128,2,2", "2,4,2,2", "4,8"]
ranking:
  inputs: $type[4,8] X
  constants: int32[] one
  nodes: $each
  outputs: y
  each: ['y = tflite.ARG_MIN<output_type="INT32">(x, one)', "t, y = tflite.TOPK_V2(x, one)"]
softmax:
  inputs: $type[$each] X
  nodes: Y = tflite.SOFTMAX<beta=1.0>(x)
  each: ["256,256,2", "256,257,2", "65537,2", "1,65536", "1,65537"]

# Resizing.
nearest:
  inputs: $type[1,2,4,4] X
  constants: &size int64[4] size = {1, 2, $each}
  nodes: Y = Resize<coordinate_transformation_mode="asymmetric",nearest_mode="floor">(x, "", "", size)
  each: &sizes ["4,4", "8,8", "16,16", "32,32", "64,64", "12,12", "2,2", "4,8", "8,16"]
linear:
  inputs: $type[1,2,4,4] X
  constants: *size
  nodes: &linear Y = Resize<mode="linear",coordinate_transformation_mode="asymmetric">(x, "", "", size)
  each: *sizes
linear by half pixels:
  types: [int8, int16]
  inputs: $type[1,2,4,4] X
  constants: *size
  nodes: Y = Resize<mode="linear">(x, "", "", size)
  each: ["8,8", "16,16", "12,12", "8,16"]
linear by corners:
  inputs: $type[1,2,4,4] X
  constants: *size
  nodes: Y = Resize<mode="linear",coordinate_transformation_mode="align_corners">(x, "", "", size)
  each: ["7,7", "8,8", "25,25", "49,49", "1,7"]
linear of a row: {inputs: "$type[1,2,1,4] X", constants: *size, nodes: *linear, each: ["1,8", "2,8", "1,12", "3,8"]}
linear of a pixel: {inputs: "$type[1,2,1,1] X", constants: *size, nodes: *linear, each: ["13,7"]}
resize factor:
  inputs: $type[1,2,2,1] X
  constants: int32[2] size = {2, $each}
  nodes: Y = tflite.RESIZE_NEAREST_NEIGHBOR<half_pixel_centers=1>(x, size)
  each: [2048, 2050]
resize to the same size:
  inputs: $type[1,4,4,2] X
  constants: int32[2] size = 4
  nodes: Y = tflite.RESIZE_BILINEAR<half_pixel_centers=$each>(x, size)
  each: [0, 1]
other resizes:
  inputs: $type[1,2,4,4] X
  constants: int64[4] wider = {1, 2, 8, 8}, int64[4] deeper = {1, 4, 8, 8}
  nodes: Y = Resize$each
  each: ['<mode="cubic">(x, "", "", wider)', '(x, "", "", deeper)']

# Moving data.
movement:
  types: *quantized
  inputs: *pair
  constants: &settings >-
    int32[1] one, int32[1] flat = 192, int32[4] order = {0, 3, 1, 2}, int32[4] zeros = 0, int32[4] ones, int32[4,2] pads,
    int32[4] twice = {2, 4, 6, 8}, int32[2] rows = 0
  nodes: Y = tflite.$each
  each: ["RESHAPE(x, flat)", "SQUEEZE<squeeze_dims=[0]>(x)", "EXPAND_DIMS(x, one)", "TRANSPOSE(x, order)", "SLICE(x, zeros, ones)",
         "PAD(x, pads)", "TILE(x, twice)", "BROADCAST_TO(x, twice)", "REVERSE_V2(x, one)", "GATHER<axis=0>(x, rows)",
         "GATHER<axis=1>(x, rows)", "EMBEDDING_LOOKUP(rows, x)", "GATHER_ND(x, rows)", "CONCATENATION<axis=0>(x, v)",
         "PACK<values_count=2,axis=1>(x, v)", "UNPACK<num=1,axis=0>(x)"]
plain movement:
  types: [float, int8, int32, int64]
  inputs: $type[1,4,6,8] x
  constants: *settings
  nodes: y = tflite.$each
  outputs: y
  each: ["RESHAPE(x, flat)", "EXPAND_DIMS(x, one)", "TRANSPOSE(x, order)", "SLICE(x, zeros, ones)", "PAD(x, pads)",
         "GATHER<axis=0>(x, rows)", "CONCATENATION<axis=0>(x, x)"]
onnx movement:
  inputs: *pair
  constants: int64[1] one, int64[1] flat = 192, int64[4] twice = {2, 4, 6, 8}, int64[2] rows = 0, int64[] first = 0
  nodes: Y = $each
  each: ["Reshape(x, flat)", Flatten(x), Squeeze(x), "Unsqueeze(x, one)", "Transpose<perm=[0,2,3,1]>(x)", Transpose(x),
         "Tile(x, twice)", "Expand(x, twice)", "Gather(x, rows)", "Gather<axis=2>(x, rows)", "Gather<axis=2>(x, first)",
         "Concat<axis=1>(x, v)", DepthToSpace<blocksize=2>(x), 'DepthToSpace<blocksize=2,mode="CRD">(x)',
         SpaceToDepth<blocksize=2>(x)]
split:
  inputs: *map
  constants: int64[2] sizes = {$each}
  nodes: Y, U = Split<axis=1>(x, sizes)
  outputs: Y, U
  each: ["2,2", "1,3"]
settings at run time:
  inputs: int32[4,4] x, int32[2] given
  nodes: y = tflite.$each(x, given)
  outputs: int32[4,4] y
  each: [TRANSPOSE, RESHAPE]
slice steps:
  inputs: *map
  constants: int32[4] begin = 0, int32[4] steps = {$each}
  nodes: Y = tflite.STRIDED_SLICE<begin_mask=15,end_mask=15>(x, begin, begin, steps)
  each: ["1,1,1,1", "1,2,3,1", "2,1,1,1", "1,1,1,2", "1,1,-1,1"]
onnx slice:
  inputs: $type[1,4,6,8] X
  constants: int8[4,4,1,1] W, int64[1] start = 0, int64[1] end = 4, int64[1] axis = $each, int64[1] step = 2
  nodes: C = Conv(x, w); Y = Slice(c, start, end, axis, step)
  each: [1, 2, 3]
onnx reversal:
  inputs: *map
  constants: int64[1] start = -1, int64[1] end = -9, int64[1] axis = 3, int64[1] step = -1
  nodes: Y = Slice(x, start, end, axis, step)
onnx pad:
  inputs: *map
  constants: int64[8] thin = {0, 0, 1, 1, 0, 0, 1, 1}, int64[8] thick = {0, 0, 2, 2, 0, 0, 2, 2},
    int64[8] all = {1, 1, -1, 1, 0, 0, 1, 1}, float[] value = 1
  nodes: Y = Pad$each
  each: ["(x, all)", "(x, thin, value)", '<mode="reflect">(x, thick)', '<mode="edge">(x, thin)', '<mode="edge">(x, thick)',
         '<mode="wrap">(x, thin)']
transpose extent:
  inputs: $type[$each] X
  nodes: Y = Transpose(x)
  each: ["65536,2", "65537,2", "2,256,256,2", "2,256,257,2"]
transpose of int32:
  inputs: int32[1,2,3,4] x
  constants: int32[4] order = {$each}
  nodes: y = tflite.TRANSPOSE(x, order)
  outputs: y
  each: ["0,2,1,3", "0,1,3,2", "0,3,2,1"]
scatter:
  inputs: $type[2,8] X
  constants: int32[2,1] rows = {$each}, int32[2] shape = {4, 8}
  nodes: Y = tflite.SCATTER_ND(rows, x, shape)
  each: ["0,3", "1,1"]
onnx scatter: {inputs: "$type[4,8] X, $type[1,8] V", constants: "int64[1,1] row", nodes: "Y = ScatterND(x, row, v)"}

# Blocks of networks.
residual block:
  types: *quantized
  inputs: $type[1,8,8,8] X
  constants: int8[8,8,3,3] W, int8[8,1,3,3] K, float[] low = 0, float[] high = 6
  nodes: >-
    a = Conv<pads=[1,1,1,1]>(x, w); B = Clip(a, low, high); C = Conv<group=8,pads=[1,1,1,1]>(b, k); d = Add(c, x); Y = Relu(d)
squeeze and excite:
  inputs: $type[1,8,8,8] X
  constants: int8[8,8,1,1] W
  nodes: M = GlobalAveragePool(x); C = Conv(m, w); G = Sigmoid(c); Y = Mul(x, g)
detection head:
  inputs: $type[1,8,4,4] X
  constants: int8[12,8,1,1] W, int64[3] boxes = {1, 48, 4}
  nodes: C = Conv(x, w); t = Transpose<perm=[0,2,3,1]>(c); R = Reshape(t, boxes); J = Concat<axis=1>(r, r); Y = Sigmoid(j)
attention:
  types: [int8, int16]
  inputs: $type[1,6,8] X
  constants: int8[8,8] W
  nodes: Q = MatMul(x, w); K = Transpose<perm=[0,2,1]>(q); A = MatMul(q, k); P = Softmax(a); Y = MatMul(p, x)
layer norm in steps:
  inputs: $type[1,6,8] X
  constants: int64[1] last = 2
  nodes: >-
    M = ReduceMean(x, last); D = Sub(x, m); Q = Mul(d, d); V = ReduceMean(q, last); r = Sqrt(v); I = Reciprocal(r); Y = Mul(d, i)
island:
  inputs: $type[1,8,4,4] X
  constants: int8[8,8,1,1] W
  nodes: C = Conv(x, w); I = Cos(c); Y = Conv(i, w)
