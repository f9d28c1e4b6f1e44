# Where the optimizer and the provider put each node, in the notation of ../onnxruntime/shorthand.py.
# The spec's tests give both sides of each rule; these are the rest.
operands:
  x: float[1,4,6,6]
  line: float[1,4,8]
  rows: float[2,8]
  w: float[4,4,3,3]=2
  w1: float[4,4,1,1]=2
  k: float[4]=2
  map: float[4,1,1]=2
  dense: float[8,3]=2
  b3: float[3]=2
  low: float[]=0
  top: float[]=6
  twice: float[4]={1,1,2,2}
  around: int64[8]={0,0,1,1,0,0,1,1}
  q: int8[1,4,6,6]
  uq: uint8[1,4,6,6]
  w8: int8[4,4,1,1]=1
  uw8: uint8[4,4,1,1]=1
  s: float[]=0.1
  t: float[]=0.2
  z: int8[]=0
  u: uint8[]=128
  bottom: int8[]=-128

opset @$each: y = Conv(x, w) | 7 | 13 | 22 | 23
ir @17 ir=$each: y = Conv(x, w) | 10 | 11
contrib: a = Conv(x, w) y = ms.$each(a) | SampleOp | Gelu | Swirl

# Convolutions.
conv options: y = Conv<$each>(x, w) | strides=[2,1] | dilations=[2,2] | pads=[0,3,1,0] | auto_pad="VALID" | auto_pad="SAME_UPPER", strides=[2,2] | auto_pad="SAME_UPPER", dilations=[2,2]
conv groups: y = Conv<group=4>(x, float[$each,1,3,3]=2) | 4 | 8
conv open: y = Conv(float[$each], w) | n,4,6,6 | 1,c,6,6 | 1,4,6,n
conv live bias: y = Conv(x, w, float[4])
conv no bias: y = Conv(x, w, )
conv computed weights: v = Transpose<perm=[1,0,2,3]>(w) y = Conv(x, v)
conv 1d: c = Conv<group=$each>(line, float[4,2,3]=2) y = Relu(c) | 2
transposed options: y = ConvTranspose<$each>(x, w) | strides=[2,2], output_padding=[1,1] | dilations=[2,2] | group=2 | pads=[1,1,1,1] | auto_pad="SAME_UPPER", strides=[2,2] | auto_pad="SAME_LOWER" | strides=[2,2], output_shape=[12,12]
transposed 1d: y = ConvTranspose(line, float[4,2,3]=2)
transposed 3d: y = ConvTranspose(float[1,1,2,2,2], float[1,1,2,2,2]=2)
transposed old @10: y = ConvTranspose(x, w)

