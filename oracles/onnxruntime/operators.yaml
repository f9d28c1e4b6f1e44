# How sweeps.py calls each operator, in the notation of shorthand.py, by the opset from which that
# holds. T is the type that is swept, and OP the operator where the whole probe is written out.
# An operator that is not here gets (T[2,4]). Those with `none` are in probes.yaml, or need no kernel.
? Add, Sub, Mul, Div, Pow, Max, Min, Sum, Mean, And, Or, Xor, Equal, Greater, Less, GreaterOrEqual,
  LessOrEqual, BitwiseAnd, BitwiseOr, BitwiseXor, PRelu, StringConcat, SequenceConstruct, CastLike
: (T[2,4], T[2,4])
? GlobalAveragePool, GlobalMaxPool, GlobalLpPool, MeanVarianceNormalization
: (T[1,2,4,4])
? Constant, RandomNormal, RandomUniform, GivenTensorFill, GRUUnit, StringNormalizer, ConstantOfShape,
  SequenceEmpty, ai.onnx.ml.CastMap, ai.onnx.ml.DictVectorizer, ai.onnx.ml.TreeEnsemble, ImageDecoder
: none
AffineGrid: (T[1,2,3], int64[4]={1,1,2,2})
Attention: (T[1,2,3,4], T[1,2,3,4], T[1,2,3,4])
AveragePool, MaxPool, LpPool: <kernel_shape=[2,2]>(T[1,2,4,4])
BatchNormalization: {1: none, 7: "(T[1,2,4,4], T[2], T[2], T[2], T[2])"}
BitShift: <direction="LEFT">(T[2,4], T[2,4])
BlackmanWindow, HammingWindow, HannWindow: (T[])
Cast: <to=1>(T[2,4])
CenterCropPad: (T[2,4], int64[2]={3,3})
Clip: {1: "<min=0.0, max=6.0>(T[2,4])", 11: "(T[2,4], T[], T[])"}
Col2Im: (T[1,4,4], int64[2]=3, int64[2]=2)
Compress: <axis=0>(T[2,4], bool[2])
Concat: <axis=0>(T[2,4], T[2,4])
ConcatFromSequence: s = SequenceConstruct(T[2,4]) y = OP<axis=0>(s)
Conv, ConvTranspose, ms.FusedConv: (T[1,2,4,4], T[2,2,3,3])
ConvInteger: (T[1,2,4,4], T[2,2,3,3])
Crop: <border=[1,1,1,1]>(T[1,2,4,4])
CumSum: (T[2,4], int64[]=0)
DeformConv: (T[1,2,4,4], T[2,2,3,3], T[1,18,2,2])
DepthToSpace, SpaceToDepth: <blocksize=2>(T[1,4,2,2])
DequantizeLinear, ms.DequantizeLinear: (T[2,4], float[]=0.1)
Det, ms.Inverse, EyeLike, Trilu, ms.Trilu: (T[1,1])
DFT: (T[1,4,4,1])
Dropout: {1: "<is_test=1>(T[2,4])", 7: "(T[2,4])"}
DynamicQuantizeLinear: y, y2, y3 = OP(T[2,4])
DynamicSlice: (T[2,4], int64[1]=0, int64[1]=1)
Einsum: <equation="ij,jk->ik">(T[2,4], T[4,2])
Expand: (T[2,4], int64[3]={2,2,4})
Gather: (T[2,4], int64[1]=0)
GatherElements, GatherND, ms.GatherND: (T[2,4], int64[1,1]=0)
Gemm: (T[2,4], T[4,3], T[2,3])
GridSample, ms.GridSample: (T[1,2,4,4], T[1,3,3,2])
GroupNormalization:
  1: <num_groups=2>(T[1,4,3], T[2], T[2])
  21: <num_groups=2>(T[1,4,3], T[4], T[4])
