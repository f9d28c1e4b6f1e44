# What Aidge is asked, beside both sides of each limit in aidge.tests.yaml. A constant is named after
# its shape (w4x3) or its values (i_1_m1 holds 1 and -1), and is random unless it has values.

# Every operator.
one operand:
  inputs: float[1,4,3,5] x
  nodes: y = $each(x)
  each: [Abs, Acos, Acosh, Asin, Asinh, Atan, Atanh, Ceil, Celu, Cos, Cosh, Dropout, Elu, Erf, Exp,
    Flatten, Floor, GlobalAveragePool, GlobalLpPool, GlobalMaxPool, HardSigmoid, HardSwish, Hardmax,
    Identity, IsInf, IsNaN, LeakyRelu, Log, LogSoftmax, LpNormalization, MeanVarianceNormalization, Neg,
    NonZero, RandomNormalLike, RandomUniformLike, Bernoulli, Reciprocal, Relu, Round, Selu, Shape,
    Shrink, Sigmoid, Sign, Sin, Sinh, Size, Softmax, Softplus, Softsign, Sqrt, Squeeze, Tan, Tanh,
    ThresholdedRelu, Transpose, Trilu, ArgMax, ArgMin, Unique, Sum, Max, Min, Mean, ReduceL1, ReduceL2,
    ReduceLogSum, ReduceLogSumExp, ReduceMax, ReduceMean, ReduceMin, ReduceProd, ReduceSum,
    ReduceSumSquare, Clip]
newer operators:
  inputs: float[1,4,3,5] x
  opset: 23
  constants: float[5] w5, float[4] w4, float[4] w4_b, float[2,4,1,1] w2x4x1x1, int64[4] i_1_4_3_3 = {1,
    4, 3, 3}, float[1,2,3,5] w1x2x3x5, float[1] w1
  nodes: y = $each
  each:
    - Gelu(x)
    - Mish(x)
    - RMSNormalization(x, w5)
    - GroupNormalization<num_groups=2>(x, w4, w4_b)
    - Attention(x, x, x)
    - Relu(x)
    - Conv(x, w2x4x1x1)
    - CenterCropPad(x, i_1_4_3_3)
    - DeformConv(x, w2x4x1x1, w1x2x3x5)
    - CastLike(x, w1)
two operands:
  inputs: float[1,4,3,5] x
  constants: float[1,4,3,5] pos_1x4x3x5 = 0.6
  nodes: y = $each(x, pos_1x4x3x5)
  each: [Add, Sub, Mul, Div, Pow, Max, Min, Sum, Mean, "Mod<fmod=1>", PRelu, Equal, Greater,
    GreaterOrEqual, Less, LessOrEqual]
comparison:
  inputs: float[1,4,3,5] x
  constants: float[1,4,3,5] w1x4x3x5
  nodes: m = $each(x, w1x4x3x5) y = Cast<to=1>(m)
  each: [Equal, Greater, GreaterOrEqual, Less, LessOrEqual]
logic:
  inputs: float[1,4,3,5] x
  constants: float[1,4,3,5] w1x4x3x5, float[1,4,3,5] w1x4x3x5_b
  nodes: m = Greater(x, w1x4x3x5) n = Less(x, w1x4x3x5_b) l = $each y = Cast<to=1>(l)
  each: ["And(m, n)", "Or(m, n)", "Xor(m, n)", "Equal(m, n)"]
mask:
  inputs: float[1,4,3,5] x
  constants: float[] fs_0 = 0, float[1,4,3,5] w1x4x3x5, float[] fs_0_b = 0, float[] fs_1 = 1,
    float[1,4,1,1] w1x4x1x1
  nodes: m = Greater(x, fs_0) $each
  each:
    - y = Where(m, x, w1x4x3x5)
    - y = Where(m, x, fs_0_b)
    - y = Where(m, fs_1, fs_0_b)
    - y = Where(m, x, w1x4x1x1)
    - n = Neg(x) y = Where(m, x, n)
    - n = Not(m) y = Cast<to=1>(n)
    - c = Cast<to=1>(m) y = Mul(x, c)
    - y = Not(m)
constant mask:
  inputs: float[1,4,3,5] x
  constants: bool[1,4,3,5] b_1x4x3x5, float[1,4,3,5] w1x4x3x5, bool[3,5] b_3x5
  nodes: y = Where($each)
  each: ["b_1x4x3x5, x, w1x4x3x5", "b_3x5, x, w1x4x3x5"]
bits:
  inputs: uint8[2,6] x
  opset: 18
  constants: uint8[1] u8_1 = {1}
  nodes: y = $each
  each:
    - BitShift<direction="LEFT">(x, u8_1)
    - BitShift<direction="RIGHT">(x, u8_1)
    - BitwiseAnd(x, x)
    - BitwiseNot(x)
other operators:
  inputs: float[1,4,3,5] x
  constants: int64[1] i_2 = {2}, int64[] is_1 = 1, int64[1,4,3,5] i_1x4x3x5, int64[2] i_0_1 = {0, 1},
    float[3,5] w3x5, int64[1,1,3,5] i_1x1x3x5, float[1,1,3,5] w1x1x3x5, int64[1,4,3,1] i_1x4x3x1,
    float[1,4,3,1] w1x4x3x1, float[1,2,2,2] w1x2x2x2, bool[4] b_1_0_1_1 = {1, 0, 1, 1}, float[1,4] w1x4,
    int64[1] i_0 = {0}, int64[] is_4 = 4, float[2] f_0_1 = {0, 1}, float[2,4,1,1] w2x4x1x1, int64[4]
    i_2_4_3_5 = {2, 4, 3, 5}, int64[4] i_1_4_3_5 = {1, 4, 3, 5}, int64[4] i_1_2_1_1 = {1, 2, 1, 1},
    int64[4] i_1_1_2_3 = {1, 1, 2, 3}, int64[4] i_1_2_2_2 = {1, 2, 2, 2}
  nodes: $each
  each:
    - y = LRN<size=3>(x)
    - y = DepthToSpace<blocksize=2>(x)
    - y = DepthToSpace<blocksize=2, mode="CRD">(x)
    - y = SpaceToDepth<blocksize=1>(x)
    - y, n = TopK(x, i_2)
    - y = CumSum(x, is_1)
    - y = LpPool<kernel_shape=[2,2]>(x)
    - y = GatherElements(x, i_1x4x3x5)
    - y = GatherND(x, i_0_1)
    - y = ScatterND(x, i_0_1, w3x5)
    - y = ScatterElements<axis=1>(x, i_1x1x3x5, w1x1x3x5)
    - y = ScatterElements<axis=3, reduction="add">(x, i_1x4x3x1, w1x4x3x1)
    - y = GridSample(x, w1x2x2x2)
    - y = GridSample<mode="nearest">(x, w1x2x2x2)
    - y = Einsum<equation="abcd->abdc">(x)
    - y = Compress<axis=1>(x, b_1_0_1_1)
    - y = RoiAlign(x, w1x4, i_0)
    - y = Hardmax<axis=1>(x)
    - y = Hardmax<axis=-1>(x)
    - a = ArgMax<axis=1>(x) y = OneHot(a, is_4, f_0_1)
    - y = com.microsoft.Gelu(x)
    - y = com.microsoft.FusedConv<activation="Relu">(x, w2x4x1x1)
    - y = Expand(x, i_2_4_3_5)
    - y = Expand(x, i_1_4_3_5)
    - y = Tile(x, i_1_2_1_1)
    - y = Tile(x, i_1_1_2_3)
    - y = Tile(x, i_1_2_2_2)
spectrum:
  inputs: float[1,8,$each] x
  nodes: y = DFT(x)
  each: [1, 2]
spectrum options:
  inputs: float[1,8,1] x
  constants: int64[] is_2 = 2, float[4] w4
  nodes: y = $each
  each: ["DFT<onesided=1>(x)", "DFT<axis=1>(x)", "STFT(x, is_2, w4)"]
recurrent:
  inputs: float[3,1,4] x
  constants: float[1,8,4] w1x8x4, float[1,8,2] w1x8x2, float[1,16] w1x16, float[1,1,2] w1x1x2,
    float[1,1,2] w1x1x2_b, float[1,6,4] w1x6x4, float[1,6,2] w1x6x2, float[1,12] w1x12, float[1,2,4]
    w1x2x4, float[1,2,2] w1x2x2
  nodes: $each
  each:
    - y = LSTM<hidden_size=2>(x, w1x8x4, w1x8x2, w1x16)
    - y = LSTM<hidden_size=2>(x, w1x8x4, w1x8x2, w1x16, , w1x1x2, w1x1x2_b)
    - y = GRU<hidden_size=2>(x, w1x6x4, w1x6x2, w1x12)
    - y = GRU<hidden_size=2>(x, w1x6x4, w1x6x2, w1x12, , w1x1x2)
    - y = RNN<hidden_size=2>(x, w1x2x4, w1x2x2)
    - a, b, c = LSTM<hidden_size=2>(x, w1x8x4, w1x8x2, w1x16, , w1x1x2, w1x1x2_b) y = Relu(b)
suppression:
  inputs: float[1,3,4] x
  constants: float[1,2,3] w1x2x3, int64[1] i_2 = {2}, float[1] f_0p5 = {0.5}
  nodes: y = NonMaxSuppression(x, w1x2x3, i_2, f_0p5)
control flow:
  inputs: float[1,4] x
  constants: bool[] bs_1 = 1
  nodes: y = If<then_branch = t () => (float[1,4] a) {a = Relu(x)}, else_branch = e () => (float[1,4] c)
    {c = Neg(x)}>(bs_1)

# Constants that are computed.
folded:
  inputs: float[1,4,3,5] x
  constants: float[1,4,3,5] w1x4x3x5, float[] fs_2 = 2, float[4] w4, int64[4] i_1_4_1_1 = {1, 4, 1, 1},
    int64[3] i_0_2_3 = {0, 2, 3}, int64[2] i_1_2 = {1, 2}, float[1,4,1,1] w1x4x1x1, float16[1,4,1,1]
    h_1x4x1x1, int64[4] i_1_4_3_5 = {1, 4, 3, 5}, float[] fs_0 = 0, float[] fs_5 = 5, float[] fs_1 = 1
  nodes: $each y = Add(x, c)
  each:
    - c = Exp(w1x4x3x5)
    - c = Sin(w1x4x3x5)
    - c = Elu(w1x4x3x5)
    - c = Mul(w1x4x3x5, fs_2)
    - c = Reshape(w4, i_1_4_1_1)
    - c = Unsqueeze(w4, i_0_2_3)
    - c = Unsqueeze(w4, i_1_2)
    - c = Identity(w1x4x1x1)
    - c = Cast<to=1>(h_1x4x1x1)
    - c = Expand(w1x4x1x1, i_1_4_3_5)
    - c = ConstantOfShape<value=float[1] {2}>(i_1_4_3_5)
    - c = ConstantOfShape(i_1_4_3_5)
    - c = Range(fs_0, fs_5, fs_1)
    - c = Trilu(w1x4x3x5)
    - c = Constant<value=float {2}>()
    - c = Constant<value_float=2.0>()
    - c = Constant<value=float[1,4,1,1] {1,2,3,4}>()
    - k = Constant<value=float[5] {1,2,3,4,5}>() c = Exp(k)
    - s = Shape(x) c = ConstantOfShape<value=float[1] {2}>(s)
    - s = Shape(x) c = Expand(w1x4x1x1, s)
    - s = Size(x) c = Cast<to=1>(s)
computed shape:
  inputs: float[1,4,3,5] x
  constants: int64[1] i_0 = {0}, int64[1] i_m1 = {-1}, int64[] is_0 = 0, int64[1] i_2 = {2}
  nodes: a = Relu(x) s = Shape(a) $each r = Reshape(a, t) y = Sigmoid(r)
  each:
    - t = Identity(s)
    - n = Gather(s, i_0) t = Concat<axis=0>(n, i_m1)
    - n = Gather(s, is_0) u = Unsqueeze(n, i_0) t = Concat<axis=0>(u, i_m1)
    - n = Slice(s, i_0, i_2) t = Concat<axis=0>(n, i_m1)
    - k = Constant<value=int64 {0}>() n = Gather(s, k) z = Constant<value=int64[1] {0}>() u =
      Unsqueeze(n, z) m = Constant<value=int64[1] {-1}>() t = Concat<axis=0>(u, m)
own shape:
  inputs: float[1,4,3,5] x
  nodes: a = Relu(x) s = Shape(a) y = Reshape(a, s)
joined shape:
  inputs: float[1,4,3,5] x
  constants: int64[1] i_1 = {1}, int64[1] i_m1 = {-1}
  nodes: t = Concat<axis=0>(i_1, i_m1) y = Reshape(x, t)
constant node:
  inputs: float[1,4,3,5] x
  constants: float[4,4,1,1] w4x4x1x1, float[2] w2, float[2,4,1,1] w2x4x1x1
  nodes: a = Conv(x, w4x4x1x1) $each
  each:
    - k = Constant<value=int64[2] {1,-1}>() y = Reshape(a, k)
    - l = Constant<value=float {0}>() u = Constant<value=float {0.5}>() y = Clip(a, l, u)
    - k = Constant<value=float[4] {1,1,2,2}>() y = Resize(a, , k)
    - k = Constant<value=int64[8] {0,0,1,1,0,0,1,1}>() y = Pad(a, k)
    - k = Constant<value=int64[2] {1,3}>() y, z = Split<axis=1>(a, k)
    - k = Constant<value=int64[1] {1}>() y = ReduceSum(a, k)
    - k = Constant<value=int64[1] {0}>() y = Unsqueeze(a, k)
    - k = Constant<value=int64[1] {0}>() y = Squeeze(a, k)
    - k = Constant<value=int64 {1}>() y = Gather<axis=1>(a, k)
    - k = Constant<value=int64[1] {1}>() e = Constant<value=int64[1] {3}>() s = Constant<value=int64[1]
      {1}>() y = Slice(a, k, e, s)
    - k = Constant<value=float[2,4,1,1] {1,2,3,4,5,6,7,8}>() y = Conv(a, k)
    - k = Constant<value=float[2,4,1,1] {1,2,3,4,5,6,7,8}>() y = Conv<kernel_shape=[1,1]>(a, k)
    - k = Constant<value=float[4,1,1,1] {1,2,3,4}>() y = Conv<kernel_shape=[1,1], group=4>(a, k)
    - k = Identity(w2) y = Conv(a, w2x4x1x1, k)
    - k = Constant<value=int64[4] {1,2,1,1}>() y = Tile(a, k)

