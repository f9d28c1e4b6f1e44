#include "core/model/elements.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "core/model/formats.h"
#include "core/model/limits.h"
#include "core/model/tflite/sparsity.h"

namespace opfit {
namespace {

// Spreads elements that share bytes to one byte each, in place, from the back.
void unpack(Tensor& tensor) {
  const int bits = bit_width(tensor.type());
  const std::span<std::uint8_t> bytes = tensor.mutable_values<std::uint8_t>();
  for (std::size_t at = bytes.size(); at-- > 0;) {
    const auto top =
        static_cast<std::uint8_t>(bytes[at * bits / 8] << (8 - bits - (at * bits % 8)));
    const int extended =
        is_signed_integer(tensor.type()) ? int{static_cast<std::int8_t>(top)} : top;
    bytes[at] = static_cast<std::uint8_t>(extended >> (8 - bits));
  }
}

}  // namespace

Error damaged(const std::string& what) {
  return Error(what, "", "The file is damaged: download or export it again.");
}

std::int64_t checked_count(const Shape& shape) {
  if (const auto excess = excess_of(*Type::of({}, shape).dims)) throw damaged("it " + *excess);
  if (const std::optional<std::int64_t> count = element_count(shape)) return *count;
  throw damaged(fmt::format("its shape {} is impossible", to_string(shape)));
}

std::size_t packed_bytes(DType type, std::int64_t elements) {
  return ((elements * bit_width(type)) + 7) / 8;
}

std::string packed(const Tensor& tensor) {
  const int bits = bit_width(tensor.type());
  if (bits >= 8)
    return {reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size()};
  std::string bytes(packed_bytes(tensor.type(), tensor.size()), '\0');
  const std::span<const std::uint8_t> elements = tensor.values<std::uint8_t>();
  for (std::size_t at = 0; at < elements.size(); ++at) {
    bytes[at * bits / 8] |=
        static_cast<char>((elements[at] & ((1U << bits) - 1)) << (at * bits % 8));
  }
  return bytes;
}

StoredTensor StoredTensor::of(const Tensor& tensor) {
  if (bit_width(tensor.type()) < 8) {
    const SharedBytes held = shared(packed(tensor));
    return {tensor.type(), tensor.shape(), nullptr, held.bytes, held.owner};
  }
  const std::string_view bytes(reinterpret_cast<const char*>(tensor.bytes().data()),
                               tensor.bytes().size());
  return {tensor.type(), tensor.shape(), nullptr, bytes, std::make_shared<const Tensor>(tensor)};
}

Tensor StoredTensor::read() const {
  Tensor tensor(type, shape);
  if (proto != nullptr) {
    copy_onnx_elements(*this, tensor.mutable_bytes());
  } else if (sparsity != nullptr) {
    tflite::spread_elements(*this, tensor.mutable_bytes());
  } else {
    std::ranges::copy(std::as_bytes(std::span(mapped)), tensor.mutable_bytes().data());
  }
  if (bit_width(type) < 8) unpack(tensor);
  if (type == DType::kBool) {
    for (std::uint8_t& flag : tensor.mutable_values<std::uint8_t>()) flag = flag != 0 ? 1 : 0;
  }
  return tensor;
}

}  // namespace opfit
