# Which quantized layers the optimizer leaves in float, in the notation of shorthand.py.
operands:
  q: int8[1,4,4,4]
  flat: int8[2,4]
  s: float[]=0.1
  t: float[]=0.2
  z: int8[]=0
  w8: int8[4,4,1,1]=1
  twice: float[4]={1,1,2,2}
  first: int64[1]=0
  second: int64[1]=1
  all: int64[4]={1,4,4,4}

int8 unary @21: a = DQ(q, s, z) r = $each(a) y = Q(r, t, z) | Abs | Elu | Erf | Exp | Gelu | GlobalAveragePool
  | GlobalMaxPool | HardSigmoid | LeakyRelu | LogSoftmax | Neg | Relu | Sigmoid | Softmax | Softplus | Sqrt
  | Tanh | ReduceMean | ReduceSum | AveragePool<kernel_shape=[2,2]> | LRN<size=3> | Transpose | Flatten
int8 moving: a = DQ(q, s, z) r = $each y = Q(r, s, z) | Transpose(a) | Flatten(a) | Squeeze(a, first)
  | Unsqueeze(a, first) | Reshape(a, all) | Expand(a, all) | Tile(a, all) | Gather(a, first)
  | Slice(a, first, second) | ReduceMax(a) | ReduceMin(a) | MaxPool<kernel_shape=[2,2]>(a)
  | Resize(a, , twice) | Resize<mode="linear">(a, , twice) | DepthToSpace<blocksize=2>(a)
  | SpaceToDepth<blocksize=2>(a)
int8 binary: a = DQ(q, s, z) b = DQ(int8[1,4,4,4], t, z) r = $each(a, b) y = Q(r, t, z) | Add | Sub | Mul | Div
  | Max | Min | Sum | Pow | PRelu | MatMul | Concat<axis=1>
int8 slope: a = DQ(q, s, z) r = PRelu(a, float[1]=0.25) y = Q(r, t, z)
int8 where: a = DQ(q, s, z) b = DQ(int8[1,4,4,4], t, z) r = Where(bool[4], a, b) y = Q(r, t, z)
int8 products: a = DQ(q, s, z) w = DQ(w8, s, z) r = $each(a, w) y = Q(r, t, z) | Conv | ConvTranspose
int8 float weights: a = DQ(q, s, z) r = Conv(a, float[4,4,1,1]=1) y = Q(r, t, z)
int8 float bias: a = DQ(q, s, z) w = DQ(w8, s, z) r = Conv(a, w, float[4]=1) y = Q(r, t, z)
int8 dense: a = DQ(flat, s, z) w = DQ(int8[4,3]=1, s, z) r = $each(a, w) y = Q(r, t, z) | Gemm | MatMul
int8 activation: a = DQ(q, s, z) w = DQ(w8, s, z) c = Conv(a, w) r = Relu(c) y = Q(r, t, int8[]=$each) | -128 | 0
int8 unsigned blocks: a = DQ(uint8[1,4,2,2], s, uint8[]=0) r = DepthToSpace<blocksize=2>(a) y = Q(r, s, uint8[]=0)
int8 rescaled blocks: a = DQ(q, s, z) r = DepthToSpace<blocksize=2>(a) y = Q(r, t, z)
int8 without zero points: a = DQ(uint8[1,4,4,4], s) r = $each y = Q(r, s) | Sigmoid(a) | Transpose(a) | Add(a, a) | Reshape(a, all) | Softmax(a)
int8 same dilated: a = DQ(q, s, z) w = DQ(int8[4,4,2,2]=1, s, z) r = Conv<auto_pad="SAME_UPPER", dilations=[$each,1]>(a, w) y = Q(r, t, z) | 1 | 2