# Convolutions and pools.
conv:
  inputs: float[1,4,7,8] x
  constants: float[6,4,3,3] w6x4x3x3, float[6] w6
  nodes: y = Conv<$each>(x, w6x4x3x3, w6)
  each:
    - strides=[1,1]
    - strides=[2,1]
    - strides=[4,4]
    - pads=[1,1,1,1]
    - pads=[0,1,0,1]
    - pads=[1,0,0,2]
    - pads=[0,0,1,1], strides=[2,2]
    - pads=[3,3,3,3]
    - dilations=[2,2]
    - dilations=[1,2]
    - dilations=[2,2], pads=[2,2,2,2]
    - dilations=[2,2], strides=[2,2], pads=[1,1,1,1]
    - auto_pad="VALID"
    - auto_pad="SAME_UPPER"
    - auto_pad="SAME_LOWER"
    - auto_pad="SAME_UPPER", strides=[2,2]
    - auto_pad="SAME_UPPER", strides=[1,2]
    - auto_pad="SAME_LOWER", strides=[1,2]
    - auto_pad="SAME_UPPER", strides=[4,4]
conv kernel:
  inputs: float[1,4,7,8] x
  constants: float[6,4,1,3] w6x4x1x3, float[6,4,5,1] w6x4x5x1, float[6,4,7,8] w6x4x7x8, float[6,4,2,2]
    w6x4x2x2, float[6,4,1,1] w6x4x1x1, float[4,1,3,3] w4x1x3x3, float[4] w4, float[4,1,1,5] w4x1x1x5,
    float[8,1,3,3] w8x1x3x3, float[8] w8, float[4,2,3,3] w4x2x3x3
  nodes: y = $each
  each:
    - Conv(x, w6x4x1x3)
    - Conv<pads=[2,0,2,0]>(x, w6x4x5x1)
    - Conv(x, w6x4x7x8)
    - Conv<auto_pad="SAME_UPPER">(x, w6x4x2x2)
    - Conv<auto_pad="SAME_UPPER", strides=[2,2]>(x, w6x4x1x1)
    - Conv<strides=[2,2]>(x, w6x4x1x1)
    - Conv(x, x)
    - Conv<group=4>(x, w4x1x3x3)
    - Conv<group=4, dilations=[2,2], pads=[2,2,2,2]>(x, w4x1x3x3, w4)
    - Conv<group=4, dilations=[2,2]>(x, w4x1x3x3, w4)
    - Conv<group=4, strides=[2,2], pads=[0,0,1,1]>(x, w4x1x3x3)
    - Conv<group=4, strides=[2,1], pads=[0,2,0,2]>(x, w4x1x1x5)
    - Conv<group=4>(x, w8x1x3x3)
    - Conv<group=4, pads=[1,1,1,1]>(x, w8x1x3x3, w8)
    - Conv<group=2>(x, w4x2x3x3)
conv 1-D:
  inputs: float[1,4,9] x
  constants: float[6,4,3] w6x4x3, float[6] w6, float[4,1,3] w4x1x3, float[4,3,2] w4x3x2, float[3] w3,
    float[4,3,4] w4x3x4, float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5,
    0.7}, float[3] f_1_1_2 = {1, 1, 2}, int64[6] i_0_0_1_0_0_2 = {0, 0, 1, 0, 0, 2}
  nodes: y = $each
  each:
    - Conv(x, w6x4x3)
    - Conv<pads=[2,0]>(x, w6x4x3, w6)
    - Conv<strides=[2], pads=[1,1]>(x, w6x4x3, w6)
    - Conv<dilations=[2], pads=[2,2]>(x, w6x4x3)
    - Conv<dilations=[2]>(x, w6x4x3)
    - Conv<group=4, pads=[1,1]>(x, w4x1x3)
    - ConvTranspose<strides=[2]>(x, w4x3x2, w3)
    - ConvTranspose<strides=[2], pads=[1,1]>(x, w4x3x4)
    - MaxPool<kernel_shape=[3], strides=[2]>(x)
    - MaxPool<kernel_shape=[3], pads=[1,1]>(x)
    - AveragePool<kernel_shape=[3], strides=[2]>(x)
    - AveragePool<kernel_shape=[3], pads=[1,1]>(x)
    - AveragePool<kernel_shape=[3], pads=[1,1], count_include_pad=1>(x)
    - GlobalAveragePool(x)
    - InstanceNormalization(x, w4, w4_b)
    - BatchNormalization(x, w4, w4_b, w4_c, pos_4)
    - Resize(x, , f_1_1_2)
    - Pad(x, i_0_0_1_0_0_2)
five axes:
  inputs: float[1,2,3,4,5] x
  constants: float[1,2,3,4,5] w1x2x3x4x5, int64[4] i_1_6_4_5 = {1, 6, 4, 5}, float[2,2,1,1,1]
    w2x2x1x1x1, float[5,2] w5x2, float[2] w2, float[2] w2_b, float[2] w2_c, float[2] pos_2 = {0.3, 0.9}
  nodes: y = $each
  each:
    - Relu(x)
    - Add(x, w1x2x3x4x5)
    - Transpose<perm=[0,2,1,3,4]>(x)
    - Reshape(x, i_1_6_4_5)
    - ConvTranspose(x, w2x2x1x1x1)
    - AveragePool<kernel_shape=[2,2,2]>(x)
    - GlobalAveragePool(x)
    - Softmax(x)
    - MatMul(x, w5x2)
    - BatchNormalization(x, w2, w2_b, w2_c, pos_2)
    - Conv(x, w2x2x1x1x1)
conv transpose:
  inputs: float[1,4,3,5] x
  constants: float[4,2,3,3] w4x2x3x3, float[2] w2
  nodes: y = ConvTranspose<$each>(x, w4x2x3x3, w2)
  each:
    - strides=[1,1]
    - strides=[2,2]
    - strides=[2,1]
    - strides=[2,2], pads=[1,1,1,1], output_padding=[1,1]
    - strides=[2,2], output_padding=[1,1]
    - pads=[1,0,0,1]
    - dilations=[2,2]
    - group=1, auto_pad="SAME_UPPER", strides=[2,2]
    - auto_pad="VALID"
    - strides=[2,2], output_shape=[6,10]
conv transpose more:
  inputs: float[1,4,3,5] x
  constants: float[4,2,2,2] w4x2x2x2, float[4,1,2,2] w4x1x2x2, float[4,2,3,3] w4x2x3x3, float[2] w2,
    float[2] w2_b, float[2] w2_c, float[2] pos_2 = {0.3, 0.9}
  nodes: $each
  each:
    - y = ConvTranspose<strides=[2,2]>(x, w4x2x2x2)
    - y = ConvTranspose<group=4>(x, w4x1x2x2)
    - y = ConvTranspose<group=2>(x, w4x1x2x2)
    - a = Relu(x) y = ConvTranspose<auto_pad="SAME_UPPER", strides=[2,2]>(a, w4x2x3x3)
    - a = Relu(x) y = ConvTranspose<output_shape=[6,10], strides=[2,2]>(a, w4x2x3x3)
    - a = ConvTranspose<strides=[2,2]>(x, w4x2x2x2) y = BatchNormalization(a, w2, w2_b, w2_c, pos_2)
max pool:
  inputs: float[1,4,7,8] x
  opset: 19
  nodes: y = MaxPool<kernel_shape=$each>(x)
  each:
    - "[2,2]"
    - "[2,3], strides=[2,1]"
    - "[3,3], pads=[1,1,1,1]"
    - "[3,3], pads=[0,0,1,1], strides=[2,2]"
    - "[3,3], strides=[2,2], ceil_mode=1"
    - "[3,3], strides=[2,2], ceil_mode=1, pads=[1,1,1,1]"
    - "[2,2], dilations=[2,2]"
    - "[2,2], dilations=[1,1], storage_order=0"
    - "[2,2], storage_order=1"
    - "[3,3], pads=[1,1,1,1], storage_order=0"
    - "[3,3], pads=[1,1,1,1], storage_order=1"
    - "[3,3], pads=[1,1,1,1], dilations=[1,1], ceil_mode=0"
    - "[3,3], pads=[1,1,1,1], dilations=[2,2]"
    - '[3,3], auto_pad="SAME_UPPER"'
    - '[2,2], auto_pad="SAME_UPPER"'
    - '[2,2], auto_pad="SAME_LOWER"'
    - '[1,3], strides=[1,2], auto_pad="SAME_UPPER"'
    - '[2,2], strides=[2,2], auto_pad="SAME_UPPER"'
    - "[7,8]"
    - "[1,1], strides=[2,2]"
max pool indices:
  inputs: float[1,4,6,6] x
  outputs: y, n
  nodes: y, n = MaxPool<kernel_shape=[2,2]>(x)
average pool:
  inputs: float[1,4,7,8] x
  opset: 19
  nodes: y = AveragePool<kernel_shape=$each>(x)
  each:
    - "[2,2]"
    - "[2,3], strides=[2,1]"
    - "[3,3], pads=[1,1,1,1]"
    - "[3,3], pads=[1,1,1,1], count_include_pad=1"
    - "[3,3], pads=[0,0,1,1], strides=[2,2]"
    - "[3,3], pads=[0,0,1,1], strides=[2,2], count_include_pad=1"
    - "[2,2], strides=[2,2], ceil_mode=1"
    - "[2,2], strides=[2,2], ceil_mode=1, count_include_pad=1"
    - "[1,2], strides=[1,2], ceil_mode=1"
    - "[2,2], dilations=[2,2]"
    - '[3,3], auto_pad="SAME_UPPER"'
    - "[7,8]"
    - "[3,3], pads=[1,1,1,1], ceil_mode=0, count_include_pad=1, dilations=[1,1]"
batch:
  inputs: float[2,4,3,5] x
  constants: float[4,4,3,3] w4x4x3x3, float[4,1,3,3] w4x1x3x3, float[4,2,2,2] w4x2x2x2, float[4]
    f_1_1_2_2 = {1, 1, 2, 2}, float[3,60] w3x60, float[4] w4, float[4] w4_b, float[4] w4_c, float[4]
    pos_4 = {0.3, 0.9, 0.5, 0.7}
  nodes: $each
  each:
    - y = Conv<pads=[1,1,1,1]>(x, w4x4x3x3)
    - y = Conv<group=4>(x, w4x1x3x3)
    - y = MaxPool<kernel_shape=[2,2]>(x)
    - y = GlobalAveragePool(x)
    - y = ConvTranspose(x, w4x2x2x2)
    - y = Resize(x, , f_1_1_2_2)
    - a = Flatten(x) y = Gemm<transB=1>(a, w3x60)
    - y = BatchNormalization(x, w4, w4_b, w4_c, pos_4)
    - y = InstanceNormalization(x, w4, w4_b)

# Products.
gemm:
  inputs: float[3,8] x
  constants: float[5,8] w5x8, float[5] w5, float[8,5] w8x5, float[8,8] w8x8, float[8] w8, float[3,5]
    w3x5, float[5,3] w5x3, float[1,5] w1x5, float[3,1] w3x1, float[1] w1, float[] fs_1 = 1, float[2,8,5]
    w2x8x5
  nodes: y = $each
  each:
    - Gemm<transB=1>(x, w5x8, w5)
    - Gemm<transB=1>(x, w5x8)
    - Gemm(x, w8x5, w5)
    - Gemm(x, w8x5)
    - Gemm<transB=0>(x, w8x5, w5)
    - Gemm(x, w8x8, w8)
    - Gemm<transA=1>(x, w3x5, w5)
    - Gemm<transA=1, transB=1>(x, w5x3, w5)
    - Gemm<transB=1, alpha=0.5>(x, w5x8, w5)
    - Gemm<transB=1, beta=0.5>(x, w5x8, w5)
    - Gemm<transB=1, alpha=0.5>(x, w5x8)
    - Gemm<transB=1>(x, w5x8, w1x5)
    - Gemm<transB=1>(x, w5x8, w3x5)
    - Gemm<transB=1>(x, w5x8, w3x1)
    - Gemm<transB=1>(x, w5x8, w1)
    - Gemm<transB=1>(x, w5x8, fs_1)
    - Gemm<transB=1>(x, x)
    - Gemm<transB=1>(w5x8, x)
    - MatMul(x, w8)
    - MatMul(w5x3, x)
    - MatMul(x, w2x8x5)
matmul:
  inputs: float[$each,8] x
  constants: float[8,5] w8x5
  nodes: y = MatMul(x, w8x5)
  each: [1, "1,3", "2,3", "1,2,3", "1,1"]
matmul vector:
  inputs: float[8] x
  constants: float[8,5] w8x5
  nodes: y = MatMul(x, w8x5)

# Types.
typed relu:
  inputs: $each[2,6] x
  nodes: y = Relu(x)
  each: [double, float16, int8, int32]
typed add:
  inputs: $each[2,6] x
  nodes: y = Add(x, x)
  each: [double, float16, int8, uint8, int16, int32, int64]
typed move:
  inputs: $each[2,6] x
  nodes: y = Transpose<perm=[1,0]>(x)
  each: [double, float16, int8, uint8, int32, int64, bool, uint16]
double:
  inputs: double[1,4,3,5] x
  constants: double[5,2] d_5x2, double[] ds_0 = 0, double[] ds_0p5 = 0.5
  nodes: y = $each
  each:
    - Sigmoid(x)
    - Tanh(x)
    - Softmax(x)
    - Sqrt(x)
    - MatMul(x, d_5x2)
    - Clip(x, ds_0, ds_0p5)
    - Abs(x)
    - MaxPool<kernel_shape=[2,2]>(x)
half:
  inputs: float16[1,4,3,5] x
  constants: float16[2,4,1,1] h_2x4x1x1
  nodes: y = $each
  each: ["Conv(x, h_2x4x1x1)", "Cast<to=1>(x)"]