# What is folded into them.
after conv: c = Conv(x, w) y = $each | Add(c, map) | Add(map, c) | Add(c, top) | Add(c, k) | Mul(c, map) | Mul(map, c) | Mul(c, top) | Mul(top, c) | Sub(c, map) | Div(c, top) | Clip(c, low) | Clip(c, , top) | Clip(c) | HardSwish(c) | PRelu(c, map)
conv add: c = Conv(x, w) y = Add(c, float[$each]=2) | 1,4,1,1 | 1,1,1 | 1 | 1,4,4,4
conv mul: c = Conv(x, w) y = Mul(c, float[$each]=2) | 1,4,1,1 | 1,1,1 | 1 | 1,1,1,1
conv no-op: c = Conv(x, w) m = $each(c, float[1]=1) y = Relu(m) | Mul | Div | Add
conv adds zero: c = Conv(x, w) m = $each(c, float[1]=0) y = Relu(m) | Add | Sub
conv passes on: c = Conv(x, w) m = $each(c) y = Relu(m) | Identity | Dropout | Cast<to=1>
conv chain: c = Conv(x, w) a = Mul(c, map) b = BatchNormalization(a, k, k, k, k) d = Add(b, map) e = Mul(d, top) y = Clip(e, low, top)
conv norm twice: c = Conv(x, w) a = BatchNormalization(c, k, k, k, k) y = BatchNormalization(a, k, k, k, k)
conv norm shared: c = Conv(x, w) y = BatchNormalization(c, k, k, k, k) y2 = Abs(c)
conv 1d norm: c = Conv(line, float[4,4,3]=2) y = BatchNormalization(c, k, k, k, k)
conv activations: c = Conv(x, w) r = Relu(c) y = $each | Clip(r, low, top) | Relu(r) | Mul(r, map)
conv clip relu: c = Conv(x, w) r = Clip(c, low, top) y = Relu(r)
refused conv chain: c = Conv<auto_pad="SAME_LOWER">(x, w) b = BatchNormalization(c, k, k, k, k) r = Relu(b) y = Conv(r, w)
shared activation: c = $each y = Relu(c) y2 = Abs(c) | Conv(x, w) | MaxPool<kernel_shape=[2,2]>(x) | AveragePool<kernel_shape=[2,2]>(x) | ConvTranspose(x, w) | Conv<auto_pad="SAME_LOWER">(x, w)
shared clip: c = Conv(x, w) y = Clip(c, low, $each) y2 = Abs(c) | top | low
shared live clip: c = Conv(x, w) y = Clip(c, low, float[]) y2 = Abs(c)
shared after norm: c = Conv(x, w) b = BatchNormalization(c, k, k, k, k) r = Relu(b) y = Add(r, b)
shared with output: y = Conv(x, w) y2 = Relu(y)
two activations: c = Conv(x, w) y = Relu(c) y2 = Clip(c, low, top)
shared result: c = Conv(x, w) y = Relu(c) y2 = Conv(y, w)
padded: p = Pad(x, around) y = $each | Conv(p, w) | Conv<pads=[1,1,1,1]>(p, w) | Conv<auto_pad="VALID">(p, w) | Conv<auto_pad="SAME_UPPER">(p, w) | MaxPool<kernel_shape=[3,3]>(p) | AveragePool<kernel_shape=[3,3]>(p) | AveragePool<kernel_shape=[3,3], pads=[1,1,1,1]>(p) | ConvTranspose(p, w)
padded with: p = Pad(x, around, $each) y = Conv(p, w) | low | top
padded channels: p = Pad(float[1,2,6,6], int64[8]={0,1,0,0,0,1,0,0}) y = Conv(p, w)
padded pool activation: p = Pad(x, around) m = MaxPool<kernel_shape=[3,3]>(p) y = Relu(m)
padded opset @$each: p = Pad(x, around) y = Conv(p, w) | 11 | 18 | 19 | 21
padded 1d: p = Pad(line, int64[6]={0,0,1,0,0,1}) y = Conv(p, float[4,4,3]=2)
padded old @10: p = Pad<pads=[0,0,1,1,0,0,1,1]>(x) y = MaxPool<kernel_shape=[3,3]>(p)
padded twice: p = Pad(x, around) y = Conv(p, w) y2 = Conv(p, w1)
channels last: a = Transpose<perm=[0,3,1,2]>(float[1,6,6,4]) c = $each y = Transpose<perm=[0,2,3,1]>(c) | Conv(a, w) | MaxPool<kernel_shape=[2,2]>(a) | ConvTranspose(a, w) | Resize<mode="linear">(a, , twice)
channels last activation: a = Transpose<perm=[0,3,1,2]>(float[1,6,6,4]) c = Conv(a, w) r = Relu(c) y = Transpose<perm=[0,2,3,1]>(r)

