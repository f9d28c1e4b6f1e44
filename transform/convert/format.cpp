#include "transform/convert/format.h"

#include <algorithm>
#include <memory>

namespace opfit::conversion {

Format Format::of(DType type, double scale, double zero_point) {
  return of({{type}, {scale}, {zero_point}}, 0);
}

Format Format::of(const NumberFormat& numbers, std::int64_t rank) {
  Quantization stated;
  for (std::size_t at = 0; at < std::max(numbers.scales.size(), numbers.zero_points.size()); ++at) {
    stated.scales.push_back(static_cast<float>(numbers.scale(at)));
    stated.zero_points.push_back(static_cast<std::int64_t>(numbers.zero_point(at)));
  }
  if (stated.scales.size() > 1) stated.axis = numbers.axis < 0 ? numbers.axis + rank : numbers.axis;
  return {numbers.type, std::make_shared<const Quantization>(std::move(stated))};
}

NumberFormat Format::numbers() const {
  const Quantization& stated = *quantization;
  return {{.type = type, .axis = stated.axis, .block_size = stated.block_size},
          {stated.scales.begin(), stated.scales.end()},
          {stated.zero_points.begin(), stated.zero_points.end()}};
}

Format Format::retyped(DType other) const {
  constexpr double kHalfOfAByte = 128;
  if (other == type) return *this;
  if (other == DType::kInt16) return of(other, scale() / kHalfOfAByte, 0);
  return of(other, scale(), zero_point() + (other == DType::kUint8 ? kHalfOfAByte : -kHalfOfAByte));
}

bool Format::covers(double least, double most) const {
  const NumberFormat own = numbers();
  return own.least() - scale() <= least && own.most() + scale() >= most;
}

bool Format::operator==(const Format& other) const {
  if (type != other.type || is_quantized() != other.is_quantized()) return false;
  return !is_quantized() || *quantization == *other.quantization;
}

}  // namespace opfit::conversion