integers:
  inputs: int32[2,6] x
  constants: int32[2,6] i32_2x6, int32[1] i32_2 = {2}, int32[6,2] i32_6x2, int32[] i32s_1 = 1, int32[]
    i32s_2 = 2, int64[1] i_1 = {1}, float[4,3] w4x3
  nodes: y = $each
  each: ["Abs(x)", "Neg(x)", "Mul(x, i32_2x6)", "Div(x, i32_2)", "MatMul(x, i32_6x2)",
    "Clip(x, i32s_1, i32s_2)", "ReduceSum(x, i_1)", "ReduceMax<axes=[1]>(x)", "ArgMax<axis=1>(x)",
    "Max(x, i32_2x6)", "Concat<axis=0>(x, x)", "Cast<to=1>(x)", "Gather(w4x3, x)"]
image bytes:
  inputs: uint8[1,4,3,5] x
  constants: float[2,4,1,1] w2x4x1x1, float[] fs_255 = 255
  nodes: $each
  each:
    - a = Cast<to=1>(x) y = Conv(a, w2x4x1x1)
    - a = Cast<to=1>(x) b = Div(a, fs_255) y = Conv(b, w2x4x1x1)
    - y = MaxPool<kernel_shape=[2,2]>(x)
cast:
  inputs: float[2,6] x
  constants: float[1] f_9 = {9}
  nodes: a = Mul(x, f_9) b = Abs(a) y = Cast<to=$each>(b)
  each: [1, 2, 3, 5, 6, 7, 9, 10, 11, 16]
cast and back:
  inputs: float[1,4,3,5] x
  nodes: a = Abs(x) b = Cast<to=$each>(a) y = Cast<to=1>(b)
  each: [6, 7, 9, 10, 11]
embedding:
  inputs: int64[1,3] x
  constants: float[4,6] w4x6, float[6,2] w6x2
  nodes: e = Gather(w4x6, x) $each
  each: ["y = Relu(e)", "y = MatMul(e, w6x2)"]

# Operators that depend on the layout: on the input, after a convolution, and between two.
on the input:
  inputs: float[1,4,6,6] x
  constants: float[] fs_2 = 2, float[1] f_2 = {2}, float[6] w6, float[6,6] w6x6, float[4,1,1] w4x1x1,
    float[1,4,1,1] w1x4x1x1, float[] fs_1 = 1, float[1,1,6,6] w1x1x6x6, float[] fs_0 = 0, int64[1] i_1 =
    {1}, int64[1] i_3 = {3}, int64[1] i_1_b = {1}, int64[1] i_2 = {2}, int64[1] i_4 = {4}, int64[1] i_6
    = {6}, int64[1] i_0 = {0}, int64[1] i_0_b = {0}, int64[2] i_0_2 = {0, 2}, int64[] is_5 = 5, int64[]
    is_1 = 1, int64[2,2] i_2x2, int64[2] i_2_4 = {2, 4}, float[1,4,6,2] w1x4x6x2, float[1,2,6,6]
    w1x2x6x6, int64[3] i_1_4_36 = {1, 4, 36}, int64[2] i_0_m1 = {0, -1}, int64[5] i_1_2_2_6_6 = {1, 2,
    2, 6, 6}, int64[4] i_1_8_3_6 = {1, 8, 3, 6}, int64[4] i_1_2_1_1 = {1, 2, 1, 1}, int64[4] i_2_1_1_1 =
    {2, 1, 1, 1}, int64[8] i_0_0_1_2_0_0_0_1 = {0, 0, 1, 2, 0, 0, 0, 1}, int64[8] i_0_1_0_0_0_1_0_0 =
    {0, 1, 0, 0, 0, 1, 0, 0}, float[6,2] w6x2, float[6] w6_b, float[4,6,6] w4x6x6, float[4,6,6]
    w4x6x6_b, float[4] w4, float[4] w4_b, int64[4] i_1_4_3_3 = {1, 4, 3, 3}, int64[2] i_2_3 = {2, 3},
    float[144,2] w144x2, float[2] w2, float[2,36] w2x36, float[2,144] w2x144
  nodes: $each
  each:
    - y = Add(x, fs_2)
    - y = Mul(x, f_2)
    - y = Add(x, w6)
    - y = Add(x, w6x6)
    - y = Mul(x, w4x1x1)
    - y = Sub(w1x4x1x1, x)
    - y = Sub(fs_1, x)
    - y = Sub(w4x1x1, x)
    - y = Add(x, w1x1x6x6)
    - y = Max(x, fs_0)
    - y = Min(x, w1x4x1x1)
    - y = Max(x, w4x1x1)
    - y = Softmax<axis=1>(x)
    - y = Softmax(x)
    - y = ArgMax<axis=1>(x)
    - y = ArgMax<axis=3, keepdims=0>(x)
    - y = ReduceMean<axes=[2,3]>(x)
    - y = ReduceMean<axes=[2,3], keepdims=0>(x)
    - y = ReduceMax<axes=[1]>(x)
    - y = ReduceMin<axes=[-1], keepdims=0>(x)
    - y = ReduceL2<axes=[1]>(x)
    - y = ReduceL1<axes=[1]>(x)
    - y = ReduceMean<axes=[1,2,3]>(x)
    - y = ReduceSum<keepdims=0>(x)
    - y = Slice(x, i_1, i_3, i_1_b)
    - y = Slice(x, i_1, i_3, i_2)
    - y = Slice(x, i_4, i_6, i_3)
    - y = Slice(x, i_0, i_1, i_0_b)
    - y = Gather<axis=1>(x, i_0_2)
    - y = Gather<axis=3>(x, is_5)
    - y = Gather<axis=1>(x, is_1)
    - y = Gather<axis=2>(x, i_2x2)
    - y, z = Split<axis=1>(x)
    - y, z = Split<axis=3>(x, i_2_4)
    - y = Concat<axis=2>(x, x)
    - y = Concat<axis=-1>(x, w1x4x6x2)
    - y = Concat<axis=1>(w1x2x6x6, x)
    - y = Transpose<perm=[0,2,3,1]>(x)
    - y = Transpose<perm=[0,1,3,2]>(x)
    - y = Reshape(x, i_1_4_36)
    - y = Reshape(x, i_0_m1)
    - y = Reshape(x, i_1_2_2_6_6)
    - y = Reshape(x, i_1_8_3_6)
    - y = Squeeze(x, i_0)
    - y = Unsqueeze(x, i_2)
    - y = Tile(x, i_1_2_1_1)
    - y = Expand(x, i_2_1_1_1)
    - y = Pad(x, i_0_0_1_2_0_0_0_1)
    - y = Pad(x, i_0_1_0_0_0_1_0_0)
    - y = MatMul(x, w6x2)
    - y = MatMul(x, x)
    - y = MatMul(x, w1x4x6x2)
    - y = LayerNormalization(x, w6, w6_b)
    - y = LayerNormalization<axis=1>(x, w4x6x6, w4x6x6_b)
    - y = InstanceNormalization(x, w4, w4_b)
    - y = Dropout(x)
    - g = GlobalAveragePool(x) y = Mul(x, g)
    - g = GlobalAveragePool(x) y = Expand(g, i_1_4_3_3)
    - g = GlobalAveragePool(x) y = Squeeze(g, i_2_3)
    - g = Flatten(x) y = Relu(g)
    - g = Flatten(x) y = MatMul(g, w144x2)
    - g = Flatten(x) y = Gemm(g, w144x2, w2)
    - g = Flatten<axis=2>(x) y = Gemm<transB=1>(g, w2x36)
    - g = Flatten(x) y = Gemm<transB=1, alpha=0.5>(g, w2x144, w2)
    - g = Flatten(x) y = Gemm<transB=0>(g, w144x2, w2)
after a conv:
  inputs: float[1,3,6,6] x
  constants: float[4,3,1,1] w4x3x1x1, float[] fs_2 = 2, float[1] f_2 = {2}, float[6] w6, float[6,6]
    w6x6, float[4,1,1] w4x1x1, float[1,4,1,1] w1x4x1x1, float[] fs_1 = 1, float[1,1,6,6] w1x1x6x6,
    float[] fs_0 = 0, int64[1] i_1 = {1}, int64[1] i_3 = {3}, int64[1] i_1_b = {1}, int64[1] i_2 = {2},
    int64[1] i_4 = {4}, int64[1] i_6 = {6}, int64[1] i_0 = {0}, int64[1] i_0_b = {0}, int64[2] i_0_2 =
    {0, 2}, int64[] is_5 = 5, int64[] is_1 = 1, int64[2,2] i_2x2, int64[2] i_2_4 = {2, 4},
    float[1,4,6,2] w1x4x6x2, float[1,2,6,6] w1x2x6x6, int64[3] i_1_4_36 = {1, 4, 36}, int64[2] i_0_m1 =
    {0, -1}, int64[5] i_1_2_2_6_6 = {1, 2, 2, 6, 6}, int64[4] i_1_8_3_6 = {1, 8, 3, 6}, int64[4]
    i_1_2_1_1 = {1, 2, 1, 1}, int64[4] i_2_1_1_1 = {2, 1, 1, 1}, int64[8] i_0_0_1_2_0_0_0_1 = {0, 0, 1,
    2, 0, 0, 0, 1}, int64[8] i_0_1_0_0_0_1_0_0 = {0, 1, 0, 0, 0, 1, 0, 0}, float[6,2] w6x2, float[6]
    w6_b, float[4,6,6] w4x6x6, float[4,6,6] w4x6x6_b, float[4] w4, float[4] w4_b, int64[4] i_1_4_3_3 =
    {1, 4, 3, 3}, int64[2] i_2_3 = {2, 3}, float[144,2] w144x2, float[2] w2, float[2,36] w2x36,
    float[2,144] w2x144
  nodes: a = Conv(x, w4x3x1x1) $each
  each:
    - y = Add(a, fs_2)
    - y = Mul(a, f_2)
    - y = Add(a, w6)
    - y = Add(a, w6x6)
    - y = Mul(a, w4x1x1)
    - y = Sub(w1x4x1x1, a)
    - y = Sub(fs_1, a)
    - y = Sub(w4x1x1, a)
    - y = Add(a, w1x1x6x6)
    - y = Max(a, fs_0)
    - y = Min(a, w1x4x1x1)
    - y = Max(a, w4x1x1)
    - y = Softmax<axis=1>(a)
    - y = Softmax(a)
    - y = ArgMax<axis=1>(a)
    - y = ArgMax<axis=3, keepdims=0>(a)
    - y = ReduceMean<axes=[2,3]>(a)
    - y = ReduceMean<axes=[2,3], keepdims=0>(a)
    - y = ReduceMax<axes=[1]>(a)
    - y = ReduceMin<axes=[-1], keepdims=0>(a)
    - y = ReduceL2<axes=[1]>(a)
    - y = ReduceL1<axes=[1]>(a)
    - y = ReduceMean<axes=[1,2,3]>(a)
    - y = ReduceSum<keepdims=0>(a)
    - y = Slice(a, i_1, i_3, i_1_b)
    - y = Slice(a, i_1, i_3, i_2)
    - y = Slice(a, i_4, i_6, i_3)
    - y = Slice(a, i_0, i_1, i_0_b)
    - y = Gather<axis=1>(a, i_0_2)
    - y = Gather<axis=3>(a, is_5)
    - y = Gather<axis=1>(a, is_1)
    - y = Gather<axis=2>(a, i_2x2)
    - y, z = Split<axis=1>(a)
    - y, z = Split<axis=3>(a, i_2_4)
    - y = Concat<axis=2>(a, a)
    - y = Concat<axis=-1>(a, w1x4x6x2)
    - y = Concat<axis=1>(w1x2x6x6, a)
    - y = Transpose<perm=[0,2,3,1]>(a)
    - y = Transpose<perm=[0,1,3,2]>(a)
    - y = Reshape(a, i_1_4_36)
    - y = Reshape(a, i_0_m1)
    - y = Reshape(a, i_1_2_2_6_6)
    - y = Reshape(a, i_1_8_3_6)
    - y = Squeeze(a, i_0)
    - y = Unsqueeze(a, i_2)
    - y = Tile(a, i_1_2_1_1)
    - y = Expand(a, i_2_1_1_1)
    - y = Pad(a, i_0_0_1_2_0_0_0_1)
    - y = Pad(a, i_0_1_0_0_0_1_0_0)
    - y = MatMul(a, w6x2)
    - y = MatMul(a, a)
    - y = MatMul(a, w1x4x6x2)
    - y = LayerNormalization(a, w6, w6_b)
    - y = LayerNormalization<axis=1>(a, w4x6x6, w4x6x6_b)
    - y = InstanceNormalization(a, w4, w4_b)
    - y = Dropout(a)
    - g = GlobalAveragePool(a) y = Mul(a, g)
    - g = GlobalAveragePool(a) y = Expand(g, i_1_4_3_3)
    - g = GlobalAveragePool(a) y = Squeeze(g, i_2_3)
    - g = Flatten(a) y = Relu(g)
    - g = Flatten(a) y = MatMul(g, w144x2)
    - g = Flatten(a) y = Gemm(g, w144x2, w2)
    - g = Flatten<axis=2>(a) y = Gemm<transB=1>(g, w2x36)
    - g = Flatten(a) y = Gemm<transB=1, alpha=0.5>(g, w2x144, w2)
    - g = Flatten(a) y = Gemm<transB=0>(g, w144x2, w2)

# Quantized by ONNX's tools.
quantize:
  inputs: float[$each] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0
  nodes: y = QuantizeLinear(x, fs_0p01, i8s_0)
  each: ["1,8", "3,8", 8, "1,4,5", "1,4,3,5", "1,1,1,1"]
quantize types:
  inputs: float[1,8] x
  opset: 21
  constants: float[] fs_0p01 = 0.01, uint8[] u8s_128 = 128, uint8[] u8s_0 = 0, int8[] i8s_m3 = -3,
    float[] fs_0p001 = 0.001, int16[] i16s_0 = 0, float[1] f_0p01 = {0.01}, int8[1] i8_0 = {0}, float[8]
    pos_8 = {0.3, 0.9, 0.5, 0.7, 1.1, 0.3, 0.9, 0.5}, int8[8] i8_0_0_0_0_0_0_0_0 = {0, 0, 0, 0, 0, 0, 0,
    0}
  nodes: y = QuantizeLinear(x, $each)
  each: ["fs_0p01, u8s_128", "fs_0p01, u8s_0", fs_0p01, "fs_0p01, i8s_m3", "fs_0p001, i16s_0",
    "f_0p01, i8_0", "pos_8, i8_0_0_0_0_0_0_0_0"]
