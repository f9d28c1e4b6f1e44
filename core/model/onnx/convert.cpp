#include "core/model/onnx/convert.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/model/type.h"

namespace opfit {
namespace {

Dim dim_from(const onnx::TensorShapeProto::Dimension& proto) {
  if (proto.has_dim_value()) return proto.dim_value() >= 0 ? Dim{proto.dim_value()} : Dim{};
  // Exporters write these for every unknown extent, so two of them need not be equal.
  const bool is_placeholder = is_one_of(proto.dim_param(), {"?", "None", "none", "-1", "unk"});
  return is_placeholder ? Dim{} : Dim{std::nullopt, proto.dim_param()};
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

void to_proto(const NamedType& value, onnx::ValueInfoProto& proto) {
  proto.set_name(value.name);
  if (value.type.is_known()) to_proto(value.type, *proto.mutable_type());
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
  } else if (const auto* reals = std::get_if<std::vector<float>>(&value)) {
    proto.set_type(Kind::FLOATS);
    proto.mutable_floats()->Assign(reals->begin(), reals->end());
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
  *to.mutable_unknown_fields() += from.unknown_fields();
}

void copy_heading(const onnx::GraphProto& from, onnx::GraphProto& to) {
  to.set_name(from.name().empty() ? "model" : from.name());
  if (from.has_doc_string()) to.set_doc_string(from.doc_string());
  *to.mutable_metadata_props() = from.metadata_props();
  *to.mutable_unknown_fields() += from.unknown_fields();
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

}  // namespace opfit