GRU: <hidden_size=2>(T[3,1,4], T[1,6,4], T[1,6,2])
If: y = OP<then_branch = t () => (a) {a = Abs(float[2])}, else_branch = e () => (b) {b = Neg(float[2])}>(T[])
ImageScaler: <bias=[0.1,0.2]>(T[1,2,4,4])
InstanceNormalization: (T[1,2,4], T[2], T[2])
LayerNormalization, SimplifiedLayerNormalization, RMSNormalization: (T[2,4], T[4])
Loop: y = OP<body = b (int64 i, bool c, float[2] s) => (bool d, float[2] t) {d = Identity(c) t = Abs(s)}>(int64[]=2, bool[], float[2])
LRN: <size=3>(T[1,4,3,3])
LSTM: <hidden_size=2>(T[3,1,4], T[1,8,4], T[1,8,2])
MatMul, MatMulInteger, ms.FusedMatMul, ms.TransposeMatMul, ms.MatMulInteger16: (T[2,4], T[4,3])
MaxRoiPool: <pooled_shape=[2,2]>(T[2,2,4,4], T[1,5])
MaxUnpool: <kernel_shape=[2,2], strides=[2,2]>(T[1,1,2,2], int64[1,1,2,2])
MelWeightMatrix: (int64[]=2, int64[]=16, int64[]=8000, T[], T[])
Mod: <fmod=1>(T[2,4], T[2,4])
NegativeLogLikelihoodLoss, SoftmaxCrossEntropyLoss: (T[2,4], int64[2])
NonMaxSuppression: (T[1,3,4], T[1,1,3], int64[1]=2)
OneHot: (int64[3], int64[]=4, T[2])
OptionalGetElement, OptionalHasElement: o = Optional(T[2,4]) y = OP(o)
Pad: {1: "<pads=[0,1,0,1]>(T[2,4])", 11: "(T[2,4], int64[4]={0,1,0,1})"}
ParametricSoftplus, ScaledTanh: <alpha=1.0, beta=1.0>(T[2,4])
QLinearConv, ms.QLinearConv: (T[1,2,2,2], float[]=1, T[], T[2,2,1,1], float[]=1, T[], float[]=1, T[])
QLinearMatMul: (T[2,4], float[]=1, T[], T[4,3], float[]=1, T[], float[]=1, T[])
QuantizeLinear: {1: "(T[2,4], float[]=1)", 19: "(T[2,4], T[])"}
Range, ms.Range: (T[], T[], T[])
RegexFullMatch: <pattern="a">(T[2,4])
Reshape: (T[2,4], int64[1]=8)
Resize: {1: "(T[1,2,4,4], float[4]={1,1,2,2})", 11: "(T[1,2,4,4], float[0]={}, float[4]={1,1,2,2})"}
ReverseSequence: (T[2,4], int64[4])
RNN: <hidden_size=2>(T[3,1,4], T[1,2,4], T[1,2,2])
RoiAlign: (T[1,2,4,4], T[1,4], int64[1]=0)
RotaryEmbedding: (T[1,2,3,4], T[1,3,2], T[1,3,2])
Scan:
  1: none
  9: y = OP<num_scan_inputs=1, body = b (s) => (t) {t = Identity(s)}>(T[2,4])
