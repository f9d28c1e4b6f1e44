# The kernels of onnxruntime 1.24's CPU provider on x86-64. `make oracles` writes this file.
schema: 1
name: onnxruntime-arm-kernels
abstract: true
kernels:
  ir: 13
  opsets: {ai.onnx: 25, ai.onnx.ml: 5}
  ops:
    Abs: |
      6- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Acos: |
      7- in0=float32
    Acosh: |
      9- in0=float32
    Add: |
      7-13 in0=float32,float64,int32,int64,uint32,uint64
      14- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Affine: |
      1-9 in0,out0=float32 needs=in0
    AffineGrid: |
      20- in0=float32,float64
    And: |
      7-
    ArgMax: |
      1- in0=float32,float64,int32,int64,int8,uint8
    ArgMin: |
      1- in0=float32,float64,int32,int64,int8,uint8
    Asin: |
      7- in0=float32
    Asinh: |
      9- in0=float32
    Atan: |
      7- in0=float32
    Atanh: |
      9- in0=float32
    Attention: |
      23- in0=float16 in2=float16 in3=bool,float16
      23- in0=float32 in2=float32 in3=bool,float32
    AveragePool: |
      7- in0=float32
    BatchNormalization: |
      7-13 in0=float32,float64
      14 in0=float32 in3=float32
      14 in0=float64 in3=float64
      15- in0=float32 in1=float32 in3=float32
      15- in0=float64 in1=float64 in3=float64
    BitShift: |
      11- in0=uint32,uint64,uint8
    BitwiseAnd: |
      18- in0=int16,int32,int64,int8,uint16,uint32,uint64,uint8
    BitwiseNot: |
      18- in0=int16,int32,int64,int8,uint16,uint32,uint64,uint8
    BitwiseOr: |
      18- in0=int16,int32,int64,int8,uint16,uint32,uint64,uint8
    BitwiseXor: |
      18- in0=int16,int32,int64,int8,uint16,uint32,uint64,uint8
    BlackmanWindow: |
      17- out0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Cast: |
      6-22
      23-24 in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int4,int64,int8,string,uint16,uint32,uint4,uint64,uint8 out0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int4,int64,int8,string,uint16,uint32,uint4,uint64,uint8
      25- in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int2,int32,int4,int64,int8,string,uint16,uint2,uint32,uint4,uint64,uint8 out0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int2,int32,int4,int64,int8,string,uint16,uint2,uint32,uint4,uint64,uint8
    Ceil: |
      6- in0=float32,float64
    Celu: |
      12-
    Clip: |
      6-11 in0=float32
      12- in0=float16,float32,float64,int32,int64,int8,uint32,uint64,uint8
    Col2Im: |
      18- in0=float32
    Compress: |
      9- in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Concat: |
      4-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    ConcatFromSequence: |
      11-
    ConstantOfShape: |
      9-20
      21- out0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Conv: |
      1- in0=float32
    ConvInteger: |
      10-
    ConvTranspose: |
      1- in0=float32
    Cos: |
      7- in0=float32
    Cosh: |
      9- in0=float32
    Crop: |
      1-9 in0,out0=float32 needs=in0
    CumSum: |
      11- in0=float32,float64,int32,int64
    DFT: |
      17- in0=float32,float64
    DepthToSpace: |
      1-10 in0=float32,float64
      11- in0=float32,float64,uint8
    DequantizeLinear: |
      10-18 in0=int32,int8,uint8
      19-20 in0=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int32,int8,uint8 in1=float16,float32
      21-22 in0=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int4,int8,uint16,uint4,uint8 in1=float16,float32
      23-24 in0=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int4,int8,uint16,uint4,uint8 in1,out0=float16,float32
      25- in0=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int2,int32,int4,int8,uint16,uint2,uint4,uint8 in1,out0=float16,float32
    Det: |
      11- in0=float32
    Div: |
      7-13 in0=float32,float64,int32,int64,uint32,uint64
      14- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Dropout: |
      7-11
      12- in0=float32,float64 in1=float32,float64
    DynamicQuantizeLinear: |
      11-
    DynamicSlice: |
      1-9 in0,out0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 in1,in2,in3=int32,int64 needs=in0,in1,in2
    Einsum: |
      12- in0=float32,float64,int32,int64
    Elu: |
      6- in0=float32
    Equal: |
      7-10 in0=bool,int32,int64
      11-18 in0=bool,float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
      19- in0=bool,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Erf: |
      9- in0=float32
    Exp: |
      6- in0=float32,float64
    Expand: |
      8- in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    EyeLike: |
      9- in0=float32,float64,int32,int64,uint64 out0=float32,float64,int32,int64,uint64
    Flatten: |
      1-8
      9-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Floor: |
      6- in0=float32,float64
    GRU: |
      7- in0=float32,float64
    Gather: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    GatherElements: |
      11-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    GatherND: |
      11-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Gelu: |
      20- in0=float32
    Gemm: |
      7- in0=float32,float64
    GlobalAveragePool: |
      1- in0=float32
    GlobalLpPool: |
      2-21 in0=float32
    GlobalMaxPool: |
      1- in0=float32
    Greater: |
      7-8 in0=float32,float64
      9- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    GreaterOrEqual: |
      12- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    GridSample: |
      16- in0=float32 in1=float32
      20- in0=float64 in1=float64
    HammingWindow: |
      17- out0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    HannWindow: |
      17- out0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    HardSigmoid: |
      6- in0=float32
    Hardmax: |
      1- in0=float32
    Identity: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13 in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      14-18 in0=bfloat16,bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      19- in0=bfloat16,bool,container,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    If: |
      1-12 out0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13-15 out0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      16-18 out0=bfloat16,bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      19- out0=bfloat16,bool,container,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    ImageScaler: |
      1-9 in0,out0=float32 needs=in0,bias
    InstanceNormalization: |
      6- in0=float32
    IsInf: |
      10-
    IsNaN: |
      9-19 in0=float16,float32,float64
      20- in0=bfloat16,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz
    LRN: |
      1- in0=float32
    LSTM: |
      7- in0=float32,float64
    LayerNormalization: |
      1-16 in0=float32 in1,in2,out0=float32 out1,out2=float32 needs=in0,in1
      1-16 in0=float64 in1,in2,out0=float64 out1,out2=float64 needs=in0,in1
      17- in0=float16,float32,float64 out1=float32
    LeakyRelu: |
      6- in0=float32
    Less: |
      7-8 in0=float32,float64
      9- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    LessOrEqual: |
      12- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Log: |
      6- in0=float32,float64
    LogSoftmax: |
      1- in0=float32,float64
    Loop: |
      1-12 in2=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13-15 in2=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      16-18 in2=bfloat16,bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      19- in2=bfloat16,bool,container,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    LpNormalization: |
      1-21 in0=float32,float64
    LpPool: |
      2- in0=float32
    MatMul: |
      1-8 in0=float32,float64
      9- in0=float32,float64,int32,int64,uint32,uint64
    MatMulInteger: |
      10- in0=int8,uint8
    Max: |
      6-7 in0=float32
      8-11 in0=float32,float64
      12- in0=float16,float32,float64,int32,int64,int8,uint32,uint64,uint8
    MaxPool: |
      1-7 in0=float32
      8-11 in0=float32,float64
      12- in0=float32,float64,int8,uint8
    MaxRoiPool: |
      1-21 in0=float32
    MaxUnpool: |
      9- in0=float32
    Mean: |
      6- in0=float32
    MeanVarianceNormalization: |
      1-8 in0,out0=float32 needs=in0 allows=across_channels,normalize_variance
      9- in0=float32
    MelWeightMatrix: |
      17- in3=float32 out0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    MemcpyFromHost: |
      1- in0,out0=bfloat16,bool,container,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,uint16,uint32,uint64,uint8 needs=in0 allows=
    MemcpyToHost: |
      1- in0,out0=bfloat16,bool,container,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,uint16,uint32,uint64,uint8 needs=in0 allows=
    Min: |
      6-7 in0=float32
      8-11 in0=float32,float64
      12- in0=float16,float32,float64,int32,int64,int8,uint32,uint64,uint8
    Mod: |
      10-12
      13- in0=float16,float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Mul: |
      7-13 in0=float32,float64,int32,int64,uint32,uint64
      14- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Multinomial: |
      7-21 in0=float32
    Neg: |
      6- in0=float32,float64,int16,int32,int64,int8
    NonMaxSuppression: |
      10-
    NonZero: |
      9- in0=bool,float32,int32,int64,uint8
    Not: |
      1-
    OneHot: |
      9- in0=float32 in1=int64 in2=int64,string
      9- in0=float32,int32,int64 in1=float32 in2=float32
      9- in0=int32,int64 in1=int32 in2=float32
      9- in0=int64 in1=float32 in2=int32
      9- in0=int64 in1=int64 in2=float32,int64,string
    Optional: |
      15- in0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    OptionalGetElement: |
      15-17 out0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      18- in0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 out0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    OptionalHasElement: |
      15-17
      18- in0=bool,container,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Or: |
      7-
    PRelu: |
      7- in0=float32
    Pad: |
      2-10 in0=float32,float64
      11-12 in0=float32,float64,int32,int64,int8,uint32,uint64,uint8
      13- in0=bool,float32,float64,int32,int64,int8,uint32,uint64,uint8
    ParametricSoftplus: |
      1-9 in0,out0=float32 needs=in0,alpha,beta
    Pow: |
      7-11 in0=float32,float64
      12- in0=float32,float64,int32,int64 in1=float32,float64,int32,int64
    QLinearConv: |
      10- in0=int8 in3=int8 in7=int8
      10- in0=uint8 in7=uint8
    QLinearMatMul: |
      10-20 in0=int8 in3=int8 in7=int8
      10-20 in0=uint8 in7=uint8
      21- in0=int8 in1=float32 in3=int8 in7=int8
      21- in0=uint8 in1=float32 in3=int8,uint8 in7=uint8
    QuantizeLinear: |
      10-18 in0=float32 in2=int8,uint8
      19-20 in0=float16,float32 in2=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int8,uint8
      21-22 in0=float16,float32 in2=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int4,int8,uint16,uint4,uint8
      23-24 in2=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int4,int8,uint16,uint4,uint8 in1,in0=float16,float32
      25- in2=float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int2,int4,int8,uint16,uint2,uint4,uint8 in1,in0=float16,float32
    RMSNormalization: |
      23- in0=float16 in1=float16
      23- in0=float32 in1=float32
      23- in0=float64 in1=float64
    RNN: |
      7- in0=float32
    RandomNormal: |
      1-21 out0=float32,float64
    RandomNormalLike: |
      1-21 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 out0=float32,float64
    RandomUniform: |
      1-21 out0=float32,float64
    RandomUniformLike: |
      1-21 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 out0=float32,float64
    Range: |
      11-
    Reciprocal: |
      6- in0=float32,float64
    ReduceL1: |
      1- in0=float32,float64,int32,int64
    ReduceL2: |
      1- in0=float32,float64,int32,int64
    ReduceLogSum: |
      1- in0=float32,float64,int32,int64
    ReduceLogSumExp: |
      1- in0=float32,float64,int32,int64
    ReduceMax: |
      1-11 in0=float32,float64,int32,int64
      12-19 in0=float32,float64,int32,int64,int8,uint8
      20- in0=bool,float32,float64,int32,int64,int8,uint8
    ReduceMean: |
      1- in0=float32,float64,int32,int64
    ReduceMin: |
      1-11 in0=float32,float64,int32,int64
      12-19 in0=float32,float64,int32,int64,int8,uint8
      20- in0=bool,float32,float64,int32,int64,int8,uint8
    ReduceProd: |
      1- in0=float32,float64,int32,int64
    ReduceSum: |
      1- in0=float32,float64,int32,int64
    ReduceSumSquare: |
      1- in0=float32,float64,int32,int64
    RegexFullMatch: |
      20-
    Relu: |
      6-13 in0=float32,float64
      14- in0=float32,float64,int32,int8
    Reshape: |
      1-4
      5-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13-20 in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      21- in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Resize: |
      10- in0=float32,int32,int8,uint8
    ReverseSequence: |
      10- in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    RoiAlign: |
      10-21 in0=float32,float64
    RotaryEmbedding: |
      23- in0=float16,float32
    Round: |
      11- in0=float16,float32,float64
    STFT: |
      17- in0=float32,float64
    Scale: |
      1-9 in0,out0=float32 needs=in0
    ScaledTanh: |
      1-9 in0,out0=float32 needs=in0,alpha,beta
    Scan: |
      8 in1=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      9-15 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      16-18 in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      19- in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Scatter: |
      9-10 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    ScatterElements: |
      11-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    ScatterND: |
      11-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Selu: |
      6- in0=float32
    SequenceAt: |
      11- out0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    SequenceConstruct: |
      11- in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    SequenceEmpty: |
      11-
    SequenceErase: |
      11-
    SequenceInsert: |
      11-
    SequenceLength: |
      11-
    Shape: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13-20 in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      21- in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Shrink: |
      9-
    Sigmoid: |
      6- in0=float32,float64
    Sign: |
      9-
    SimplifiedLayerNormalization: |
      1- in0=float32 in1,out0=float32 out1=float32 needs=in0,in1
      1- in0=float64 in1,out0=float64 out1=float64 needs=in0,in1
    Sin: |
      7- in0=float32,float64
    Sinh: |
      9- in0=float32
    Size: |
      1- in0=bool,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Slice: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Softmax: |
      1- in0=float32,float64
    Softplus: |
      1- in0=float32
    Softsign: |
      1- in0=float32
    SpaceToDepth: |
      1- in0=float32,float64
    Split: |
      2-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    SplitToSequence: |
      11- in0=bool,float16,float32,float64,int32,int64,string
    Sqrt: |
      6- in0=float32,float64
    Squeeze: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    StringConcat: |
      20-
    StringNormalizer: |
      10-
    StringSplit: |
      20-
    Sub: |
      7-13 in0=float32,float64,int32,int64,uint32,uint64
      14- in0=float32,float64,int16,int32,int64,int8,uint16,uint32,uint64,uint8
    Sum: |
      6- in0=float32,float64
    Tan: |
      7- in0=float32
    Tanh: |
      6- in0=float32,float64
    TfIdfVectorizer: |
      9-
    ThresholdedRelu: |
      1-9 in0,out0=float32 needs=in0 allows=alpha
      10- in0=float32
    Tile: |
      6- in0=bool,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    TopK: |
      1-10 in0=float32,float64
      11- in0=float32,float64,int32,int64
    Transpose: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13-20 in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      21-24 in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int32,int4,int64,int8,string,uint16,uint32,uint4,uint64,uint8
      25- in0=bfloat16,bool,float16,float32,float64,float8e4m3fn,float8e4m3fnuz,float8e5m2,float8e5m2fnuz,int16,int2,int32,int4,int64,int8,string,uint16,uint2,uint32,uint4,uint64,uint8
    Trilu: |
      14- in0=bool,float32,float64,int64
    Unique: |
      11- in0=float32,float64,int64,int8,string
    Unsqueeze: |
      1-12 in0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
      13- in0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8
    Upsample: |
      7-9 in0=float32,int32,int8,uint8
    Where: |
      9- in1=float32,float64,int32,int64,string,uint8
    Xor: |
      7-
    ai.onnx.ml.ArrayFeatureExtractor: |
      1- in0=float32,float64,int32,int64,string
    ai.onnx.ml.Binarizer: |
      1- in0=float32
    ai.onnx.ml.CastMap: |
      1-
    ai.onnx.ml.CategoryMapper: |
      1-
    ai.onnx.ml.DictVectorizer: |
      1- out0=float32,float64,int64,string
    ai.onnx.ml.FeatureVectorizer: |
      1-
    ai.onnx.ml.Imputer: |
      1- in0=float32,int64
    ai.onnx.ml.LabelEncoder: |
      1
      2-3 in0=float32,int64,string out0=float32,int64,string
      4- in0=float32 out0=float32,int64,string
      4- in0=float64 out0=float64,int64,string
      4- in0=int64 out0=float32,float64,int64,string
      4- in0=string out0=float32,float64,int16,int64,string
    ai.onnx.ml.LinearClassifier: |
      1-
    ai.onnx.ml.LinearRegressor: |
      1- in0=float32
    ai.onnx.ml.Normalizer: |
      1-
    ai.onnx.ml.OneHotEncoder: |
      1- in0=float32,float64,int64,string
    ai.onnx.ml.SVMClassifier: |
      1-
    ai.onnx.ml.SVMRegressor: |
      1- in0=float32
    ai.onnx.ml.Scaler: |
      1- in0=float32,float64,int32,int64
    ai.onnx.ml.TreeEnsemble: |
      5- in0=float32,float64
    ai.onnx.ml.TreeEnsembleClassifier: |
      1-4 in0=float32,float64,int32,int64
    ai.onnx.ml.TreeEnsembleRegressor: |
      1-4 in0=float32,float64
    ai.onnx.ml.ZipMap: |
      1-
    com.microsoft.Attention: |
      1- in0,in1,in2,in4,in5,out0,out1=float32 in3,in6=int32 needs=in0,in1,num_heads allows=do_rotary,mask_filter_value,num_heads,past_present_share_buffer,qkv_hidden_sizes,rotary_embedding_dim,scale,unidirectional
    com.microsoft.AttnLSTM: |
      1- in0,in1,in2,in3,in5,in6,in7,in8,in9,in10,in11,in13,out0,out1,out2=float32,float64 in4,in12=int32 needs=in0,in1,in2 allows=activation_alpha,activation_beta,activations,clip,direction,hidden_size,input_forget
    com.microsoft.BeamSearch: |
      1- in0=float16,float32,int32 in1,in2,in3,in4,in9,in10,in11,out0=int32 in5,in6,out1,out2=float32 in7,in8=int32 needs=in0,in1,in3,in4,decoder,eos_token_id,pad_token_id allows=decoder,decoder_start_token_id,early_stopping,encoder,eos_token_id,init_decoder,model_type,no_repeat_ngram_size,pad_token_id,vocab_size
    com.microsoft.BiasGelu: |
      1- in0,in1,out0=float32 needs=in0,in1 allows=
    com.microsoft.BifurcationDetector: |
      1- in0,in1,in2,in3,out0,out1=int64 needs=in0,in1,in2 allows=max_ngram_size,min_ngram_size
    com.microsoft.CDist: |
      1- in0,in1,out0=float32,float64 needs=in0,in1 allows=metric
    com.microsoft.ConvTransposeWithDynamicPads: |
      1- in0,in1,in3,out0=float32 in2=int64 needs=in0,in1 allows=auto_pad,dilations,group,kernel_shape,output_padding,strides
    com.microsoft.CropAndResize: |
      1- in0,in1,out0=float32 in2,in3=int32 needs=in0,in1,in2,in3 allows=extrapolation_value,mode
    com.microsoft.DecoderMaskedMultiHeadAttention: |
      1- in0,in1,in2,in4,in5,in6,in10,out0,out1,out2=float32 in3,in7,in8,in9=int32 out3=float16,float32 needs=in0,num_heads allows=mask_filter_value,num_heads,output_qk,past_present_share_buffer,scale
    com.microsoft.DequantizeLinear: |
      1- in0,in2=int16,int32,int4,int8,uint16,uint4,uint8 in1,out0=float32 needs=in0,in1 allows=axis
    com.microsoft.DynamicQuantizeLSTM: |
      1- in0,in3,in5,in6,in7,in8,in10,out0,out1,out2=float32 in1,in2,in9,in11=int8,uint8 in4=int32 needs=in0,in1,in2,in8,in9,in10,in11 allows=activation_alpha,activation_beta,activations,clip,direction,hidden_size,input_forget
    com.microsoft.DynamicQuantizeMatMul: |
      1- in0,in2,in4,out0=float32 in1,in3=int8,uint8 needs=in0,in1,in2 allows=
    com.microsoft.DynamicTimeWarping: |
      1- in0=float32 out0=int32 needs=in0 allows=
    com.microsoft.EmbedLayerNormalization: |
      1- in0,in1,in7,in8,out1=int32 in2,in3,in4,in5,in6,out0,out2=float32 needs=in0,in2,in3,in5,in6 allows=epsilon,mask_index_type
    com.microsoft.ExpandDims: |
      1- in0,out0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 in1=int32 needs=in0,in1 allows=
    com.microsoft.FastGelu: |
      1- in0,in1,out0=float32 needs=in0 allows=
    com.microsoft.FusedConv: |
      1- in0,in1,in2,in3,out0=float32 needs=in0,in1 allows=activation,activation_params,auto_pad,dilations,group,kernel_shape,pads,strides
    com.microsoft.FusedGemm: |
      1- in0,in1,in2,out0=float32 needs=in0,in1 allows=activation,activation_alpha,activation_beta,activation_gamma,alpha,beta,transA,transB
    com.microsoft.FusedMatMul: |
      1- in0,in1,out0=float32 needs=in0,in1 allows=alpha,transA,transB,transBatchA,transBatchB
    com.microsoft.GatherBlockQuantized: |
      1- in0,in3=int4,uint4,uint8 in1=int32,int64 in2,out0=float16,float32 needs=in0,in1,in2 allows=bits,block_size,gather_axis,quantize_axis
    com.microsoft.GatherND: |
      1- in0,out0=bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 in1=int32,int64 needs=in0,in1 allows=
    com.microsoft.Gelu: |
      1- in0,out0=float32 needs=in0 allows=
    com.microsoft.GreedySearch: |
      1- in0,in1,in2,in4,in5,in6,out0=int32 in3=float32 needs=in0,in1,decoder,eos_token_id,pad_token_id allows=decoder,decoder_start_token_id,encoder,eos_token_id,init_decoder,model_type,no_repeat_ngram_size,pad_token_id,vocab_size
    com.microsoft.GridSample: |
      1- in0,in1=float32 out0=float32 needs=in0,in1 allows=align_corners,mode,padding_mode
    com.microsoft.GroupQueryAttention: |
      1- in0,in1,in2,in3,in4,in7,in8,in10,in11,out0,out1,out2,out3=float16,float32 in5,in6=int32 in9=int64 needs=in0,in5,in6,kv_num_heads,num_heads allows=do_rotary,kv_num_heads,local_window_size,num_heads,qk_output,rotary_interleaved,scale,smooth_softmax,softcap
    com.microsoft.Inverse: |
      1- in0,out0=float16,float32,float64 needs=in0 allows=
    com.microsoft.MatMulBnb4: |
      1- in0,in2,out0=float32 in1=uint8 needs=in0,in1,in2,K,N,block_size,quant_type allows=K,N,block_size,quant_type,training_mode,transB
    com.microsoft.MatMulFpQ4: |
      1- in0,out0=float32 in1=uint8 in2=int64 needs=in0,in1,in2 allows=blk_quant_type
    com.microsoft.MatMulInteger16: |
      1- in0=int16 in1=int16 out0=int32 needs=in0,in1 allows=
    com.microsoft.MatMulIntegerToFloat: |
      1- in0,in4=int8 in1,in5=int8 in2,in3,in6,out0=float32 needs=in0,in1,in2,in3 allows=
      1- in0,in4=uint8 in1,in5=int8,uint8 in2,in3,in6,out0=float32 needs=in0,in1,in2,in3 allows=
    com.microsoft.MatMulNBits: |
      1- in0,in2,in5,out0=float16 in1=uint8 in3=float16,uint8 in4=int32 needs=in0,in1,in2,K,N,block_size allows=K,N,accuracy_level,bits,block_size
      1- in0,in2,in5,out0=float32 in1=uint8 in3=float32,uint8 in4=int32 needs=in0,in1,in2,K,N,block_size allows=K,N,accuracy_level,bits,block_size
    com.microsoft.MaxpoolWithMask: |
      1- in0,out0=float32 in1=int32 needs=in0,in1 allows=auto_pad,kernel_shape,pads,storage_order,strides
    com.microsoft.MoE: |
      1- in0,in1,in2,in3,in4,in5,in6,in7,out0=float32 needs=in0,in1,in2,in4 allows=activation_alpha,activation_beta,activation_type,k,normalize_routing_weights,swiglu_fusion,swiglu_limit,use_sparse_mixer
    com.microsoft.MultiHeadAttention: |
      1- in0,in1,in2,in3,in5,in6,in7,out0,out1,out2=float32 in4,in8,in9=int32 out3=bfloat16,float16,float32 needs=in0,num_heads allows=mask_filter_value,num_heads,scale,unidirectional
    com.microsoft.MurmurHash3: |
      1- in0=float32,float64,int32,int64,string,uint32,uint64 out0=int32,uint32 needs=in0 allows=positive,seed
    com.microsoft.NGramRepeatBlock: |
      1- in0=int64 in1,out0=float32 needs=in0,in1,ngram_size allows=ngram_size
    com.microsoft.NhwcMaxPool: |
      1- in0,out0=int8,uint8 needs=in0,kernel_shape allows=auto_pad,ceil_mode,dilations,kernel_shape,pads,strides
    com.microsoft.Pad: |
      1- in0,in2,out0=float32 in1=int64 needs=in0,in1 allows=mode
    com.microsoft.QAttention: |
      1- in0,in6=uint8 in1,in7=int8,uint8 in2,in3,in4,in8,out0,out1=float32 in5=int32 needs=in0,in1,in2,in3,in4,num_heads allows=do_rotary,mask_filter_value,num_heads,past_present_share_buffer,scale,unidirectional
    com.microsoft.QEmbedLayerNormalization: |
      1- in0,in1,in7,out1=int32 in2,in3,in4,in5,in6,in13,in14,in15,in16,in17=int8,uint8 in8,in9,in10,in11,in12,out0=float32 needs=in0,in2,in3,in5,in6,in8,in9,in11,in12,in13,in14,in16,in17 allows=epsilon
    com.microsoft.QGemm: |
      1- in0,in2=int8 in1,in4,in7=float32 in3,in5=int8 in6=int32 in8=int8 out0=float32,int8 needs=in0,in1,in2,in3,in4,in5 allows=alpha,transA,transB
      1- in0,in2=uint8 in1,in4,in7=float32 in3,in5=int8,uint8 in6=int32 in8=uint8 out0=float32,uint8 needs=in0,in1,in2,in3,in4,in5 allows=alpha,transA,transB
    com.microsoft.QLinearAdd: |
      1- in0,in2,in3,in5,in7,out0=int8,uint8 in1,in4,in6=float32 needs=in0,in1,in3,in4,in6 allows=
    com.microsoft.QLinearAveragePool: |
      1- in0,in2,in4,out0=int8,uint8 in1,in3=float32 needs=in0,in1,in3,kernel_shape allows=auto_pad,ceil_mode,channels_last,count_include_pad,kernel_shape,pads,strides
    com.microsoft.QLinearConcat: |
      1- in0=float32 in1,out0=int8,uint8 in2=float32,int8,uint8 needs=in0,in1,in2,axis allows=axis
    com.microsoft.QLinearConv: |
      1- in0,in2=int8 in1,in4,in6=float32 in3,in5=int8 in7,out0=int8 in8=int32 needs=in0,in1,in2,in3,in4,in5,in6,in7 allows=auto_pad,channels_last,dilations,group,kernel_shape,pads,strides
      1- in0,in2=uint8 in1,in4,in6=float32 in3,in5=int8,uint8 in7,out0=uint8 in8=int32 needs=in0,in1,in2,in3,in4,in5,in6,in7 allows=auto_pad,channels_last,dilations,group,kernel_shape,pads,strides
    com.microsoft.QLinearGlobalAveragePool: |
      1- in0,in2,in4,out0=int8,uint8 in1,in3=float32 needs=in0,in1,in2,in3,in4 allows=channels_last
    com.microsoft.QLinearLeakyRelu: |
      1- in0,in2,in4,out0=int8,uint8 in1,in3=float32 needs=in0,in1,in3 allows=alpha
    com.microsoft.QLinearMul: |
      1- in0,in2,in3,in5,in7,out0=int8,uint8 in1,in4,in6=float32 needs=in0,in1,in3,in4,in6 allows=
    com.microsoft.QLinearSigmoid: |
      1- in0,in2,in4,out0=int8,uint8 in1,in3=float32 needs=in0,in1,in3 allows=
    com.microsoft.QLinearSoftmax: |
      1- in0,in2,in4,out0=int8,uint8 in1,in3=float32 needs=in0,in1,in3,in4,opset allows=axis,opset
    com.microsoft.QLinearWhere: |
      1- in0=bool in1,in3,in4,in6,in8,out0=int8,uint8 in2,in5,in7=float32 needs=in0,in1,in2,in3,in4,in5,in6,in7,in8 allows=
    com.microsoft.QMoE: |
      1- in0,in1,in4,in7,in10,out0=float16 in2,in5,in8,in11,in12,in13=uint8 in3,in6,in9=float16 needs=in0,in1,in2,in3,in5,in6 allows=activation_alpha,activation_beta,activation_type,block_size,expert_weight_bits,k,normalize_routing_weights,swiglu_fusion,swiglu_limit,use_sparse_mixer
      1- in0,in1,in4,in7,in10,out0=float32 in2,in5,in8,in11,in12,in13=uint8 in3,in6,in9=float32 needs=in0,in1,in2,in3,in5,in6 allows=activation_alpha,activation_beta,activation_type,block_size,expert_weight_bits,k,normalize_routing_weights,swiglu_fusion,swiglu_limit,use_sparse_mixer
    com.microsoft.QuantizeLinear: |
      1- in0,in1=float32 in2,out0=int16,int4,int8,uint16,uint4,uint8 needs=in0,in1 allows=axis
    com.microsoft.QuickGelu: |
      1- in0,out0=float32 needs=in0 allows=alpha
    com.microsoft.Range: |
      1- in0,in1,in2,out0=float32,float64,int16,int32,int64 needs=in0,in1 allows=
    com.microsoft.RotaryEmbedding: |
      1- in0,in2,in3,out0=float16,float32 in1=int64 needs=in0,in1,in2,in3 allows=interleaved,is_packed_batching,num_heads,rotary_embedding_dim,scale
    com.microsoft.SampleOp: |
      1- in0,out0=float32 needs=in0 allows=
    com.microsoft.Sampling: |
      1- in0,in1,in2,in4,in5,in6,in7,in8,out0=int32 in3,out1=float32 needs=in0,in1,decoder,eos_token_id,pad_token_id allows=custom,decoder,decoder_start_token_id,encoder,eos_token_id,filter_value,init_decoder,min_tokens_to_keep,model_type,no_repeat_ngram_size,pad_token_id,presence_penalty,temperature,top_p,vocab_size
    com.microsoft.SkipLayerNormalization: |
      1- in0,in1,in2,in3,in4,out0,out3=float16,float32 out1,out2=float32 needs=in0,in1,in2 allows=epsilon
    com.microsoft.SkipSimplifiedLayerNormalization: |
      1- in0,in1,in2,in3,out0,out3=float16,float32 out1,out2=float32 needs=in0,in1,in2 allows=epsilon
    com.microsoft.SparseAttention: |
      1- in0,in1,in2,in3,in4,in9,in10,out0,out1,out2=float16,float32 in5,in6,in7,in8=int32 needs=in0,in3,in4,in5,in6,in7,in8,kv_num_heads,num_heads,sparse_block_size allows=do_rotary,kv_num_heads,num_heads,rotary_interleaved,scale,sparse_block_size
    com.microsoft.SparseToDenseMatMul: |
      1- in0=container in1,out0=float32,float64,int32,int64,uint32,uint64 needs=in0,in1 allows=alpha,transA,transB
    com.microsoft.Tokenizer: |
      1- in0,out0=string needs=in0,mark,mincharnum,pad_value allows=mark,mincharnum,pad_value,separators,tokenexp
    com.microsoft.TransposeMatMul: |
      1- in0,in1,out0=float32 needs=in0,in1 allows=alpha,transA,transB
    com.microsoft.Trilu: |
      1- in0,out0=float32,float64,int64 in1=int64 needs=in0 allows=upper
    com.microsoft.UnfoldTensor: |
      1- in0,out0=bfloat16,bool,float16,float32,float64,int16,int32,int64,int8,string,uint16,uint32,uint64,uint8 needs=in0,size allows=dim,size,step
    com.microsoft.Unique: |
      1- in0,out0=float32 out1,out2=int64 needs=in0 allows=
    com.microsoft.WhisperBeamSearch: |
      1- in0=float16,float32,int32 in1,in2,in3,in4,in9,in10,in11,in12,in13,out0=int32 in5,in6,in14,out1,out2,out4=float32 in7,in8=int32 out3=float32 needs=in0,in1,in3,in4,decoder,eos_token_id,pad_token_id allows=beginning_timestamp_token_id,decoder,decoder_output_cross_qk,decoder_start_token_id,early_stopping,encoder,eos_token_id,init_decoder,model_type,no_repeat_ngram_size,no_speech_token_id,no_timestamps_token_id,pad_token_id,start_of_lm_token_id,transcribe_token_id,translate_token_id,vocab_size
    com.microsoft.WordConvEmbedding: |
      1- in0=int32 in1,in2,in3,out0=float32 needs=in0,in1,in2,in3 allows=char_embedding_size,conv_window_size,embedding_size