quantize map:
  inputs: float[1,4,3,5] x
  constants: float[] fs_0p01 = 0.01, uint8[] u8s_128 = 128, uint8[] u8s_0 = 0, int8[] i8s_m3 = -3,
    float[] fs_0p5 = 0.5, int8[] i8s_0 = 0
  nodes: y = QuantizeLinear(x, $each)
  each: ["fs_0p01, u8s_128", "fs_0p01, u8s_0", "fs_0p01, i8s_m3", "fs_0p5, i8s_0"]
dequantize:
  inputs: $each x
  constants: float[] fs_0p01 = 0.01
  nodes: y = DequantizeLinear(x, fs_0p01)
  each: ["int8[1,8]", "uint8[1,8]", "int32[1,8]", "int8[1,4,5]", "uint8[1,4,5]", "int8[1,4,3,5]",
    "uint8[1,4,3,5]"]
dequantize int8:
  inputs: int8[1,4,3,5] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_2 = 2, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}, int8[4]
    i8_0_0_0_0 = {0, 0, 0, 0}, int8[] i8s_0 = 0, float[2,4,1,1] w2x4x1x1
  nodes: $each
  each:
    - y = DequantizeLinear(x, fs_0p01, i8s_2)
    - y = DequantizeLinear(x, pos_4, i8_0_0_0_0)
    - a = DequantizeLinear(x, fs_0p01, i8s_0) y = Conv(a, w2x4x1x1)
    - a = DequantizeLinear(x, fs_0p01, i8s_0) y = Relu(a)
dequantize uint8:
  inputs: uint8[1,4,3,5] x
  constants: float[] fs_0p01 = 0.01, uint8[] u8s_128 = 128, float[2,4,1,1] w2x4x1x1
  nodes: $each
  each:
    - y = DequantizeLinear(x, fs_0p01, u8s_128)
    - a = DequantizeLinear(x, fs_0p01, u8s_128) y = Conv(a, w2x4x1x1)
qdq matrix:
  inputs: float[1,8] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, float[] fs_0p01_b = 0.01, int8[] i8s_0_b = 0,
    int8[] i8s_5 = 5, int8[] i8s_5_b = 5, uint8[] u8s_128 = 128, uint8[] u8s_128_b = 128, float[]
    fs_0p01_c = 0.01, int8[] i8s_m128 = -128, float[] fs_0p01_d = 0.01, int8[] i8s_m128_b = -128,
    int8[5,8] i8_5x8, float[] fs_0p02 = 0.02, float[5] w5, uint8[] u8s_128_c = 128, uint8[] u8s_128_d =
    128, int8[] i8s_0_c = 0, int32[5] i32_5, float[] fs_0p0002 = 0.0002, int32[] i32s_0 = 0, float[]
    fs_0p002 = 0.002, int8[] i8s_0_d = 0, float[] fs_0p002_b = 0.002, int8[] i8s_0_e = 0, int8[8,5]
    i8_8x5, float[] fs_0p02_b = 0.02, int8[3,8] i8_3x8, float[3] pos_3 = {0.3, 0.9, 0.5}, int8[3]
    i8_0_0_0 = {0, 0, 0}
  nodes: $each
  each:
    - yq = QuantizeLinear(x, fs_0p01, i8s_0) y = DequantizeLinear(yq, fs_0p01_b, i8s_0_b)
    - yq = QuantizeLinear(x, fs_0p01, i8s_5) y = DequantizeLinear(yq, fs_0p01_b, i8s_5_b)
    - yq = QuantizeLinear(x, fs_0p01, u8s_128) y = DequantizeLinear(yq, fs_0p01_b, u8s_128_b)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) r = Relu(a) yq
      = QuantizeLinear(r, fs_0p01_c, i8s_m128) y = DequantizeLinear(yq, fs_0p01_d, i8s_m128_b)
    - aq = QuantizeLinear(x, fs_0p01, u8s_128) a = DequantizeLinear(aq, fs_0p01_b, u8s_128_b) w =
      DequantizeLinear(i8_5x8, fs_0p02, i8s_0) c = Gemm<transB=1>(a, w, w5) yq = QuantizeLinear(c,
      fs_0p01_c, u8s_128_c) y = DequantizeLinear(yq, fs_0p01_d, u8s_128_d)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) w =
      DequantizeLinear(i8_5x8, fs_0p02, i8s_0_c) b = DequantizeLinear(i32_5, fs_0p0002, i32s_0) c =
      Gemm<transB=1>(a, w, b) yq = QuantizeLinear(c, fs_0p002, i8s_0_d) y = DequantizeLinear(yq,
      fs_0p002_b, i8s_0_e)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) w =
      DequantizeLinear(i8_8x5, fs_0p02, i8s_0_c) c = MatMul(a, w) yq = QuantizeLinear(c, fs_0p002,
      i8s_0_d) y = DequantizeLinear(yq, fs_0p002_b, i8s_0_e)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) c = Add(a, a)
      yq = QuantizeLinear(c, fs_0p02, i8s_0_c) y = DequantizeLinear(yq, fs_0p02_b, i8s_0_d)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) y = Softmax(a)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) w =
      DequantizeLinear<axis=0>(i8_3x8, pos_3, i8_0_0_0) y = Gemm<transB=1>(a, w)
qdq sequence:
  inputs: float[1,3,8] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, float[] fs_0p01_b = 0.01, int8[] i8s_0_b = 0,
    uint8[] u8s_128 = 128, uint8[] u8s_128_b = 128, int8[8,5] i8_8x5, float[] fs_0p02 = 0.02, int8[]
    i8s_0_c = 0, float[] fs_0p002 = 0.002, int8[] i8s_0_d = 0, float[] fs_0p002_b = 0.002, int8[]
    i8s_0_e = 0
  nodes: $each
  each:
    - yq = QuantizeLinear(x, fs_0p01, i8s_0) y = DequantizeLinear(yq, fs_0p01_b, i8s_0_b)
    - yq = QuantizeLinear(x, fs_0p01, u8s_128) y = DequantizeLinear(yq, fs_0p01_b, u8s_128_b)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) w =
      DequantizeLinear(i8_8x5, fs_0p02, i8s_0_c) c = MatMul(a, w) yq = QuantizeLinear(c, fs_0p002,
      i8s_0_d) y = DequantizeLinear(yq, fs_0p002_b, i8s_0_e)
qdq map:
  inputs: float[1,4,5,5] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, float[] fs_0p01_b = 0.01, int8[] i8s_0_b = 0,
    uint8[] u8s_0 = 0, uint8[] u8s_0_b = 0, float[2,4,1,1] w2x4x1x1, float[] fs_0p03 = 0.03, float[]
    fs_0p03_b = 0.03, uint8[] u8s_128 = 128, uint8[] u8s_128_b = 128, float[] fs_0p01_c = 0.01, int8[]
    i8s_0_c = 0, float[] fs_0p01_d = 0.01, int8[] i8s_0_d = 0, int8[2,4,3,3] i8_2x4x3x3, float[] fs_0p02
    = 0.02, uint8[] u8s_128_c = 128, uint8[] u8s_128_d = 128, float[3,100] w3x100, float[] fs_0p1 = 0.1,
    float[] fs_0p1_b = 0.1, int64[2] i_1_50 = {1, 50}
  nodes: $each
  each:
    - yq = QuantizeLinear(x, fs_0p01, i8s_0) y = DequantizeLinear(yq, fs_0p01_b, i8s_0_b)
    - yq = QuantizeLinear(x, fs_0p01, u8s_0) y = DequantizeLinear(yq, fs_0p01_b, u8s_0_b)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) y = Conv(a,
      w2x4x1x1)
    - a = Conv(x, w2x4x1x1) yq = QuantizeLinear(a, fs_0p03, i8s_0) y = DequantizeLinear(yq, fs_0p03_b,
      i8s_0_b)
    - a = Conv(x, w2x4x1x1) yq = QuantizeLinear(a, fs_0p03, u8s_128) y = DequantizeLinear(yq, fs_0p03_b,
      u8s_128_b)
    - aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) c =
      MaxPool<kernel_shape=[2,2]>(a) yq = QuantizeLinear(c, fs_0p01_c, i8s_0_c) y = DequantizeLinear(yq,
      fs_0p01_d, i8s_0_d)
    - aq = QuantizeLinear(x, fs_0p01, u8s_128) a = DequantizeLinear(aq, fs_0p01_b, u8s_128_b) w =
      DequantizeLinear(i8_2x4x3x3, fs_0p02, i8s_0) c = Conv(a, w) yq = QuantizeLinear(c, fs_0p01_c,
      u8s_128_c) y = DequantizeLinear(yq, fs_0p01_d, u8s_128_d)
    - a = Flatten(x) c = Gemm<transB=1>(a, w3x100) yq = QuantizeLinear(c, fs_0p1, i8s_0) y =
      DequantizeLinear(yq, fs_0p1_b, i8s_0_b)
    - a = Conv(x, w2x4x1x1) r = Reshape(a, i_1_50) yq = QuantizeLinear(r, fs_0p03, i8s_0) y =
      DequantizeLinear(yq, fs_0p03_b, i8s_0_b)
quantized weights:
  inputs: float[1,4,5,5] x
  constants: int8[2,4,3,3] i8_2x4x3x3, float[] fs_0p02 = 0.02, int8[] i8s_1 = 1, uint8[2,4,3,3]
    u8_2x4x3x3, uint8[] u8s_2 = 2, float[2] pos_2 = {0.3, 0.9}, int8[2] i8_0_0 = {0, 0}, int8[] i8s_0 =
    0, float[2] f_0p02_0p02 = {0.02, 0.02}, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}, int8[4] i8_0_0_0_0 =
    {0, 0, 0, 0}
  nodes: w = DequantizeLinear$each y = Conv(x, w)
  each:
    - "(i8_2x4x3x3, fs_0p02, i8s_1)"
    - "(u8_2x4x3x3, fs_0p02, u8s_2)"
    - "(i8_2x4x3x3, fs_0p02)"
    - "<axis=0>(i8_2x4x3x3, pos_2, i8_0_0)"
    - "<axis=0>(i8_2x4x3x3, fs_0p02, i8s_0)"
    - "<axis=0>(i8_2x4x3x3, f_0p02_0p02, i8_0_0)"
    - "<axis=1>(i8_2x4x3x3, pos_4, i8_0_0_0_0)"
quantized weights more:
  inputs: float[1,4,5,5] x
  constants: float[2,4,3,3] w2x4x3x3, float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, float[] fs_0p01_b =
    0.01, int8[] i8s_0_b = 0, int8[4,1,3,3] i8_4x1x3x3, float[] fs_0p02 = 0.02, int8[2,4,3,3]
    i8_2x4x3x3, float[2] w2, int8[3,100] i8_3x100, float[3] w3, int8[5,2] i8_5x2, float[2] w2_b,
    float[2] w2_c, float[2] pos_2 = {0.3, 0.9}
  nodes: $each
  each:
    - q = QuantizeLinear(w2x4x3x3, fs_0p01, i8s_0) w = DequantizeLinear(q, fs_0p01_b, i8s_0_b) y =
      Conv(x, w)
    - w = DequantizeLinear(i8_4x1x3x3, fs_0p02, i8s_0) y = Conv<group=4, pads=[1,1,1,1]>(x, w)
    - w = DequantizeLinear(i8_2x4x3x3, fs_0p02, i8s_0) c = Conv<pads=[1,1,1,1]>(x, w, w2) y = Relu(c)
    - w = DequantizeLinear(i8_3x100, fs_0p02, i8s_0) a = Flatten(x) y = Gemm<transB=1>(a, w, w3)
    - w = DequantizeLinear(i8_5x2, fs_0p02, i8s_0) y = MatMul(x, w)
    - w = DequantizeLinear(i8_2x4x3x3, fs_0p02, i8s_0) c = Conv(x, w) y = BatchNormalization(c, w2,
      w2_b, w2_c, pos_2)
integer operators:
  inputs: uint8[1,4,5,5] x
  constants: float[] fs_0p01 = 0.01, uint8[] u8s_1 = 1, int8[2,4,3,3] i8_2x4x3x3, float[] fs_0p02 =
    0.02, int8[] i8s_0 = 0, float[] fs_0p001 = 0.001, uint8[] u8s_0 = 0, uint8[2,4,3,3] u8_2x4x3x3,
    uint8[] u8s_0_b = 0, uint8[] u8s_0_c = 0, int32[2] i32_2, uint8[2,4,1,1] u8_2x4x1x1, uint8[5,2]
    u8_5x2, float[] fs_0p01_b = 0.01
  nodes: y = $each
  each:
    - QLinearConv(x, fs_0p01, u8s_1, i8_2x4x3x3, fs_0p02, i8s_0, fs_0p001, u8s_0)
    - QLinearConv(x, fs_0p01, u8s_0, u8_2x4x3x3, fs_0p02, u8s_0_b, fs_0p001, u8s_0_c, i32_2)
    - ConvInteger(x, u8_2x4x1x1)
    - MatMulInteger(x, u8_5x2)
    - QLinearMatMul(x, fs_0p01, u8s_0, u8_5x2, fs_0p02, u8s_0_b, fs_0p001, u8s_0_c)
    - com.microsoft.QLinearSigmoid(x, fs_0p01, u8s_0, fs_0p01_b, u8s_0_b)
signed operators:
  inputs: int8[1,4] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, int8[4,2] i8_4x2, float[] fs_0p02 = 0.02, int8[]
    i8s_0_b = 0, float[] fs_0p001 = 0.001, int8[] i8s_0_c = 0
  nodes: y = $each
  each:
    - QLinearMatMul(x, fs_0p01, i8s_0, i8_4x2, fs_0p02, i8s_0_b, fs_0p001, i8s_0_c)