# Pools, Softmax and Resize.
max pool options: y = MaxPool<kernel_shape=[2,2], $each>(x) | dilations=[2,2] | storage_order=1 | auto_pad="SAME_UPPER" | auto_pad="SAME_LOWER" | auto_pad="VALID" | strides=[3,3] | pads=[1,0,0,1]
max pool open: y = MaxPool<kernel_shape=[2,2]>(float[$each]) | n,4,6,6 | 1,c,6,6 | 1,4,h,6
max pool bytes: m = MaxPool<kernel_shape=[2,2]>(q) y = $each | Relu(m) | Clip(m, z, z)
average options: y = AveragePool<kernel_shape=[2,2], $each>(x) | pads=[1,1,1,1] | ceil_mode=1 | auto_pad="SAME_UPPER" | strides=[3,3]
average whole: y = AveragePool<kernel_shape=[$each]>(x) | 6,6 | 1,1 | 1,6
average opset @$each: y = AveragePool<kernel_shape=[2,2]>(x) | 7 | 10 | 11 | 19 | 22
max pool opset @$each: y = MaxPool<kernel_shape=[2,2]>(x) | 10 | 11 | 12 | 22
pool activation: m = AveragePool<kernel_shape=[2,2]>(x) y = $each | Relu(m) | Clip(m, low, top)
old clip @10: m = MaxPool<kernel_shape=[2,2]>(x) y = Clip<min=0.0, max=6.0>(m)
softmax shapes: y = Softmax(float[$each]) | 8 | n,m,8 | 2,1
softmax old @$each: y = Softmax<axis=0>(rows) | 7 | 11 | 13
softmax after conv: c = Conv(x, w) y = Softmax<axis=$each>(c) | 1 | 2 | 3
softmax of channels: c = $each y = Softmax<axis=1>(c) | Resize<mode="linear">(x, , twice) | MaxPool<kernel_shape=[2,2]>(x) | Abs(x)
softmax behind: c = Conv(x, w) r = $each(c) y = Softmax<axis=1>(r) | Relu | Abs
softmax old open @11: y = Softmax<axis=1>(float[$each]) | n,8 | 2,n | 2,n,8 | 2,8,n
log softmax: y = LogSoftmax(rows)
resize scales: y = Resize<mode="linear">(x, , float[4]={$each}) | 1,1,1.5,1.5 | 1,1,0.7,0.7 | 1,1,0.4,1 | 1,1,0.34,0.34 | 1,1,1,1 | 1,2,2,1
resize sizes: y = Resize<mode="linear">(x, , , int64[4]={$each}) | 1,4,9,9 | 1,4,4,4 | 1,4,1,1 | 1,4,3,12
resize open: y = Resize<mode="linear">(float[$each], , twice) | n,4,6,6 | 1,c,6,6 | 1,4,h,w | 1,4,6,w
resize shrinks: y = Resize<mode="linear">(x, , float[4]={1,1,$each}) | 0.5,1 | 0.5,0.33333334 | 0.25,0.25
resize open sizes: y = Resize<mode="linear">(float[1,4,h,w], , , int64[4]={1,4,8,8})
resize open shrinks: y = Resize<mode="linear">(float[1,4,h,w], , float[4]={1,1,0.5,0.5})
resize modes: y = Resize<mode="linear", coordinate_transformation_mode="$each">(x, , twice) | asymmetric | pytorch_half_pixel | tf_half_pixel_for_nn
resize cubic: y = Resize<mode="cubic">(x, , twice)
resize types: y = Resize<mode="linear">($each[1,4,6,6], , twice) | int8 | uint8 | int32
resize opset @$each: y = Resize<mode="linear">(x, float[0]={}, twice) | 11 | 13 | 18 | 19
resize empty scales @11: y = Resize<mode="linear">(x, float[0]={}, float[0]={}, int64[4]={1,4,12,12})
resize activation: r = Resize<mode="linear">(x, , twice) y = Relu(r)

# Products.
gemm options: y = Gemm<$each>(float[8,8], float[8,8]=2, float[8]=2) | transA=1 | transB=1 | transA=1, transB=1
gemm bias: y = Gemm(rows, dense, float[$each]=2) | 1 | 2,3 | 2,1
gemm square bias: y = Gemm(float[2,8], float[8,2]=2, float[2,2]={10,20,30,40})
gemm column bias: y = Gemm(float[2,8], float[8,2]=2, float[2,1]={10,20})
gemm live bias: y = Gemm(rows, dense, float[3])
gemm live weights: y = Gemm(rows, float[8,3], b3)
gemm open: y = Gemm(float[$each], dense, b3) | n,8
gemm opset @$each: y = Gemm(rows, dense, b3) | 7 | 9 | 11 | 13
gemm without bias: y = Gemm$each(rows, dense) | <alpha=1.0> | <alpha=2.0>
gemm double: y = Gemm(double[2,8], double[8,3]=2, double[3]=2)
after gemm: g = Gemm(rows, dense, b3) y = $each | Add(g, b3) | BatchNormalization(g, b3, b3, b3, b3) | Softmax(g)
transposed gemm: a = Transpose(float[8,2]) y = Gemm(a, dense, b3)
matmul shapes: y = MatMul(float[$each], dense) | 8 | 1,8 | 1,1,8
matmul vector: y = MatMul(rows, float[8]=2)
matmul constant first: y = MatMul(float[3,2]=2, rows)
matmul opset @$each: y = MatMul(rows, dense) | 7 | 9 | 13
linear shapes: m = MatMul(float[$each], dense) y = Add(m, b3) | 8 | n,8 | 2,2,8 | n,2,8 | 1,n,8 | 2,1,2,8
linear bias: m = MatMul(rows, dense) y = Add(m, float[$each]=2) | 1,3 | 2,3 | 1 |  | 2,1 | 1,1,3
linear 3d bias: m = MatMul(float[1,2,8], dense) y = Add(m, float[$each]=2) | 1,3 | 1,1,3 | 1
linear reversed: m = MatMul(float[$each], dense) y = Add(b3, m) | 2,8 | 1,2,8
linear residual: m = MatMul(rows, dense) y = Add(m, float[$each]) | 2,3 | 3
linear 3d residual: m = MatMul(float[1,2,8], dense) y = Add(m, float[1,2,3])
linear activation: m = MatMul(rows, dense) a = Add(m, b3) y = Relu(a)
linear shared: m = MatMul(rows, dense) y = Add(m, b3) y2 = Abs(m)
linear norm: m = MatMul(rows, dense) y = BatchNormalization(m, b3, b3, b3, b3)

