#include "model/proto/convert.h"

#include <fmt/format.h>

#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "model/container.h"
#include "model/limits.h"

namespace opfit {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX stores raw data little-endian");

Dim dim_from(const onnx::TensorShapeProto::Dimension& proto) {
  if (proto.has_dim_value()) return proto.dim_value() >= 0 ? Dim{proto.dim_value()} : Dim{};
  // Exporters write these for every unknown extent, so two of them need not be equal.
  const bool is_placeholder = is_one_of(proto.dim_param(), {"?", "None", "none", "-1", "unk"});
  return is_placeholder ? Dim{} : Dim{std::nullopt, proto.dim_param()};
}

std::size_t packed_bytes(DType type, std::int64_t elements) {
  return ((elements * bit_width(type)) + 7) / 8;
}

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

void clear_shape(onnx::TypeProto& proto) {
  onnx::TypeProto* at = &proto;
  while (at->has_sequence_type() || at->has_optional_type()) {
    at = at->has_sequence_type() ? at->mutable_sequence_type()->mutable_elem_type()
                                 : at->mutable_optional_type()->mutable_elem_type();
  }
  if (at->has_tensor_type()) at->mutable_tensor_type()->clear_shape();
}

}  // namespace

Type either(const Type& one, const Type& other) {
  if (one == other) return one;
  if (!one.container.empty() || !other.container.empty()) {
    onnx::TypeProto proto;
    to_proto(one.container.empty() ? other : one, proto);
    clear_shape(proto);
    return from_proto(proto);
  }
  Type result{one.is_known() ? one.element : other.element};
  if (one.dims && other.dims && one.dims->size() == other.dims->size()) {
    std::ranges::transform(*one.dims, *other.dims, std::back_inserter(result.dims.emplace()),
                           [](const Dim& a, const Dim& b) { return a == b ? a : Dim{}; });
  }
  return result;
}

Container container_of(const Type& type) {
  if (type.container.empty()) return Container::kNone;
  onnx::TypeProto proto;
  to_proto(type, proto);
  if (proto.has_sequence_type()) return Container::kSequence;
  return proto.has_optional_type() ? Container::kOptional : Container::kOther;
}

Type content_of(const Type& type) {
  onnx::TypeProto proto;
  to_proto(type, proto);
  if (proto.has_sequence_type()) return from_proto(proto.sequence_type().elem_type());
  return proto.has_optional_type() ? from_proto(proto.optional_type().elem_type()) : type;
}

Type sequence_of(const Type& item) {
  onnx::TypeProto proto;
  to_proto(item, *proto.mutable_sequence_type()->mutable_elem_type());
  return from_proto(proto);
}

Type from_proto(const onnx::TypeProto& proto) {
  if (!proto.has_tensor_type()) {
    const bool is_set = proto.value_case() != onnx::TypeProto::VALUE_NOT_SET;
    return {.container = is_set ? proto.SerializeAsString() : ""};
  }
  Type type{dtype_from_onnx(proto.tensor_type().elem_type())};
  if (proto.tensor_type().has_shape()) {
    type.dims.emplace().reserve(proto.tensor_type().shape().dim_size());
    for (const auto& dim : proto.tensor_type().shape().dim()) type.dims->push_back(dim_from(dim));
  }
  return type;
}

void to_proto(const Dims& dims, onnx::TensorShapeProto& proto) {
  for (const Dim& dim : dims) {
    onnx::TensorShapeProto::Dimension& written = *proto.add_dim();
    if (dim.size) {
      written.set_dim_value(*dim.size);
    } else if (!dim.symbol.empty()) {
      written.set_dim_param(dim.symbol);
    }
  }
}

void to_proto(const Type& type, onnx::TypeProto& proto) {
  if (!type.container.empty() && proto.ParseFromString(type.container)) return;
  onnx::TypeProto::Tensor& tensor = *proto.mutable_tensor_type();
  tensor.set_elem_type(static_cast<int>(type.element));
  if (type.dims) to_proto(*type.dims, *tensor.mutable_shape());
}