Scatter, ScatterElements: (T[2,4], int64[1,1]=0, T[1,1])
ScatterND: (T[2,4], int64[1,1]=0, T[1,4])
SequenceAt, SequenceErase: s = SequenceConstruct(T[2,4], T[2,4]) y = OP(s, int64[]=0)
SequenceInsert: s = SequenceConstruct(T[2,4]) y = OP(s, T[2,4])
SequenceLength: s = SequenceConstruct(T[2,4]) y = OP(s)
SequenceMap: s = SequenceConstruct(float[2,4]) y = OP<body = b (float[2,4] a) => (float[2,4] t) {t = Abs(a)}>(s)
Shape: (T[n,4])
Slice: {1: "<starts=[0], ends=[1]>(T[2,4])", 10: "(T[2,4], int64[1]=0, int64[1]=1)"}
Split: {1: "y, y2 = OP(T[2,4])", 18: "y, y2 = OP<num_outputs=2>(T[2,4])"}
Squeeze: (T[1,4])
STFT: (T[1,16,1], int64[]=4, , int64[]=8)
StringSplit: y, y2 = OP(T[2,4])
TensorScatter: (T[1,2,4,2], T[1,2,1,2])
TfIdfVectorizer: <mode="TF", min_gram_length=1, max_gram_length=1, max_skip_count=0, ngram_counts=[0], ngram_indexes=[0], pool_int64s=[1]>(int64[4])
Tile: (T[2,4], int64[2]=2)
TopK: {1: "y, y2 = OP<k=2>(T[2,4])", 10: "y, y2 = OP(T[2,4], int64[1]=2)"}
Unsqueeze: {1: "<axes=[0]>(T[2,4])", 13: "(T[2,4], int64[1]=0)"}
Upsample:
  1: none
  7: <scales=[1.0,1.0,2.0,2.0]>(T[1,2,4,4])
  9: (T[1,2,4,4], float[4]={1,1,2,2})
Where: (bool[2,4], T[2,4], T[2,4])

ai.onnx.ml.ArrayFeatureExtractor: (T[2,4], int64[1]=0)
ai.onnx.ml.CategoryMapper: <cats_int64s=[1], cats_strings=["1"]>(T[2,4])
ai.onnx.ml.FeatureVectorizer: <inputdimensions=[4]>(T[2,4])
ai.onnx.ml.Imputer: <imputed_value_floats=[1.0]>(float[2,4])
ai.onnx.ml.LabelEncoder:
  1: <classes_strings=["1"], default_int64=0>(string[4])
  2: <keys_int64s=[1], values_floats=[2.0]>(int64[4])
ai.onnx.ml.LinearClassifier: y, y2 = OP<coefficients=[1.0,2.0], intercepts=[0.0,0.0], classlabels_ints=[0,1]>(T[2,1])
ai.onnx.ml.LinearRegressor: <coefficients=[1.0,2.0], intercepts=[0.0]>(T[2,2])
ai.onnx.ml.OneHotEncoder: <cats_int64s=[0,1]>(int64[2,4])
ai.onnx.ml.Scaler: <offset=[0.5], scale=[2.0]>(T[2,4])
ai.onnx.ml.SVMClassifier: y, y2 = OP<coefficients=[1.0,2.0], rho=[0.0,0.0], kernel_params=[1.0,0.0,1.0], classlabels_ints=[0,1]>(T[2,1])
ai.onnx.ml.SVMRegressor: <coefficients=[1.0,2.0], rho=[0.0], kernel_params=[1.0,0.0,1.0], n_supports=0>(T[2,2])
ai.onnx.ml.TreeEnsembleClassifier: y, y2 = OP<nodes_treeids=[0], nodes_nodeids=[0], nodes_featureids=[0],
  nodes_modes=["LEAF"], nodes_values=[0.0], nodes_truenodeids=[0], nodes_falsenodeids=[0], class_treeids=[0],
  class_nodeids=[0], class_ids=[0], class_weights=[1.0], classlabels_int64s=[0,1]>(T[2,4])
ai.onnx.ml.TreeEnsembleRegressor: <nodes_treeids=[0], nodes_nodeids=[0], nodes_featureids=[0],
  nodes_modes=["LEAF"], nodes_values=[0.0], nodes_truenodeids=[0], nodes_falsenodeids=[0], target_treeids=[0],
  target_nodeids=[0], target_ids=[0], target_weights=[1.0], n_targets=1>(T[2,4])
ai.onnx.ml.ZipMap: <classlabels_int64s=[0,1]>(T[3,2])

