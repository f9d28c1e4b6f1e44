// The elements of tensors, as ONNX's messages pack them.
#include "core/model/stored_tensor.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/base/error.h"
#include "core/model/formats.h"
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

}  // namespace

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

void copy_onnx_elements(const StoredTensor& tensor, std::span<std::byte> out) {
  const Payload payload = payload_of(tensor);
  if (payload.stride == payload.width) {
    std::ranges::copy(std::as_bytes(std::span(payload.bytes)), out.data());
    return;
  }
  for (std::size_t at = 0; at < payload.bytes.size() / payload.stride; ++at)
    std::memcpy(&out[at * payload.width], &payload.bytes[at * payload.stride], payload.width);
}

}  // namespace opfit