# Quantized layers.
int8 conv: a = DQ(q, s, z) v = DQ(w8, s, z) c = $each(a, v) y = Q(c, t, z) | Conv | ConvTranspose | Conv<auto_pad="SAME_LOWER">
uint8 conv: a = DQ(uq, s, u) v = DQ(uw8, s, u) c = $each(a, v) y = Q(c, t, u) | Conv | ConvTranspose
int8 conv 1d: a = DQ(int8[1,4,8], s, z) v = DQ(int8[4,4,3]=1, s, z) c = Conv(a, v) y = Q(c, t, z)
int8 depthwise: a = DQ(q, s, z) v = DQ<axis=0>(int8[4,1,3,3]=1, float[4]=0.1, int8[4]=0) c = Conv<group=4>(a, v) y = Q(c, t, z)
int8 transposed channels: a = DQ(q, s, z) v = DQ<axis=1>(w8, float[4]=0.1, int8[4]=0) c = ConvTranspose(a, v) y = Q(c, t, z)
int8 weight offset: a = DQ(q, s, z) v = DQ(w8, s, int8[]=3) c = Conv(a, v) y = Q(c, t, z)
int8 channel offsets: a = DQ(q, s, z) v = DQ<axis=0>(w8, float[4]=0.1, int8[4]=3) c = Conv(a, v) y = Q(c, t, z)
int8 input without zero point: a = DQ(uq, s) v = DQ(uw8, s, u) c = Conv(a, v) y = Q(c, t, u)
int8 weights without zero point: a = DQ(q, s, z) v = DQ(w8, s) c = Conv(a, v) y = Q(c, t, z)
int8 result without zero point: a = DQ(uq, s, u) v = DQ(uw8, s, u) c = Conv(a, v) y = Q(c, t)
int8 pool without zero points: a = DQ(uq, s) m = MaxPool<kernel_shape=[2,2]>(a) y = Q(m, s)
int8 pool strides: a = DQ(q, s, z) m = MaxPool<kernel_shape=[2,2], strides=[3,1]>(a) y = Q(m, s, z)
int8 pool relu: a = DQ(q, s, bottom) m = MaxPool<kernel_shape=[2,2]>(a) r = Relu(m) y = Q(r, s, bottom)
int8 shared conv: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) y = Q(c, t, z) y2 = Abs(c)
int8 linear: a = DQ(int8[2,8], s, z) m = MatMul(a, dense) y = Add(m, b3)
int8 output sign: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) y = Q(c, t, u)
int8 float weights: a = DQ($each[1,4,6,6], s, $each[]=0) c = Conv(a, w) y = Q(c, t, $each[]=0) | int8 | uint8
int8 rounded weights: a = DQ(q, s, z) r = Q(w, s, z) v = DQ(r, s, z) c = Conv(a, v) y = Q(c, t, z)
int8 float conv: a = DQ(q, s, z) c = Conv(a, w) y = Relu(c)
int8 result only: c = Conv(x, w) r = Relu(c) y = Q(r, t, $each) | z | bottom
int8 relu: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) r = Relu(c) y = Q(r, t, $each) | bottom | z
int8 clip: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) r = Clip(c, low, top) y = Q(r, float[]=$each, bottom) | 0.0235294 | 0.1
int8 own relu: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) e = Q(c, t, $each) f = DQ(e, t, $each) r = Relu(f) y = Q(r, t, $each) | bottom | z
int8 ratio: a = DQ(q, s, z) v = DQ(w8, s, z) c = Conv(a, v) y = Q(c, float[]=$each, z) | 0.00004 | 0.00003
int8 pool: a = DQ(q, s, z) m = MaxPool<kernel_shape=[2,2]>(a) y = $each | Q(m, s, z) | Q(m, t, z) | Q(m, s, u) | Abs(m) | Relu(m)
uint8 pool: a = DQ(uq, s, u) m = $each(a) y = Q(m, s, u) | MaxPool<kernel_shape=[2,2]> | AveragePool<kernel_shape=[2,2]> | GlobalAveragePool | Softmax
uint8 average rescales: a = DQ(uq, s, u) m = AveragePool<kernel_shape=[2,2], count_include_pad=1, pads=[1,1,1,1]>(a) y = Q(m, t, u)
int16 pool @21: a = DQ(int16[1,4,6,6], s, int16[]=0) m = MaxPool<kernel_shape=[2,2]>(a) y = Q(m, s, int16[]=0)
int8 float tail: a = DQ(q, s, z) y = $each | Softmax(a) | AveragePool<kernel_shape=[2,2]>(a) | Resize<mode="linear">(a, , twice)
int8 softmax: a = DQ(q, s, z) m = Softmax(a) y = Q(m, float[]=0.00390625, bottom)
int8 resize: a = DQ(q, s, z) m = Resize<mode="$each">(a, , twice) y = Q(m, s, z) | linear | nearest
int8 resize rescales: a = DQ(uq, s, u) m = Resize<mode="linear">(a, , twice) y = Q(m, t, u)
int8 dense: a = DQ(int8[2,8], s, z) v = DQ(int8[8,3]=1, s, z) c = $each y = Q(c, t, z) | MatMul(a, v) | Gemm(a, v, b3) | MatMul(a, dense) | Gemm(a, dense, b3)
int8 dense weights: v = DQ(int8[8,3]=1, s, z) y = $each | MatMul(rows, v) | Gemm(rows, v, b3)
int8 float dense: a = DQ(int8[2,8], s, z) y = $each | MatMul(a, dense) | Gemm(a, dense, b3)
int8 padded: a = DQ(q, s, z) p = Pad(a, around) e = Q(p, s, z) f = DQ(e, s, z) v = DQ(w8, s, z) c = Conv(f, v) y = Q(c, t, z)
qlinear conv: c = QLinearConv(q, s, z, w8, s, z, t, z) y = $each | MaxPool<kernel_shape=[2,2]>(c) | Relu(c)