void to_proto(const Tensor& tensor, onnx::TensorProto& proto) {
  proto.set_data_type(static_cast<int>(tensor.type()));
  proto.mutable_dims()->Assign(tensor.shape().begin(), tensor.shape().end());
  proto.set_raw_data(packed(tensor));
}

void to_proto(const std::string& name, const Attribute& value, onnx::AttributeProto& proto) {
  using Kind = onnx::AttributeProto;
  proto.set_name(name);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    proto.set_type(Kind::INT);
    proto.set_i(*integer);
  } else if (const auto* real = std::get_if<float>(&value)) {
    proto.set_type(Kind::FLOAT);
    proto.set_f(*real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    proto.set_type(Kind::STRING);
    proto.set_s(*text);
  } else {
    const auto& integers = std::get<std::vector<std::int64_t>>(value);
    proto.set_type(Kind::INTS);
    proto.mutable_ints()->Assign(integers.begin(), integers.end());
  }
}

void copy_heading(const onnx::ModelProto& from, onnx::ModelProto& to) {
  // Before it, every initializer had to be an input too.
  constexpr std::int64_t kFirstIrWithPrivateWeights = 4;
  to.set_ir_version(std::max(from.ir_version(), kFirstIrWithPrivateWeights));
  to.set_producer_name(from.producer_name());
  to.set_producer_version(from.producer_version());
  to.set_domain(from.domain());
  to.set_model_version(from.model_version());
  to.set_doc_string(from.doc_string());
  *to.mutable_opset_import() = from.opset_import();
  *to.mutable_metadata_props() = from.metadata_props();
  *to.mutable_functions() = from.functions();
  *to.mutable_configuration() = from.configuration();
  to.mutable_unknown_fields()->MergeFrom(from.unknown_fields());
}

void copy_heading(const onnx::GraphProto& from, onnx::GraphProto& to) {
  to.set_name(from.name().empty() ? "model" : from.name());
  if (from.has_doc_string()) to.set_doc_string(from.doc_string());
  *to.mutable_metadata_props() = from.metadata_props();
  to.mutable_unknown_fields()->MergeFrom(from.unknown_fields());
}

std::optional<Attribute> plain_attribute(const onnx::AttributeProto& proto) {
  using Kind = onnx::AttributeProto;
  switch (proto.type()) {
    case Kind::INT:
      return proto.i();
    case Kind::FLOAT:
      return proto.f();
    case Kind::STRING:
      return proto.s();
    case Kind::INTS:
      return std::vector<std::int64_t>(proto.ints().begin(), proto.ints().end());
    case Kind::FLOATS:
      return std::vector<float>(proto.floats().begin(), proto.floats().end());
    case Kind::STRINGS:
      return std::vector<std::string>(proto.strings().begin(), proto.strings().end());
    default:
      return std::nullopt;
  }
}

StoredTensor stored_tensor(const onnx::TensorProto& proto, std::string_view mapped) {
  StoredTensor tensor{dtype_from_onnx(proto.data_type()),
                      Shape(proto.dims().begin(), proto.dims().end()), &proto, mapped};
  const auto damaged = [](const std::string& what) {
    return Error(what, "", "The file is damaged: download or export it again.");
  };
  if (const auto excess = excess_of(*Type::of(tensor.type, tensor.shape).dims)) {
    throw damaged("it " + *excess);
  }
  const std::optional<std::int64_t> count = element_count(tensor.shape);
  if (!count) throw damaged(fmt::format("its shape {} is impossible", to_string(tensor.shape)));
  if (tensor.type == DType::kUnknown) {
    throw damaged(fmt::format("its type is {}, which opfit does not know", proto.data_type()));
  }
  const std::size_t held = payload_of(tensor).size();
  const std::size_t needed = packed_bytes(tensor.type, *count);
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