# Opsets.
opset 9:
  inputs: float[1,4,5,5] x
  opset: 9
  constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}, int64[1,1,1,1] i_1x1x1x1, float[1,1,1,1] w1x1x1x1,
    float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}
  nodes: $each
  each:
    - y = Upsample(x, f_1_1_2_2)
    - y = Slice<starts=[1], ends=[3], axes=[1]>(x)
    - y = Slice<starts=[0,1], ends=[1,3]>(x)
    - y = Clip<min=0.0, max=0.5>(x)
    - y = Clip<min=0.0>(x)
    - y = Softmax(x)
    - y = Softmax<axis=3>(x)
    - y = Dropout<ratio=0.3>(x)
    - a, b = Split<axis=1, split=[1,3]>(x) y = Concat<axis=1>(b, a)
    - y = Unsqueeze<axes=[0]>(x)
    - y = Scatter(x, i_1x1x1x1, w1x1x1x1)
    - y = MaxPool<kernel_shape=[2,2]>(x)
    - y = AveragePool<kernel_shape=[2,2]>(x)
    - y = BatchNormalization(x, w4, w4_b, w4_c, pos_4)
opset 7:
  inputs: float[1,4,5,5] x
  opset: 7
  constants: float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7},
    float[3,100] w3x100, float[3] w3
  nodes: $each
  each:
    - y = BatchNormalization(x, w4, w4_b, w4_c, pos_4)
    - y = MaxPool<kernel_shape=[3,3], pads=[1,1,1,1]>(x)
    - a = Flatten(x) y = Gemm<transB=1>(a, w3x100, w3)
opset 10:
  inputs: float[1,4,5,5] x
  opset: 10
  constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}, int64[1] i_1 = {1}, int64[1] i_3 = {3}, int64[1] i_1_b =
    {1}
  nodes: $each
  each:
    - y = Resize(x, f_1_1_2_2)
    - y = Resize<mode="linear">(x, f_1_1_2_2)
    - y = Slice(x, i_1, i_3, i_1_b)
opset 11:
  inputs: float[1,4,5,5] x
  opset: 11
  constants: float[0] w0, float[4] f_1_1_2_2 = {1, 1, 2, 2}, float[0] w0_b, int64[4] i_1_4_10_10 = {1,
    4, 10, 10}, int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}
  nodes: $each
  each:
    - a, b = Split<axis=1, split=[1,3]>(x) y = Concat<axis=1>(b, a)
    - a, b = Split<axis=1>(x) y = Add(b, a)
    - y = Softmax(x)
    - y = Softmax<axis=-1>(x)
    - y = Hardmax(x)
    - y = Dropout<ratio=0.3>(x)
    - y = Resize(x, w0, f_1_1_2_2)
    - y = Resize(x, w0, w0_b, i_1_4_10_10)
    - y = Squeeze<axes=[0]>(x)
    - y = ReduceSum<axes=[1]>(x)
    - y = Pad(x, i_0_0_1_1_0_0_1_1)
    - y = ArgMax(x)
opset 18:
  inputs: float[1,4,5,5] x
  opset: 18
  constants: int64[2] i_2_3 = {2, 3}, int64[2] i_m1_m2 = {-1, -2}, int64[2] i_3_1 = {3, 1}, int64[1] i_1
    = {1}, int64[2] i_1_1 = {1, 1}, int64[1] i_3 = {3}, float[2] f_2_2 = {2, 2}, float[4] f_1_1_0p6_0p6
    = {1, 1, 0.6, 0.6}, float[] fs_0p3 = 0.3, bool[] bs_0 = 0, int64[2] i_1_m1 = {1, -1}
  nodes: $each
  each:
    - y = ReduceMean(x, i_2_3)
    - y = ReduceMean(x, i_m1_m2)
    - y = ReduceMax(x, i_3_1)
    - y = ReduceL2(x, i_1)
    - y = ReduceMean<noop_with_empty_axes=1>(x)
    - a, b = Split<axis=1, num_outputs=2>(x) y = Add(a, b)
    - a, b = Split<axis=2, num_outputs=2>(x) y = Concat<axis=2>(b, a)
    - y = Pad(x, i_1_1, , i_3)
    - y = Resize<axes=[2,3]>(x, , f_2_2)
    - y = Resize<mode="linear", antialias=1>(x, , f_1_1_0p6_0p6)
    - y = Dropout(x, fs_0p3)
    - y = Dropout(x, fs_0p3, bs_0)
    - y = Reshape<allowzero=1>(x, i_1_m1)
    - y = Shape<start=2>(x)
opsets:
  inputs: float[1,4,5,5] x
  opset: $each
  constants: float[4,4,1,1] w4x4x1x1, int64[2] i_1_m1 = {1, -1}
  nodes: a = Conv(x, w4x4x1x1) b = Cast<to=1>(a) c = MaxPool<kernel_shape=[2,2]>(b) d = Reshape(c,
    i_1_m1) y = Softmax(d)
  each: [13, 19, 21, 24]

# Options.
clip:
  inputs: float[1,4,5,5] x
  constants: float[] fs_0 = 0, float[] fs_0p5 = 0.5, float[] fs_m0p2 = -0.2, float[] fs_0p2 = 0.2
  nodes: y = Clip($each)
  each: ["x, fs_0", "x, , fs_0p5", "x, fs_m0p2, fs_0p2"]
resize:
  inputs: float[1,2,4,6] x
  constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}
  nodes: y = Resize<$each>(x, , f_1_1_2_2)
  each:
    - mode="nearest"
    - nearest_mode="ceil"
    - nearest_mode="floor"
    - nearest_mode="round_prefer_ceil", coordinate_transformation_mode="asymmetric"
    - coordinate_transformation_mode="asymmetric"
    - coordinate_transformation_mode="align_corners"
    - mode="linear", coordinate_transformation_mode="align_corners"
    - mode="linear", coordinate_transformation_mode="pytorch_half_pixel"
    - mode="linear", coordinate_transformation_mode="asymmetric"
    - mode="cubic", coordinate_transformation_mode="align_corners"
    - mode="cubic", exclude_outside=1, cubic_coeff_a=-0.5
resize sizes:
  inputs: float[1,2,4,6] x
  constants: int64[4] i_1_2_8_12 = {1, 2, 8, 12}, int64[4] i_1_2_7_9 = {1, 2, 7, 9}, float[4]
    f_1_1_0p5_0p5 = {1, 1, 0.5, 0.5}, float[4] f_1_1_1p5_1p5 = {1, 1, 1.5, 1.5}, float[4] f_1_1_1p3_1p3
    = {1, 1, 1.3, 1.3}, float[4] f_1_1_3_1 = {1, 1, 3, 1}, float[4] f_1_2_1_1 = {1, 2, 1, 1}, float[4]
    f_2_1_1_1 = {2, 1, 1, 1}, float[8] f_0_0_0p2_0p2_1_1_0p8_0p8 = {0, 0, 0.2, 0.2, 1, 1, 0.8, 0.8},
    int64[4] i_1_2_4_4 = {1, 2, 4, 4}
  nodes: y = $each
  each:
    - Resize(x, , , i_1_2_8_12)
    - Resize<mode="linear">(x, , , i_1_2_7_9)
    - Resize(x, , f_1_1_0p5_0p5)
    - Resize<mode="linear">(x, , f_1_1_0p5_0p5)
    - Resize(x, , f_1_1_1p5_1p5)
    - Resize<mode="linear">(x, , f_1_1_1p3_1p3)
    - Resize(x, , f_1_1_3_1)
    - Resize(x, , f_1_2_1_1)
    - Resize(x, , f_2_1_1_1)
    - Resize<mode="linear", coordinate_transformation_mode="tf_crop_and_resize">(x,
      f_0_0_0p2_0p2_1_1_0p8_0p8, , i_1_2_4_4)
pad:
  inputs: float[1,2,4,6] x
  opset: 19
  constants: int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}, float[] fs_0p5 = 0.5, int64[8]
    i_0_0_1_2_0_0_2_1 = {0, 0, 1, 2, 0, 0, 2, 1}, int64[8] i_0_0_2_2_0_0_2_2 = {0, 0, 2, 2, 0, 0, 2, 2},
    int64[8] i_0_0_m1_0_0_0_0_m1 = {0, 0, -1, 0, 0, 0, 0, -1}, float[3,2,3,3] w3x2x3x3, int64[8]
    i_0_0_0_0_0_0_1_1 = {0, 0, 0, 0, 0, 0, 1, 1}, float[2,1,3,3] w2x1x3x3
  nodes: $each
  each:
    - y = Pad(x, i_0_0_1_1_0_0_1_1, fs_0p5)
    - y = Pad<mode="edge">(x, i_0_0_1_2_0_0_2_1)
    - y = Pad<mode="wrap">(x, i_0_0_1_1_0_0_1_1)
    - y = Pad<mode="reflect">(x, i_0_0_2_2_0_0_2_2)
    - y = Pad(x, i_0_0_m1_0_0_0_0_m1)
    - p = Pad(x, i_0_0_1_1_0_0_1_1) y = Conv(p, w3x2x3x3)
    - p = Pad(x, i_0_0_0_0_0_0_1_1) y = Conv<strides=[2,2]>(p, w3x2x3x3)
    - p = Pad<mode="reflect">(x, i_0_0_1_1_0_0_1_1) y = Conv(p, w3x2x3x3)
    - p = Pad(x, i_0_0_1_1_0_0_1_1) y = MaxPool<kernel_shape=[2,2]>(p)
    - p = Pad(x, i_0_0_1_1_0_0_1_1) y = AveragePool<kernel_shape=[3,3]>(p)
    - p = Pad(x, i_0_0_1_1_0_0_1_1) y = Conv<pads=[1,1,1,1]>(p, w3x2x3x3)
    - p = Pad(x, i_0_0_1_1_0_0_1_1) y = Conv<group=2>(p, w2x1x3x3)
pad matrix:
  inputs: float[3,4] x
  constants: int64[4] i_0_1_0_1 = {0, 1, 0, 1}
  nodes: y = Pad(x, i_0_1_0_1)
slice:
  inputs: float[4,6] x
  constants: int64[1] i_1 = {1}, int64[1] i_end = {9223372036854775807}, int64[1] i_1_b = {1}, int64[1]
    i_m3 = {-3}, int64[1] i_m1 = {-1}, int64[1] i_m1_b = {-1}, int64[2] i_1_1 = {1, 1}, int64[2] i_3_5 =
    {3, 5}, int64[1] i_0 = {0}, int64[1] i_6 = {6}, int64[1] i_2 = {2}, int64[1] i_m9 = {-9}, int64[1]
    i_3 = {3}, int64[1] i_2_b = {2}
  nodes: y = Slice(x, $each)
  each: ["i_1, i_end, i_1_b", "i_m3, i_m1, i_m1_b", "i_1_1, i_3_5", "i_0, i_6, i_1, i_2",
    "i_m9, i_3, i_1", "i_2, i_2_b, i_1", "i_m1, i_m9, i_1, i_m1_b"]
matrix:
  inputs: float[3,6] x
  constants: float[] fs_1 = 1, float[6] w6, float[3,1] w3x1, float[6] w6_b, float[6] w6_c, float[6]
    pos_6 = {0.3, 0.9, 0.5, 0.7, 1.1, 0.3}, float[2,6] w2x6, int64[3] i_2_3_6 = {2, 3, 6}, int64[2]
    i_3_6 = {3, 6}, int64[2] i_0_1 = {0, 1}, float[2,1,2,2] w2x1x2x2, int64[4] i_1_2_3_3 = {1, 2, 3, 3},
    float[2,2,2,2] w2x2x2x2, int64[1] i_0 = {0}, float[2,3,2] w2x3x2, float[4,6] w4x6, float[4] w4,
    float[4] w4_b, float[4] w4_c, float[4] w4_d, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}, float[6,4] w6x4
  nodes: $each
  each:
    - y = Add(x, fs_1)
    - y = Add(x, w6)
    - y = Mul(x, w3x1)
    - y = Max(x, w6)
    - y = Softmax<axis=0>(x)
    - y = ReduceMean<axes=[1]>(x)
    - y = LayerNormalization(x, w6, w6_b)
    - y = LayerNormalization(x, w6)
    - y = BatchNormalization(x, w6, w6_b, w6_c, pos_6)
    - y = Flatten(x)
    - a = Flatten(x) y = Gemm<transB=1>(a, w2x6)
    - y = Expand(x, i_2_3_6)
    - y = Expand(x, i_3_6)
    - a = Unsqueeze(x, i_0_1) y = Conv(a, w2x1x2x2)
    - a = Reshape(x, i_1_2_3_3) y = Conv(a, w2x2x2x2)
    - a = Reshape(x, i_1_2_3_3) y = ConvTranspose(a, w2x2x2x2)
    - a = Unsqueeze(x, i_0) y = Conv(a, w2x3x2)
    - a = Gemm<transB=1>(x, w4x6, w4) y = BatchNormalization(a, w4_b, w4_c, w4_d, pos_4)
    - a = MatMul(x, w6x4) b = Add(a, w4) y = Relu(b)
    - a = Transpose(x) y = MatMul(x, a)
    - a = Relu(x) b = Dropout(a) y = Gemm<transB=1>(b, w4x6, w4)
sequence:
  inputs: float[1,4,6] x
  constants: float[] fs_1 = 1, float[6] w6, float[4,6] w4x6, float[4,1] w4x1, int64[1] i_0 = {0},
    int64[1] i_1 = {1}, int64[1] i_1_b = {1}, int64[] is_0 = 0, float[1,1,6] w1x1x6, float[2,24] w2x24,
    float[2,1,2,2] w2x1x2x2, int64[1] i_3 = {3}, float[2,4,2,1] w2x4x2x1, float[2,6,3] w2x6x3
  nodes: $each
  each:
    - y = Add(x, fs_1)
    - y = Add(x, w6)
    - y = Add(x, w4x6)
    - y = Mul(x, w4x1)
    - y = Softmax(x)
    - y = Softmax<axis=1>(x)
    - y = ReduceMean<axes=[1]>(x)
    - y = Slice(x, i_0, i_1, i_1_b)
    - y = Gather<axis=1>(x, is_0)
    - y = Transpose<perm=[0,2,1]>(x)
    - y = Concat<axis=1>(w1x1x6, x)
    - a = Flatten(x) y = Gemm<transB=1>(a, w2x24)
    - y = Max(x, w6)
    - a = Unsqueeze(x, i_1) y = Conv(a, w2x1x2x2)
    - a = Unsqueeze(x, i_3) y = Conv(a, w2x4x2x1)
    - a = Transpose<perm=[0,2,1]>(x) y = Conv(a, w2x6x3)