# Networks.
residual block: a = Conv<pads=[1,1,1,1]>(x, w) b = BatchNormalization(a, k, k, k, k) c = Relu(b)
  d = Conv<pads=[1,1,1,1]>(c, w) e = Add(d, x) f = Relu(e) g = GlobalAveragePool(f) h = Flatten(g)
  i = Gemm(h, float[4,3]=2, b3) y = Softmax(i)
gated block: a = Conv(x, w1) b = Sigmoid(a) c = Mul(a, b) d = GlobalAveragePool(c) e = Conv(d, w1) f = Relu(e)
  g = Conv(f, w1) h = HardSigmoid(g) i = Mul(c, h) y = Conv(i, w1)
u-net: a = Conv(x, w1) b = Relu(a) c = MaxPool<kernel_shape=[2,2], strides=[2,2]>(b) d = Conv(c, w1)
  e = Resize<mode="$each">(d, , twice) f = Concat<axis=1>(b, e) y = Conv(f, float[2,8,1,1]=2) | linear | nearest
two pools: a = Conv(x, w1) b = MaxPool<kernel_shape=[2,2]>(a) c = Relu(b) d = AveragePool<kernel_shape=[2,2]>(c) y = LRN<size=3>(d)
perceptron: a = MatMul(float[1,2,8], float[8,8]=2) b = Add(a, float[8]=2) c = Erf(b) d = MatMul(c, dense) e = Add(d, b3) y = Softmax(e)
int8 network: a = Q(x, s, z) b = DQ(a, s, z) v = DQ(w8, s, z) c = Conv(b, v) r = Relu(c) d = Q(r, t, bottom)
  e = DQ(d, t, bottom) f = MaxPool<kernel_shape=[2,2]>(e) g = Q(f, t, bottom) h = DQ(g, t, bottom) i = Conv(h, v)
  j = Q(i, t, z) l = DQ(j, t, z) m = Add(l, h) n = Q(m, t, z) o = DQ(n, t, z) y = Softmax(o)
