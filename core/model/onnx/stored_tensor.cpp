// The elements of tensors, as ONNX's messages pack them.
#include "core/model/stored_tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/error.h"
#include "core/model/limits.h"
#include "core/model/onnx/convert.h"

namespace opfit {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX stores raw data little-endian");

template <class T>
std::string_view bytes_of(const google::protobuf::RepeatedField<T>& field) {
  return {reinterpret_cast<const char*>(field.data()), field.size() * sizeof(T)};
}

// The elements as the message holds them: `stride` bytes apart, of which the low `width` count.
struct Payload {
  std::string_view bytes;
  std::size_t stride = 1;
  std::size_t width = 1;

  std::size_t size() const { return bytes.size() / stride * width; }
};

Payload payload_of(const StoredTensor& tensor) {
  const onnx::TensorProto& proto = *tensor.proto;
  const std::size_t width = (bit_width(tensor.type) + 7) / 8;
  if (proto.data_location() == onnx::TensorProto::EXTERNAL) return {tensor.mapped};
  if (!proto.raw_data().empty()) return {proto.raw_data()};
  switch (tensor.type) {
    case DType::kFloat32:
    case DType::kComplex64:
      return {bytes_of(proto.float_data())};
    case DType::kFloat64:
    case DType::kComplex128:
      return {bytes_of(proto.double_data())};
    case DType::kInt64:
      return {bytes_of(proto.int64_data())};
    case DType::kUint32:
    case DType::kUint64:
      return {bytes_of(proto.uint64_data()), sizeof(std::uint64_t), width};
    default:
      return {bytes_of(proto.int32_data()), sizeof(std::int32_t), width};
  }
}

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

void to_proto(const Tensor& tensor, onnx::TensorProto& proto) {
  proto.set_data_type(static_cast<int>(tensor.type()));
  proto.mutable_dims()->Assign(tensor.shape().begin(), tensor.shape().end());
  proto.set_raw_data(packed(tensor));
}

StoredTensor stored_tensor(const onnx::TensorProto& proto, std::string_view mapped) {
  StoredTensor tensor{dtype_from_onnx(proto.data_type()),
                      Shape(proto.dims().begin(), proto.dims().end()), &proto, mapped};
  const std::int64_t count = checked_count(tensor.shape);
  if (tensor.type == DType::kUnknown) {
    throw damaged(fmt::format("its type is {}, which opfit does not know", proto.data_type()));
  }
  const std::size_t held = payload_of(tensor).size();
  const std::size_t needed = packed_bytes(tensor.type, count);
  if (held != needed) {
    throw damaged(fmt::format("it holds {} bytes, but {} {} needs {}", held, name_of(tensor.type),
                              to_string(tensor.shape), needed));
  }
  return tensor;
}

Tensor StoredTensor::read() const {
  Tensor tensor(type, shape);
  const Payload payload = payload_of(*this);
  std::byte* out = tensor.mutable_bytes().data();
  if (payload.stride == payload.width) {
    std::ranges::copy(std::as_bytes(std::span(payload.bytes)), out);
  } else {
    for (std::size_t at = 0; at < payload.bytes.size();
         at += payload.stride, out += payload.width) {
      std::memcpy(out, &payload.bytes[at], payload.width);
    }
  }
  if (bit_width(type) < 8) unpack(tensor);
  if (type == DType::kBool) {
    for (std::uint8_t& flag : tensor.mutable_values<std::uint8_t>()) flag = flag != 0 ? 1 : 0;
  }
  return tensor;
}

}  // namespace opfit