outputs:
  inputs: float[1,4,6,6] x
  outputs: y, z
  constants: int64[2] i_2_4 = {2, 4}, float[4,4,1,1] w4x4x1x1, float[2,4,3,3] w2x4x3x3
  nodes: $each
  each:
    - y, z = Split<axis=1>(x)
    - y, z = Split<axis=3>(x, i_2_4)
    - a = Conv(x, w4x4x1x1) y, z = Split<axis=1>(a)
    - y = Conv(x, w4x4x1x1) z = Relu(y)
    - y = Relu(x) z = Sigmoid(y)
    - y = Conv(x, w4x4x1x1) z = Conv(y, w2x4x3x3)
    - y = Relu(x) z = Sigmoid(x)
    - y, z = Dropout(x)
inputs:
  inputs: float[1,4] x, float[1,4] z
  nodes: y = $each
  each: ["Relu(x)", "Concat<axis=1>(x, z)", "Relu(z)"]
open size:
  inputs: float[$each] x
  constants: float[2,4,1,1] w2x4x1x1
  nodes: y = Conv(x, w2x4x1x1)
  each: ["N,4,5,5", "1,4,H,W"]
scalar input:
  inputs: float[] x
  nodes: y = Relu(x)

# Flatten is only removed before a product.
flatten first:
  inputs: float[1,4,3,3] x
  constants: float[3,36] w3x36, float[3] w3, float[2,3] w2x3, float[2] w2, float[36,3] w36x3
  nodes: a = Flatten(x) $each
  each:
    - y = Gemm<transB=1>(a, w3x36)
    - y = Gemm<transB=1>(a, w3x36, w3)
    - b = Gemm<transB=1>(a, w3x36, w3) c = Relu(b) y = Gemm<transB=1>(c, w2x3, w2)
    - b = Gemm<transB=1>(a, w3x36) y = Relu(b)
    - b = MatMul(a, w36x3) y = Add(b, w3)
flatten:
  inputs: float[1,3,3,3] x
  constants: float[4,3,1,1] w4x3x1x1, float[3,36] w3x36, float[36,3] w36x3, float[3] w3, float[3,36]
    w3x36_b, float[3] w3_b, float[36,36] w36x36, float[36] w36
  nodes: c = Conv(x, w4x3x1x1) a = Flatten(c) $each
  each:
    - y = Gemm<transB=1>(a, w3x36)
    - b = MatMul(a, w36x3) y = Add(b, w3)
    - b = Dropout(a) y = Gemm<transB=1>(b, w3x36, w3)
    - b = Identity(a) y = Gemm<transB=1>(b, w3x36, w3)
    - b = Gemm<transB=1>(a, w3x36, w3) d = Gemm<transB=1>(a, w3x36_b, w3_b) y = Add(b, d)
    - b = Gemm<transB=1>(a, w36x36, w36) y = Add(b, a)
    - y = Gemm<transB=1, beta=0.5>(a, w3x36, w3)
    - y = Softmax(a)
    - y = Gemm(a, w36x36, w36)
flatten pooled:
  inputs: float[1,3,3,3] x
  constants: float[3,2] w3x2, float[2] w2, float[2,3] w2x3
  nodes: g = GlobalAveragePool(x) a = Flatten(g) $each
  each:
    - y = MatMul(a, w3x2)
    - b = MatMul(a, w3x2) y = Add(b, w2)
    - y = Gemm(a, w3x2, w2)
    - y = Gemm<transB=1>(a, w2x3)
    - b = Dropout(a) y = Gemm<transB=1>(b, w2x3, w2)
flatten batch:
  inputs: float[2,3,3,3] x
  constants: float[4,3,1,1] w4x3x1x1, float[3,36] w3x36, float[3] w3, int64[2] i_2_36 = {2, 36}
  nodes: c = Conv(x, w4x3x1x1) $each y = Gemm<transB=1>(a, w3x36, w3)
  each: ["a = Flatten(c)", "a = Reshape(c, i_2_36)", "a = Flatten<axis=-3>(c)"]
reshape:
  inputs: float[1,3,3,3] x
  constants: float[4,3,1,1] w4x3x1x1, int64[2] i_1_36 = {1, 36}, float[36,3] w36x3, float[3] w3,
    float[3,36] w3x36, float[] fs_2 = 2, int64[4] i_1_4_3_3 = {1, 4, 3, 3}, float[2,4,2,2] w2x4x2x2,
    int64[3] i_1_4_9 = {1, 4, 9}, float[9] w9, float[9] w9_b, int64[1] i_0 = {0}, int64[1] i_2 = {2},
    int64[1] i_1 = {1}, float[2,4,2] w2x4x2
  nodes: c = Conv(x, w4x3x1x1) a = Reshape(c, i_1_36) $each
  each:
    - y = Gemm(a, w36x3, w3)
    - y = MatMul(a, w36x3)
    - b = MatMul(a, w36x3) y = Add(b, w3)
    - y = Gemm<transB=1, alpha=0.5>(a, w3x36, w3)
    - b = Dropout(a) y = Gemm<transB=1>(b, w3x36, w3)
    - y = Mul(a, fs_2)
    - b = Reshape(a, i_1_4_3_3) y = Conv(b, w2x4x2x2)
    - b = Reshape(a, i_1_4_3_3) y = Add(b, c)
    - b = Reshape(a, i_1_4_3_3) y = Add(c, b)
    - b = Reshape(a, i_1_4_3_3) d = Conv(b, w2x4x2x2) y = ReduceMean<axes=[2,3]>(d)
    - b = Reshape(a, i_1_4_9) y = LayerNormalization(b, w9, w9_b)
    - b = Reshape(a, i_1_4_9) y = Slice(b, i_0, i_2, i_1)
    - b = Reshape(a, i_1_4_9) y = Conv(b, w2x4x2)
pooled head:
  inputs: float[1,3,4,4] x
  constants: float[4,3,1,1] w4x3x1x1, float[3,4] w3x4, float[3] w3, int64[2] i_2_3 = {2, 3}, int64[2]
    i_1_m1 = {1, -1}
  nodes: c = Conv(x, w4x3x1x1) $each y = Gemm<transB=1>(a, w3x4, w3)
  each:
    - a = ReduceMean<axes=[2,3], keepdims=0>(c)
    - g = ReduceMean<axes=[2,3]>(c) a = Flatten(g)
    - g = GlobalAveragePool(c) a = Squeeze(g, i_2_3)
    - g = GlobalAveragePool(c) a = Reshape(g, i_1_m1)
    - g = AveragePool<kernel_shape=[4,4]>(c) a = Flatten(g)
    - g = GlobalAveragePool(c) d = Dropout(g) a = Flatten(d)
global pool:
  inputs: float[$each] x
  nodes: y = GlobalAveragePool(x)
  each: ["1,4,5,3", "1,4,1,5", "1,4,5,1", "1,4,1,1"]
split input:
  inputs: float[1,4,6,6] x
  nodes: a, b = Split<axis=$each>(x) y = Add(a, b)
  each: [1, 3]
constants shared:
  inputs: float[1,4,4,4] x
  constants: float[4,4,1,1] w4x4x1x1
  nodes: k = Identity(w4x4x1x1) a = Conv(x, k) y = Conv(a, k)
batch norm after:
  inputs: float[1,4,4,4] x
  constants: float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7},
    float[4,4,1,1] w4x4x1x1, float[4,1,3,3] w4x1x3x3, float[4] w4_d, float[4,4,3,3] w4x4x3x3
  nodes: $each y = BatchNormalization(a, w4, w4_b, w4_c, pos_4)
  each:
    - a = Conv(x, w4x4x1x1)
    - a = Conv<pads=[1,1,1,1], group=4>(x, w4x1x3x3, w4_d)
    - a = Relu(x)
    - c = Conv(x, w4x4x1x1) a = Relu(c)
    - a = MaxPool<kernel_shape=[2,2]>(x)
    - c = Conv(x, w4x4x1x1) a = Add(c, x)
    - a = ConvTranspose<pads=[1,1,1,1]>(x, w4x4x3x3, w4_d)
batch norm branch:
  inputs: float[1,4,4,4] x
  constants: float[4,4,1,1] w4x4x1x1, float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3,
    0.9, 0.5, 0.7}
  nodes: a = Conv(x, w4x4x1x1) b = BatchNormalization(a, w4, w4_b, w4_c, pos_4) y = Add(a, b)
batch norm 1-D:
  inputs: float[1,4,6] x
  constants: float[4,4,3] w4x4x3, float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9,
    0.5, 0.7}
  nodes: a = Conv$each(x, w4x4x3) b = BatchNormalization(a, w4, w4_b, w4_c, pos_4) y = Relu(b)
  each: ["", "<pads=[1,1]>"]
batch norm matrix:
  inputs: float[1,6] x
  constants: float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7},
    float[4,6] w4x6, float[4] w4_d, float[6,4] w6x4
  nodes: a = $each y = BatchNormalization(a, w4, w4_b, w4_c, pos_4)
  each: ["Gemm<transB=1>(x, w4x6, w4_d)", "MatMul(x, w6x4)", "Gemm(x, w6x4, w4_d)"]
between convs:
  inputs: float[1,3,4,4] x
  constants: float[4,3,1,1] w4x3x1x1, float[2,4,1,1] w2x4x1x1, float[] fs_2 = 2, float[4,1,1] w4x1x1,
    float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}, float[4] f_1_1_2_2
    = {1, 1, 2, 2}, int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}, int64[1] i_1 = {1}, int64[1]
    i_3 = {3}, int64[1] i_2 = {2}, int64[4] i_1_1_2_2 = {1, 1, 2, 2}, float[4,4] w4x4, int64[4]
    i_3_1_0_2 = {3, 1, 0, 2}, int64[5] i_1_2_2_4_4 = {1, 2, 2, 4, 4}, int64[4] i_1_4_4_4 = {1, 4, 4, 4},
    int64[1] i_0 = {0}, int64[1] i_0_b = {0}, float[] fs_1p4142135 = 1.4142135, float[] fs_1 = 1,
    float[] fs_0p5 = 0.5, float[] fs_3 = 3, float[] fs_0 = 0, float[] fs_6 = 6, float[] fs_6_b = 6,
    int64[4] i_1_4_1_1 = {1, 4, 1, 1}, int64[2] i_2_3 = {2, 3}, float[1,4,1,1] w1x4x1x1, int64[] is_2 =
    2
  nodes: a = Conv(x, w4x3x1x1) $each y = Conv(b, w2x4x1x1)
  each:
    - b = Mul(a, fs_2)
    - b = Add(a, w4x1x1)
    - b = InstanceNormalization(a, w4, w4_b)
    - b = BatchNormalization(a, w4, w4_b, w4_c, pos_4)
    - r = Relu(a) b = BatchNormalization(r, w4, w4_b, w4_c, pos_4)
    - b = Transpose<perm=[0,1,3,2]>(a)
    - b = Softmax<axis=1>(a)
    - b = Resize(a, , f_1_1_2_2)
    - b = Pad<mode="reflect">(a, i_0_0_1_1_0_0_1_1)
    - b = Slice(a, i_1, i_3, i_2)
    - b = Tile(a, i_1_1_2_2)
    - b = MatMul(a, w4x4)
    - b = Gather<axis=1>(a, i_3_1_0_2)
    - b = ReduceMean<axes=[2,3]>(a)
    - b = Dropout(a)
    - t = Transpose<perm=[0,2,3,1]>(a) n = LayerNormalization(t, w4, w4_b) m = MatMul(n, w4x4) b =
      Transpose<perm=[0,3,1,2]>(m)
    - r = Reshape(a, i_1_2_2_4_4) t = Transpose<perm=[0,2,1,3,4]>(r) b = Reshape(t, i_1_4_4_4)
    - s = Squeeze(a, i_0) b = Unsqueeze(s, i_0_b)
    - d = Div(a, fs_1p4142135) e = Erf(d) p = Add(e, fs_1) m = Mul(a, p) b = Mul(m, fs_0p5)
    - d = Div(a, fs_1p4142135) e = Erf(d) p = Add(e, fs_1) m = Mul(a, fs_0p5) b = Mul(m, p)
    - s = HardSigmoid(a) b = Mul(a, s)
    - s = HardSigmoid<alpha=0.1666667>(a) b = Mul(a, s)
    - s = HardSigmoid<alpha=0.1666667>(a) b = Mul(s, a)
    - p = Add(a, fs_3) c = Clip(p, fs_0, fs_6) m = Mul(a, c) b = Div(m, fs_6_b)
    - g = GlobalAveragePool(a) s = HardSigmoid(g) b = Mul(s, a)
    - g = GlobalAveragePool(a) s = HardSigmoid(g) b = Mul(a, s)
    - g = GlobalAveragePool(a) s = Sigmoid(g) b = Mul(s, a)
    - g = GlobalAveragePool(a) l = Flatten(g) e = Gemm<transB=1>(l, w4x4, w4) s = Sigmoid(e) r =
      Reshape(s, i_1_4_1_1) b = Mul(a, r)
    - g = GlobalAveragePool(a) l = Flatten(g) e = Gemm<transB=1>(l, w4x4, w4) r = Unsqueeze(e, i_2_3) b
      = Mul(a, r)
    - r = Relu(a) n = Sub(a, r) s = Mul(n, w4x1x1) b = Add(r, s)
    - r = Relu(a) n = Sub(a, r) s = Mul(n, w1x4x1x1) b = Add(r, s)
    - b = Sum(a, w4x1x1)
    - b = Max(a, w4)
    - b = Pow(a, fs_2)
    - b = Pow(a, is_2)
channels last input:
  inputs: float[1,4,5,3] x
  constants: float[4,3,3,3] w4x3x3x3, float[4] w4, int64[2] i_1_m1 = {1, -1}, float[24,3] w24x3,
    float[3] w3, float[3,24] w3x24
  nodes: t = Transpose<perm=[0,3,1,2]>(x) c = Conv(t, w4x3x3x3, w4) $each
  each:
    - y = Relu(c)
    - u = Transpose<perm=[0,2,3,1]>(c) r = Reshape(u, i_1_m1) m = MatMul(r, w24x3) y = Add(m, w3)
    - u = Transpose<perm=[0,2,3,1]>(c) r = Flatten(u) y = Gemm<transB=1>(r, w3x24, w3)
    - y = ReduceMean<axes=[2,3]>(c)
