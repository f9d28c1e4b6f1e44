#include "core/model/tensor_file.h"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>
// onnx_pb.h defines the macros that this one needs.
#include <onnx/onnx-data.pb.h>

#include <utility>

#include "core/base/error.h"
#include "core/model/onnx/convert.h"
#include "core/model/type.h"

namespace opfit {
namespace {

Tensor value_of(const onnx::TensorProto& proto) { return stored_tensor(proto, {}).read(); }

Tensor value_of(const onnx::SequenceProto& proto) {
  std::vector<Tensor> items;
  items.reserve(proto.tensor_values_size());
  for (const onnx::TensorProto& item : proto.tensor_values()) items.push_back(value_of(item));
  return Tensor::sequence(std::move(items));
}

Tensor value_of(const onnx::OptionalProto& proto) {
  if (proto.has_sequence_value()) return value_of(proto.sequence_value());
  return proto.has_tensor_value() ? value_of(proto.tensor_value()) : Tensor();
}

bool is_sound(const onnx::TensorProto& proto) { return proto.has_data_type(); }

// Another kind of message may parse too, with its fields left over.
template <class Proto>
bool is_sound(const Proto& proto) {
  return proto.has_elem_type() && proto.unknown_fields().empty();
}

template <class Proto>
bool parse_value(std::string_view bytes, Proto& proto) {
  return std::in_range<int>(bytes.size()) &&
         proto.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) && is_sound(proto);
}

template <class Proto>
Tensor read_message(const std::filesystem::path& path, std::string_view kind, const char* hint) {
  const MappedFile file(path);
  Proto proto;
  if (!parse_value(file.bytes(), proto)) {
    throw Error(fmt::format("this is not an ONNX {}", kind), path.string(), hint);
  }
  return naming(path, [&] { return value_of(proto); });
}

template <class Proto>
void write_message(std::ostream& out, const std::string& name, Proto& proto) {
  proto.set_name(name);
  if (!proto.SerializeToOstream(&out) && out) {
    throw Error(fmt::format("'{}' is over the 2 GB that a .pb file can hold", name));
  }
}

}  // namespace

Tensor read_tensor(const std::filesystem::path& path) {
  return read_message<onnx::TensorProto>(
      path, "tensor", "Write it with onnx.save_tensor(onnx.numpy_helper.from_array(array), path).");
}

Tensor read_value(const std::filesystem::path& path, const Type& type) {
  switch (container_of(type)) {
    case Container::kSequence:
      return read_message<onnx::SequenceProto>(
          path, "sequence", "Write onnx.numpy_helper.from_list(arrays).SerializeToString() to it.");
    case Container::kOptional:
      return read_message<onnx::OptionalProto>(
          path, "optional",
          "Write onnx.numpy_helper.from_optional(value).SerializeToString() to it.");
    default:
      return read_tensor(path);
  }
}

bool is_value_file(const std::filesystem::path& path) {
  const MappedFile file(path);
  const auto holds = [&](auto proto) { return parse_value(file.bytes(), proto); };
  return holds(onnx::TensorProto()) || holds(onnx::SequenceProto()) || holds(onnx::OptionalProto());
}

void write_tensor(std::ostream& out, const std::string& name, const Tensor& tensor) {
  if (tensor.is_sequence()) {
    onnx::SequenceProto proto;
    proto.set_elem_type(onnx::SequenceProto::TENSOR);
    for (const Tensor& item : tensor.items()) to_proto(item, *proto.add_tensor_values());
    write_message(out, name, proto);
  } else if (tensor.is_nothing()) {
    onnx::OptionalProto proto;
    proto.set_elem_type(onnx::OptionalProto::UNDEFINED);
    write_message(out, name, proto);
  } else {
    onnx::TensorProto proto;
    to_proto(tensor, proto);
    write_message(out, name, proto);
  }
}

}  // namespace opfit