ms.Attention: <num_heads=2>(T[1,3,4], T[4,12], T[12])
ms.BiasGelu: (T[2,4], T[4])
ms.BifurcationDetector: y, y2 = OP(T[4], T[2], T[1])
ms.CDist: (T[2,4], T[3,4])
ms.ConvTransposeWithDynamicPads: (T[1,2,4,4], T[2,2,3,3], int64[4]=1)
ms.CropAndResize: (T[1,2,4,4], T[1,4], int32[1]=0, int32[2]=2)
ms.DecoderMaskedMultiHeadAttention: none
ms.DynamicQuantizeLSTM: <hidden_size=2>(T[3,1,4], int8[1,4,8]=1, int8[1,2,8]=1, , , , , , float[1]=1, int8[1]=0, float[1]=1, int8[1]=0)
ms.DynamicQuantizeMatMul: (float[2,4], T[4,3], float[]=1)
ms.EmbedLayerNormalization: y, y2 = OP(int32[1,3], , T[5,4], T[6,4], , T[4], T[4])
ms.ExpandDims: (T[2,4], int32[])
ms.FusedGemm: <activation="Relu">(T[2,4], T[4,3], T[3])
ms.GatherBlockQuantized: <bits=8, block_size=16>(uint8[5,16]=1, int64[2], T[5,1])
ms.GroupQueryAttention: y, y2, y3 = OP<num_heads=2, kv_num_heads=1>(T[1,3,16], T[1,3,8], T[1,3,8], , , int32[1]=2, int32[]=3)
ms.MatMulBnb4: <K=32, N=2, block_size=32, quant_type=1>(T[2,32], uint8[32]=1, T[2])
ms.MatMulIntegerToFloat: (T[2,4], T[4,3], float[]=1, float[]=1)
ms.MatMulNBits: <K=32, N=2, block_size=32>(T[2,32], uint8[2,1,16]=1, T[2])
ms.MaxpoolWithMask: <kernel_shape=[2,2]>(T[1,2,4,4], int32[1,2,4,4])
ms.MoE: <k=1, activation_type="relu">(T[2,4], T[2,2], T[2,8,4], , T[2,4,8])
ms.MultiHeadAttention: <num_heads=2>(T[1,3,4], T[1,3,4], T[1,3,4])
ms.NGramRepeatBlock: <ngram_size=2>(int64[1,3], T[1,4])
ms.NhwcMaxPool: <kernel_shape=[2,2]>(T[1,4,4,2])
ms.Pad: (T[2,4], int64[4]={0,1,0,1})
ms.QAttention: <num_heads=2>(T[1,3,4], T[4,12], float[12]=1, float[]=1, float[]=1)
ms.QGemm: (T[2,4], float[]=1, T[], T[4,3], float[]=1, T[])
ms.QLinearAdd, ms.QLinearMul: (T[2,4], float[]=1, T[], T[2,4], float[]=1, T[], float[]=1, T[])
ms.QLinearAveragePool: <kernel_shape=[2,2]>(T[1,2,4,4], float[]=1, T[], float[]=1, T[])
ms.QLinearConcat: <axis=0>(float[]=1, T[], T[2,4], float[]=1, T[])
ms.QLinearGlobalAveragePool, ms.QLinearLeakyRelu, ms.QLinearSigmoid: (T[1,2,4,4], float[]=1, T[], float[]=1, T[])
ms.QLinearSoftmax: <opset=13>(T[2,4], float[]=1, T[], float[]=1, T[])
ms.QLinearWhere: (bool[4], T[4], float[]=1, T[], T[4], float[]=1, T[], float[]=1, T[])
ms.QuantizeLinear: (float[2,4], float[]=1, T[])
ms.RotaryEmbedding: (T[1,2,3,4], int64[1,3], T[4,2], T[4,2])
ms.SkipLayerNormalization, ms.SkipSimplifiedLayerNormalization: (T[1,3,4], T[1,3,4], T[4])
ms.Tokenizer: <mark=0, mincharnum=1, pad_value="_", separators=[" "]>(T[2])
ms.UnfoldTensor: <size=2>(T[2,4])
ms.Unique: y, y2, y3 = OP(T[4])