gelu on a sequence:
  inputs: float[1,4,6] x
  constants: float[6,6] w6x6, float[] fs_1p4142135 = 1.4142135, float[] fs_1 = 1, float[] fs_0p5 = 0.5
  nodes: a = MatMul(x, w6x6) d = Div(a, fs_1p4142135) e = Erf(d) p = Add(e, fs_1) m = Mul(a, p) y =
    Mul(m, fs_0p5)
spelled norm:
  inputs: float[$each] x
  constants: float[] fs_2 = 2, float[] fs_0p00001 = 0.00001, float[6] w6, float[6] w6_b
  nodes: u = ReduceMean<axes=[-1]>(x) d = Sub(x, u) p = Pow(d, fs_2) v = ReduceMean<axes=[-1]>(p) e =
    Add(v, fs_0p00001) s = Sqrt(e) n = Div(d, s) m = Mul(n, w6) y = Add(m, w6_b)
  each: ["1,4,6", "4,6"]
heads:
  inputs: float[1,4,6] x
  constants: float[6,6] w6x6, float[6] w6, int64[4] i_1_4_2_3 = {1, 4, 2, 3}, float[] fs_1p7 = 1.7,
    int64[3] i_1_4_6 = {1, 4, 6}, float[6] w6_b, float[6] w6_c
  nodes: q = MatMul(x, w6x6) b = Add(q, w6) r = Reshape(b, i_1_4_2_3) t = Transpose<perm=[0,2,1,3]>(r) k
    = Transpose<perm=[0,2,3,1]>(r) s = MatMul(t, k) d = Div(s, fs_1p7) p = Softmax(d) v = MatMul(p, t) u
    = Transpose<perm=[0,2,1,3]>(v) o = Reshape(u, i_1_4_6) a = Add(o, x) y = LayerNormalization(a, w6_b,
    w6_c)
patches:
  inputs: float[1,3,4,4] x
  constants: float[6,3,2,2] w6x3x2x2, float[6] w6, int64[3] i_1_6_4 = {1, 6, 4}, float[1,1,6] w1x1x6,
    float[1,5,6] w1x5x6, float[6] w6_b, float[6] w6_c, float[6,6] w6x6, int64[] is_0 = 0, float[3,6]
    w3x6, float[3] w3
  nodes: c = Conv<strides=[2,2]>(x, w6x3x2x2, w6) r = Reshape(c, i_1_6_4) t = Transpose<perm=[0,2,1]>(r)
    k = Concat<axis=1>(w1x1x6, t) p = Add(k, w1x5x6) n = LayerNormalization(p, w6_b, w6_c) m = MatMul(n,
    w6x6) a = Add(m, p) g = Gather<axis=1>(a, is_0) y = Gemm<transB=1>(g, w3x6, w3)
audio:
  inputs: float[1,2,12] x
  constants: float[4,2,3] w4x2x3, float[4] w4, float[3,24] w3x24, float[3] w3, float[3,4] w3x4,
    float[4,4,3] w4x4x3, float[4] w4_b, int64[2] i_1_24 = {1, 24}
  nodes: a = Conv<pads=[1,1]>(x, w4x2x3, w4) b = Relu(a) c = MaxPool<kernel_shape=[2], strides=[2]>(b)
    $each
  each:
    - l = Flatten(c) y = Gemm<transB=1>(l, w3x24, w3)
    - l = ReduceMean<axes=[2], keepdims=0>(c) y = Gemm<transB=1>(l, w3x4, w3)
    - l = GlobalAveragePool(c) r = Flatten(l) y = Gemm<transB=1>(r, w3x4, w3)
    - l = Conv<dilations=[2], pads=[4,0]>(c, w4x4x3, w4_b) y = Add(l, c)
    - l = Reshape(c, i_1_24) y = Gemm<transB=1>(l, w3x24, w3)
detector:
  inputs: float[1,3,8,8] x
  constants: float[4,3,3,3] w4x3x3x3, float[4] w4, int64[2] i_2_2 = {2, 2}, float[2,2,3,3] w2x2x3x3,
    float[2] w2, float[4] f_1_1_2_2 = {1, 1, 2, 2}, int64[3] i_1_6_64 = {1, 6, 64}, int64[2] i_4_2 = {4,
    2}, int64[1] i_0 = {0}, int64[1] i_2 = {2}, int64[1] i_1 = {1}, float[1,2,64] w1x2x64, float[1,64]
    w1x64, int64[5] i_1_2_3_8_8 = {1, 2, 3, 8, 8}, int64[2] i_2_1 = {2, 1}, float[] fs_2 = 2, int64[3]
    i_1_m1_3 = {1, -1, 3}
  nodes: a = Conv<strides=[2,2], pads=[1,1,1,1]>(x, w4x3x3x3, w4) s = Sigmoid(a) m = Mul(a, s) p, q =
    Split<axis=1>(m, i_2_2) b = Conv<pads=[1,1,1,1]>(q, w2x2x3x3, w2) r = Add(b, q) c =
    Concat<axis=1>(p, q, r) o = MaxPool<kernel_shape=[3,3], pads=[1,1,1,1]>(c) u =
    Resize<mode="nearest", coordinate_transformation_mode="asymmetric", nearest_mode="floor">(o, ,
    f_1_1_2_2) $each
  each:
    - y = Concat<axis=1>(u, x)
    - t = Reshape(u, i_1_6_64) e, g = Split<axis=1>(t, i_4_2) l = Slice(e, i_0, i_2, i_1) n =
      Sub(w1x2x64, l) k = Mul(n, w1x64) z = Sigmoid(g) y = Concat<axis=1>(k, z)
    - t = Reshape(u, i_1_2_3_8_8) e = Transpose<perm=[0,1,3,4,2]>(t) z = Sigmoid(e) l, g =
      Split<axis=4>(z, i_2_1) k = Mul(l, fs_2) n = Concat<axis=4>(k, g) y = Reshape(n, i_1_m1_3)
focus:
  inputs: float[1,2,4,4] x
  constants: int64[2] i_0_0 = {0, 0}, int64[2] i_4_4 = {4, 4}, int64[2] i_2_3 = {2, 3}, int64[2] i_2_2 =
    {2, 2}, int64[2] i_1_0 = {1, 0}, int64[2] i_4_4_b = {4, 4}, int64[2] i_2_3_b = {2, 3}, int64[2]
    i_2_2_b = {2, 2}, float[3,4,1,1] w3x4x1x1
  nodes: a = Slice(x, i_0_0, i_4_4, i_2_3, i_2_2) b = Slice(x, i_1_0, i_4_4_b, i_2_3_b, i_2_2_b) c =
    Concat<axis=1>(a, b) y = Conv(c, w3x4x1x1)
dense block:
  inputs: float[1,3,6,6] x
  constants: float[2,3,3,3] w2x3x3x3, float[5] w5, float[5] w5_b, float[5] w5_c, float[5] pos_5 = {0.3,
    0.9, 0.5, 0.7, 1.1}, float[4,5,1,1] w4x5x1x1, float[3,4] w3x4, float[3] w3
  nodes: a = Conv<pads=[1,1,1,1]>(x, w2x3x3x3) c = Concat<axis=1>(x, a) n = BatchNormalization(c, w5,
    w5_b, w5_c, pos_5) r = Relu(n) d = Conv(r, w4x5x1x1) p = AveragePool<kernel_shape=[2,2],
    strides=[2,2]>(d) g = GlobalAveragePool(p) l = Flatten(g) e = Gemm<transB=1>(l, w3x4, w3) y =
    Softmax(e)
vgg:
  inputs: float[1,2,6,6] x
  constants: float[3,2,3,3] w3x2x3x3, float[3] w3, float[6,27] w6x27, float[6] w6, float[3,6] w3x6,
    float[3] w3_b
  nodes: a = Conv<pads=[1,1,1,1]>(x, w3x2x3x3, w3) r = Relu(a) p = MaxPool<kernel_shape=[2,2],
    strides=[2,2]>(r) l = Flatten(p) e = Gemm<transB=1>(l, w6x27, w6) s = Relu(e) d = Dropout(s) y =
    Gemm<transB=1>(d, w3x6, w3_b)
normalized input:
  inputs: float[1,3,4,4] x
  constants: float[1,3,1,1] pos_1x3x1x1 = {0.3, 0.9, 0.5}, float[4,3,3,3] w4x3x3x3, float[4] w4, float[]
    fs_0 = 0, float[] fs_6 = 6, float[3,64] w3x64, float[3] w3, float[1,3,1,1] w1x3x1x1, float[] fs_0p5
    = 0.5
  nodes: a = Sub(x, $each) b = Div(a, pos_1x3x1x1) c = Conv<pads=[1,1,1,1]>(b, w4x3x3x3, w4) r = Clip(c,
    fs_0, fs_6) d = Dropout(r) l = Flatten(d) y = Gemm<transB=1>(l, w3x64, w3)
  each: [w1x3x1x1, fs_0p5]
embedding head:
  inputs: float[1,4,3,3] x
  constants: float[5,36] w5x36, float[5] w5, float[4] w4, float[4] w4_b, float[4] w4_c, float[4] pos_4 =
    {0.3, 0.9, 0.5, 0.7}, int64[8] i_0_0_0_0_0_0_0_0 = {0, 0, 0, 0, 0, 0, 0, 0}
  nodes: $each l = Flatten(a) e = Gemm<transB=1>(l, w5x36, w5) n = ReduceL2<axes=[1]>(e) y = Div(e, n)
  each:
    - a = Relu(x)
    - a = BatchNormalization(x, w4, w4_b, w4_c, pos_4)
    - a = InstanceNormalization(x, w4, w4_b)
    - a = Pad(x, i_0_0_0_0_0_0_0_0)
decoder:
  inputs: float[1,6] x
  constants: float[16,6] w16x6, float[16] w16, int64[4] i_1_4_2_2 = {1, 4, 2, 2}, float[4,2,4,4]
    w4x2x4x4, float[2] w2, float[2] w2_b, float[2] w2_c, float[2] w2_d, float[2] pos_2 = {0.3, 0.9},
    float[4] f_1_1_2_2 = {1, 1, 2, 2}, float[2,4,3,3] w2x4x3x3, float[4] w4, float[4] w4_b, float[4]
    w4_c, float[4] pos_4 = {0.3, 0.9, 0.5, 0.7}, int64[8] i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}
  nodes: e = Gemm<transB=1>(x, w16x6, w16) r = Reshape(e, i_1_4_2_2) $each y = Tanh(u)
  each:
    - t = ConvTranspose<strides=[2,2], pads=[1,1,1,1]>(r, w4x2x4x4, w2) n = BatchNormalization(t, w2_b,
      w2_c, w2_d, pos_2) u = Relu(n)
    - t = Resize(r, , f_1_1_2_2) u = Conv<pads=[1,1,1,1]>(t, w2x4x3x3)
    - u = GlobalAveragePool(r)
    - u = BatchNormalization(r, w4, w4_b, w4_c, pos_4)
    - u = InstanceNormalization(r, w4, w4_b)
    - u = MaxPool<kernel_shape=[2,2]>(r)
    - u = Pad(r, i_0_0_1_1_0_0_1_1)
qdq conv:
  inputs: float[1,4,5,5] x
  constants: float[] fs_0p01 = 0.01, int8[] i8s_0 = 0, float[] fs_0p01_b = 0.01, int8[] i8s_0_b = 0,
    int8[2,4,3,3] i8_2x4x3x3, float[] fs_0p1 = 0.1, int8[] i8s_0_c = 0, float[] fs_0p02 = 0.02, int8[]
    i8s_0_d = 0, float[] fs_0p02_b = 0.02, int8[] i8s_0_e = 0, int32[2] i32_2, float[] fs_0p001 = 0.001,
    int32[] i32s_0 = 0, float[] fs_0p002 = 0.002, float[] fs_0p002_b = 0.002, float[2,18] w2x18,
    float[2] w2, float[] fs_0p02_c = 0.02, int8[] i8s_0_f = 0, float[] fs_0p02_d = 0.02, int8[] i8s_0_g
    = 0
  nodes: aq = QuantizeLinear(x, fs_0p01, i8s_0) a = DequantizeLinear(aq, fs_0p01_b, i8s_0_b) w =
    DequantizeLinear(i8_2x4x3x3, fs_0p1, i8s_0_c) $each
  each:
    - c = Conv(a, w) yq = QuantizeLinear(c, fs_0p02, i8s_0_d) y = DequantizeLinear(yq, fs_0p02_b,
      i8s_0_e)
    - b = DequantizeLinear(i32_2, fs_0p001, i32s_0) c = Conv<pads=[1,1,1,1]>(a, w, b) r = Relu(c) yq =
      QuantizeLinear(r, fs_0p02, i8s_0_d) y = DequantizeLinear(yq, fs_0p02_b, i8s_0_e)
    - c = Conv(a, w) yq = QuantizeLinear(c, fs_0p002, i8s_0_d) y = DequantizeLinear(yq, fs_0p002_b,
      i8s_0_e)
    - c = Conv(a, w) qq = QuantizeLinear(c, fs_0p02, i8s_0_d) q = DequantizeLinear(qq, fs_0p02_b,
      i8s_0_e) l = Flatten(q) y = Gemm<transB=1>(l, w2x18, w2)
    - c = Conv(a, w) qq = QuantizeLinear(c, fs_0p02, i8s_0_d) q = DequantizeLinear(qq, fs_0p02_b,
      i8s_0_e) l = Flatten(q) kq = QuantizeLinear(l, fs_0p02_c, i8s_0_f) k = DequantizeLinear(kq,
      fs_0p02_d, i8s_0_g) y = Gemm<transB=1>(k, w2x18, w2)
more shapes:
  inputs: float[1,4,3,5] x
  constants: int64[1] i_2 = {2}, int64[1] i_4 = {4}, int64[2] i_1_4 = {1, 4}, int64[] is_1 = 1
  nodes: s = Shape(x) $each
  each:
    - n = Slice(s, i_2, i_4) t = Concat<axis=0>(i_1_4, n) y = Resize(x, , , t)
    - n = Gather(s, is_1) c = Cast<to=1>(n) y = Div(x, c)
