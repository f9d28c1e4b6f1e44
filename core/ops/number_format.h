// Tensors of integers that stand for real numbers: real = (stored - zero_point) * scale.
#pragma once

#include <cstdint>

#include "core/base/tensor.h"
#include "core/kernels/quantize.h"

namespace opfit::ops {

// The scale and the zero point each broadcast to the tensor that the format was made for.
struct Format {
  DType type = DType::kUnknown;
  kernels::Range range{};
  Tensor scale;       // float32
  Tensor zero_point;  // int64

  bool is_per_tensor() const { return scale.size() == 1 && zero_point.size() == 1; }
};

// How a scale or a zero point with several elements lies over a tensor of `shape`.
struct Spread {
  Shape shape;
  std::int64_t axis = 1;
  std::int64_t block_size = 0;
};

// A null zero point is 0. Throws unless `type` is an integer of at most 32 bits and the others fit
// it and `spread`; without a spread, they must be single values.
Format make_format(DType type, const Tensor& scale, const Tensor* zero_point,
                   const Spread& spread = {});
// The scale 2^-position.
Tensor fixed_point_scale(std::int64_t position);

struct Quantized {
  Tensor stored;
  Format format;
};

Tensor quantize(const Tensor& real, const Format& format,
                kernels::Rounding rounding = kernels::Rounding::kBeforeZeroPoint);
// To float32.
Tensor dequantize(const Quantized& x);
// stored - zero_point, as int16. Throws unless `x` has 8 bits.
Tensor centred(const Quantized& x);

}  // namespace opfit::ops
