schema: 1
name: chip
device: NPU
quantizes_to: int8
ops: [Conv, Relu, QuantizeLinear, DequantizeLinear]
unlisted: {source: the manual}
rules:
  conv.kernel: {ops: Conv, check: kernel <= 1, says: The kernel is too large, source: the manual}
  conv.dilation: {ops: Conv, check: dilation == 1, says: It cannot be dilated, source: the manual}
  conv.stride: {ops: Conv, check: stride == 1, says: It cannot stride, source: the manual}