matrix shapes:
  inputs: float[3,4] x
  constants: int64[1] i_0 = {0}, int64[2] i_2_2 = {2, 2}, int64[1] i_2 = {2}, int64[1] i_m1 = {-1},
    int64[2] i_1_3 = {1, 3}, int64[2] i_2_6 = {2, 6}, float[4,2] w4x2, float[] fs_0p1 = 0.1, float[]
    fs_0 = 0
  nodes: $each
  each:
    - s = Shape(x) n = Gather(s, i_0) t = Concat<axis=0>(n, i_2_2) y = Reshape(x, t)
    - t = Concat<axis=0>(i_2, i_m1) y = Reshape(x, t)
    - t = Mul(i_1_3, i_2_2) y = Reshape(x, t)
    - t = Identity(i_2_6) y = Reshape(x, t)
    - a = ArgMax<axis=1>(x) y = Gather(w4x2, a)
    - a = Relu(x) y = Clip(a, fs_0p1)
    - m = ReduceMax<keepdims=0>(x) y = Clip(x, fs_0, m)
    - a = Cast<to=6>(x) b = Relu(a) y = Add(a, b)

# Sequences and signals.
signal:
  inputs: float[1,2,12] x
  constants: float[4,2,3] w4x2x3, float[4] w4, float[3,4,3] w3x4x3, float[3] w3, float[3,40] w3x40,
    int64[2] i_1_40 = {1, 40}, float[3,24] w3x24, int64[6] i_0_0_2_0_0_0 = {0, 0, 2, 0, 0, 0},
    float[12,5] w12x5, float[5,3] w5x3, int64[3] i_1_4_6 = {1, 4, 6}, float[2,2,2] w2x2x2, float[2,2,3]
    w2x2x3
  nodes: $each
  each:
    - a = Conv<pads=[1,1]>(x, w4x2x3, w4) y = Relu(a)
    - a = Conv(x, w4x2x3, w4) y = Relu(a)
    - a = Conv(x, w4x2x3, w4) y = Conv(a, w3x4x3, w3)
    - a = Relu(x) y = MaxPool<kernel_shape=[2], strides=[2]>(a)
    - a = Conv(x, w4x2x3, w4) y = MaxPool<kernel_shape=[2], strides=[2]>(a)
    - a = Conv(x, w4x2x3, w4) l = Flatten(a) y = Gemm<transB=1>(l, w3x40, w3)
    - a = Conv(x, w4x2x3, w4) l = Reshape(a, i_1_40) y = Gemm<transB=1>(l, w3x40, w3)
    - l = Flatten(x) y = Gemm<transB=1>(l, w3x24, w3)
    - p = Pad(x, i_0_0_2_0_0_0) y = Conv(p, w4x2x3, w4)
    - a = MatMul(x, w12x5) y = Relu(a)
    - a = MatMul(x, w12x5) y = MatMul(a, w5x3)
    - y = Reshape(x, i_1_4_6)
    - y = ConvTranspose<strides=[2], output_padding=[1]>(x, w2x2x2)
    - y = MaxPool<kernel_shape=[5], strides=[2], ceil_mode=1>(x)
    - y = Conv<strides=[2], auto_pad="SAME_UPPER">(x, w2x2x3)
pad before:
  inputs: float[1,3,4,4] x
  constants: float[2,3,1,1] w2x3x1x1, int64[8] i_0_0_0_0_0_0_1_1 = {0, 0, 0, 0, 0, 0, 1, 1},
    float[3,2,3,3] w3x2x3x3, float[3] w3, float[2,1,3,3] w2x1x3x3, float[2] w2, int64[8]
    i_0_0_1_1_0_0_1_1 = {0, 0, 1, 1, 0, 0, 1, 1}, float[2,2,1,1] w2x2x1x1, float[2,2,2,2] w2x2x2x2,
    int64[8] i_0_0_0_0_0_0_0_0 = {0, 0, 0, 0, 0, 0, 0, 0}
  nodes: a = Conv(x, w2x3x1x1) $each
  each:
    - p = Pad(a, i_0_0_0_0_0_0_1_1) y = Conv(p, w3x2x3x3, w3)
    - p = Pad(a, i_0_0_0_0_0_0_1_1) c = Conv<strides=[2,2], group=2>(p, w2x1x3x3, w2) y = Relu(c)
    - p = Pad(a, i_0_0_1_1_0_0_1_1) c = Conv(p, w3x2x3x3, w3) y = Relu(c)
    - p = Pad(a, i_0_0_1_1_0_0_1_1) y = MaxPool<kernel_shape=[3,3], pads=[1,1,1,1]>(p)
    - p = Pad(a, i_0_0_0_0_0_0_1_1) y = MaxPool<kernel_shape=[3,3]>(p)
    - p = Pad(a, i_0_0_1_1_0_0_1_1) y = GlobalAveragePool(p)
    - p = Pad(a, i_0_0_1_1_0_0_1_1) c = Conv(p, w2x2x1x1) y = Add(c, p)
    - p = Pad<mode="reflect">(a, i_0_0_1_1_0_0_1_1) i = Identity(p) y = Conv(i, w3x2x3x3, w3)
    - c = ConvTranspose(a, w2x2x2x2) y = Pad(c, i_0_0_1_1_0_0_1_1)
    - p = Pad(a, i_0_0_0_0_0_0_0_0) y = AveragePool<kernel_shape=[2,2]>(p)
lost layout:
  inputs: float[1,6] x
  constants: float[30,6] w30x6, float[30] w30, int64[4] i_1_2_3_5 = {1, 2, 3, 5}, float[4,2,2,2]
    w4x2x2x2, float[3,4,1,2] w3x4x1x2, float[4,2,3,3] w4x2x3x3, float[3,60] w3x60, float[3] w3, float[]
    fs_2 = 2, float[1,2,1,1] w1x2x1x1, float[4,1,1] w4x1x1, float[3,30] w3x30
  nodes: e = Gemm<transB=1>(x, w30x6, w30) r = Reshape(e, i_1_2_3_5) $each
  each:
    - y = Conv(r, w4x2x2x2)
    - a = Conv(r, w4x2x2x2) y = Conv(a, w3x4x1x2)
    - a = Conv<pads=[1,1,1,1]>(r, w4x2x3x3) b = Relu(a) l = Flatten(b) y = Gemm<transB=1>(l, w3x60, w3)
    - a = Mul(r, fs_2) y = Conv(a, w4x2x2x2)
    - a = Add(w1x2x1x1, r) y = Conv(a, w4x2x2x2)
    - a = Conv(r, w4x2x2x2) y = Add(a, w4x1x1)
    - l = Flatten(r) y = Gemm<transB=1>(l, w3x30, w3)
    - a = Conv(r, w4x2x2x2) y = ReduceMean<axes=[2,3]>(a)
inner output:
  inputs: float[1,4,4,4] x
  outputs: y, z
  constants: float[4,4,1,1] w4x4x1x1, float[1,4,1,1] w1x4x1x1, float[3,64] w3x64, float[3] w3, int64[2]
    i_1_64 = {1, 64}, float[4,4,3,3] w4x4x3x3
  nodes: $each
  each:
    - y = Conv(x, w4x4x1x1) z = Sigmoid(y)
    - y = Add(x, w1x4x1x1) z = Relu(y)
    - y = Conv(x, w4x4x1x1) z = MaxPool<kernel_shape=[2,2]>(y)
    - y = Conv(x, w4x4x1x1) z = Softmax<axis=1>(y)
    - a = Flatten(x) y = Gemm<transB=1>(a, w3x64, w3) z = Softmax(y)
    - y = Relu(x) z = Conv(y, w4x4x1x1)
    - y = Relu(x) z = ArgMax<axis=1>(y)
    - y = Relu(x) z = Reshape(y, i_1_64)
    - y = Conv<pads=[1,1,1,1]>(x, w4x4x3x3) z = Relu(y)
fused branches:
  inputs: float[1,4,4,4] x
  constants: float[4,4,1,1] w4x4x1x1, float[4,1,1] w4x1x1, float[1,4,1,1] w1x4x1x1, float[] fs_6 = 6,
    float[1,1,4,4] w1x1x4x4, float[] fs_0 = 0, float[1] f_0p5 = {0.5}, float[4] w4
  nodes: $each
  each:
    - a = Conv(x, w4x4x1x1) b = Relu(a) y = Add(a, b)
    - a = Add(x, x) y = Relu(a)
    - a = Mul(x, x) y = Relu(a)
    - a = Add(x, w4x1x1) y = Relu(a)
    - a = Mul(w1x4x1x1, x) y = Relu(a)
    - s = HardSigmoid(x) y = Mul(s, w1x4x1x1)
    - s = HardSigmoid(x) y = Mul(s, x)
    - s = HardSigmoid(x) r = Relu(x) y = Mul(s, r)
    - s = HardSigmoid(x) y = Mul(s, fs_6)
    - a = HardSwish(x) y = Relu(a)
    - s = Sigmoid(x) m = Mul(x, s) y = Relu(m)
    - y = Max(x, w1x4x1x1, w1x1x4x4)
    - y = Max(fs_0, x)
    - y = Min(x, f_0p5)
    - y = Equal(x, x)
    - e = Equal(x, w4) y = Cast<to=1>(e)
    - a = Relu(x) y = Conv<kernel_shape=[4,4]>(x, a)
dropout:
  inputs: float[1,4] x
  opset: 13
  constants: float[] fs_0p3 = 0.3, bool[] bs_0 = 0, float[4,2] w4x2
  nodes: $each
  each:
    - a = Relu(x) y = Dropout(a, fs_0p3)
    - a = Relu(x) b = Dropout(a, fs_0p3, bs_0) y = Sigmoid(b)
    - k = Constant<value=float {0.3}>() a = Relu(x) b = Dropout(a, k) y = Sigmoid(b)
    - a = Relu(x) b, m = Dropout(a) y = Sigmoid(b)
    - a = Relu(x) b = Flatten(a) y = Sigmoid(b)
    - a = Relu(x) b = Flatten<axis=0>(a) y = Sigmoid(b)
    - a = Relu(x) b = Flatten(a) y = MatMul(b, w4x2)
more types:
  inputs: $each[2,6] x
  nodes: y = Cast<to=1>(x)
  each: [bool, double, int64, uint32, bfloat16]
integer gemm:
  inputs: double[2,6] x
  constants: double[3,6] d_3x6, double[3] d_3, double[6] d_6, double[6] d_6_b, double[] ds_2 = 2
  nodes: y = $each
  each:
    - Gemm<transB=1>(x, d_3x6, d_3)
    - LayerNormalization(x, d_6, d_6_b)
    - Pow(x, ds_2)
    - Add(x, d_6)
    - Reciprocal(x)
index arithmetic:
  inputs: float[3,4] x
  constants: int64[1] i_1 = {1}, int64[1] i_3 = {3}
  nodes: a = ArgMax<axis=1>(x) $each
  each: ["y = Add(a, i_1)", "y = Reshape(a, i_3)", "y = Concat<axis=0>(a, a)", "y = Cast<to=1>(a)",
    "y = Squeeze(a, i_1)"]
batch resize:
  inputs: float[2,2,3,3] x
  constants: float[4] f_1_1_2_2 = {1, 1, 2, 2}
  nodes: y = Resize<mode="$each">(x, , f_1_1_2_2)
  each: [linear, cubic]
resize matrix:
  inputs: float[3,4] x
  constants: float[2] f_2_2 = {2, 2}
  nodes: y = Resize(x, , f_2_2)
five inside:
  inputs: float[1,4,3,5] x
  constants: int64[5] i_1_2_2_3_5 = {1, 2, 2, 3, 5}, int64[2] i_1_m1 = {1, -1}, float[2,2,1,1,1]
    w2x2x1x1x1, int64[1] i_0 = {0}
  nodes: r = Reshape(x, i_1_2_2_3_5) $each y = Reshape(a, i_1_m1)
  each:
    - a = ReduceMean<axes=[2]>(r)
    - a = Conv(r, w2x2x1x1x1)
    - a = GlobalAveragePool(r)
    - a = Softmax<axis=2>(r)
    - u = Unsqueeze(r, i_0) a = Transpose<perm=[0,1,4,2,5,3]>(u)
group norm:
  inputs: float[1,4,3,3] x
  constants: int64[3] i_1_2_m1 = {1, 2, -1}, float[2] w2, float[2] w2_b, int64[4] i_1_4_3_3 = {1, 4, 3,
    3}, float[4,1,1] w4x1x1, float[4,1,1] w4x1x1_b
  nodes: r = Reshape(x, i_1_2_m1) n = InstanceNormalization(r, w2, w2_b) b = Reshape(n, i_1_4_3_3) m =
    Mul(b, w4x1x1) y = Add(m, w4x1x1_b)
pixel shuffle:
  inputs: float[1,4,3,3] x
  constants: int64[6] i_1_1_2_2_3_3 = {1, 1, 2, 2, 3, 3}, int64[4] i_1_1_6_6 = {1, 1, 6, 6}
  nodes: r = Reshape(x, i_1_1_2_2_3_3) t = Transpose<perm=[0,1,4,2,5,3]>(r) y = Reshape(t, i_1_1_6_6)
signal blocks:
  inputs: float[1,2,12] x
  constants: float[4,2,3] w4x2x3, float[4] w4, float[3,4,3] w3x4x3, int64[2] i_1_48 = {1, 48}
  nodes: $each
  each:
    - a = Conv<pads=[1,1]>(x, w4x2x3, w4) b = Relu(a) y = MaxPool<kernel_shape=[2], strides=[2]>(b)
    - a = Conv(x, w4x2x3, w4) b = Relu(a) y = MaxPool<kernel_shape=[2], strides=[2]>(b)
    - a = Conv<pads=[1,1]>(x, w4x2x3, w4) y = MaxPool<kernel_shape=[2], strides=[2]>(a)
    - a = Conv<pads=[1,1]>(x, w4x2x3, w4) b = Relu(a) y = Conv(b, w3x4x3)
    - a = Conv<pads=[1,1]>(x, w4x2x3, w4) b = Relu(a) y = Reshape(b, i_1_48)
    - a = Conv(x, w4x2x3, w4) b = Relu(a) y = Conv(b, w3x4x3)
