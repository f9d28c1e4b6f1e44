#include "core/base/tensor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/base/allowance.h"
#include "core/base/error.h"

namespace opfit {
namespace {

// Leaves room for the widest element, so that a size in bytes or bits cannot overflow either.
constexpr std::int64_t kMostElements = std::numeric_limits<std::int64_t>::max() / 256;

template <class T>
double to_double(T value) {
  if constexpr (std::is_same_v<T, Bfloat16>) {
    return static_cast<float>(value);
  } else {
    return static_cast<double>(value);
  }
}

template <class T>
std::int64_t to_integer(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::int64_t>(value);
  } else {
    constexpr double kLargestBelow2To63 = 0x1.fffffffffffffp62;
    const double real = to_double(value);
    if (std::isnan(real)) return 0;
    return static_cast<std::int64_t>(std::clamp(real, -0x1p63, kLargestBelow2To63));
  }
}

template <class Result, class Convert>
std::vector<Result> converted(const Tensor& tensor, Convert convert) {
  std::vector<Result> results(tensor.size());
  visit_type(tensor.type(), [&]<class T>(std::type_identity<T>) {
    std::ranges::transform(tensor.values<T>(), results.begin(), convert);
  });
  return results;
}

}  // namespace

std::optional<std::int64_t> element_count(std::span<const std::int64_t> shape) {
  std::int64_t count = 1;
  for (const std::int64_t extent : shape) {
    if (extent < 0 || __builtin_mul_overflow(count, extent, &count)) return std::nullopt;
  }
  if (count > kMostElements) return std::nullopt;
  return count;
}

std::string to_string(const Shape& shape) {
  return shape.empty() ? "scalar" : fmt::format("{}", fmt::join(shape, "x"));
}

Bfloat16::Bfloat16(float value) {
  constexpr std::uint32_t kQuietNan = 0x7fc0;
  const auto wide = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t tie_to_even = 0x7fffU + ((wide >> 16U) & 1U);
  bits = static_cast<std::uint16_t>(std::isnan(value) ? kQuietNan : (wide + tie_to_even) >> 16U);
}

std::size_t Tensor::bytes_for(DType type, const Shape& shape) {
  if (bit_width(type) == 0) throw_not_computable(type);
  const std::optional<std::int64_t> count = element_count(shape);
  if (!count)
    throw Error::refusal(fmt::format("no tensor can have the shape {}", to_string(shape)));
  const std::size_t bytes = *count * ((bit_width(type) + 7) / 8);
  Allowance::spend(bytes);
  return bytes + kSlackBytes;
}

Tensor::Tensor(DType type, Shape shape) : type_(type), shape_(std::move(shape)) {
  void* memory = std::calloc(bytes_for(type, shape_), 1);
  if (memory == nullptr) {
    throw Error(
        fmt::format("a {} tensor of {} does not fit in memory", name_of(type), to_string(shape_)));
  }
  size_ = *element_count(shape_);
  data_.reset(static_cast<std::byte*>(memory), std::free);
}

Tensor::Tensor(DType type, Shape shape, std::shared_ptr<std::byte> memory)
    : type_(type),
      shape_(std::move(shape)),
      size_(*element_count(shape_)),
      data_(std::move(memory)) {}

Tensor Tensor::sequence(std::vector<Tensor> items) {
  Allowance::spend(items.size() * sizeof(Tensor));
  Tensor sequence;
  sequence.items_ = std::make_shared<const std::vector<Tensor>>(std::move(items));
  return sequence;
}

Tensor Tensor::reshaped(Shape shape) const {
  if (element_count(shape) != size_) {
    throw Error::refusal(
        fmt::format("cannot reshape {} to {}", to_string(shape_), to_string(shape)));
  }
  Tensor result = *this;
  result.shape_ = std::move(shape);
  return result;
}

std::vector<std::int64_t> Tensor::to_integers() const {
  return converted<std::int64_t>(*this, [](auto value) { return to_integer(value); });
}

std::vector<double> Tensor::to_doubles() const {
  return converted<double>(*this, [](auto value) { return to_double(value); });
}

bool is_computable(DType type) {
  return is_integer(type) || type == DType::kBool || (is_float(type) && bit_width(type) >= 16);
}

void throw_not_computable(DType type) {
  throw Error::refusal(fmt::format("opfit cannot compute with {} tensors", name_of(type)));
}

}  // namespace opfit
