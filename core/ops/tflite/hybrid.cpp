#include "core/ops/tflite/hybrid.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/ops/cast.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

void round_row(std::span<const float> row, bool is_asymmetric, float* to) {
  float least = 0;
  float most = 0;
  for (const float x : row) {
    least = std::min(least, x);
    most = std::max(most, x);
  }
  const float reach = std::max(most, -least);
  const double step = (static_cast<double>(most) - least) / 255;
  const float scale = is_asymmetric ? static_cast<float>(step) : reach / 127;
  const float inverse = is_asymmetric ? 1 / scale : 127 / reach;
  if (!std::isnormal(inverse)) {
    std::ranges::copy(row, to);
    return;
  }
  const float zero = is_asymmetric ? static_cast<float>(std::round(-128 - (least / step))) : 0;
  std::ranges::transform(row, to, [=](float x) {
    const float steps = std::max(-128.0F, std::min(zero + (x * inverse), 127.0F));
    // As std::round, but it vectorises.
    const auto whole = static_cast<std::int32_t>(steps + std::copysign(0.49999997F, steps));
    return (static_cast<float>(whole) - zero) * scale;
  });
}

}  // namespace

// They are symmetric, and early converters called their int8 uint8.
Tensor real_weights(const Tensor& weights, const StatedTensor& stated) {
  if (is_float(weights.type())) return cast(weights, DType::kFloat32);
  NumberFormat format = number_format(stated, weights.shape());
  if (format.block_size == 0) format.zero_points = {0};
  return dequantize(
      {weights.type() == DType::kUint8 ? cast(weights, DType::kInt8) : weights, format});
}

Tensor rounded_rows(const Tensor& x, std::int64_t length, bool is_asymmetric) {
  require_type(x, DType::kFloat32, "the input");
  Tensor y = unfilled(x.type(), x.shape());
  for (std::int64_t first = 0; first < x.size(); first += length) {
    round_row(x.values<float>().subspan(first, length), is_asymmetric,
              &y.mutable_values<float>()[first]);
  }
  return y;
}

}  // namespace opfit::ops::lite
