#include "model/write.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>

#include <array>
#include <climits>
#include <unordered_set>

#include "base/error.h"
#include "model/proto/convert.h"
#include "model/proto/external_data.h"

namespace opfit {
namespace {

using google::protobuf::internal::WireFormatLite;
using google::protobuf::io::CodedOutputStream;

std::string field_header(int field, std::size_t length) {
  std::array<std::uint8_t, 16> bytes{};
  std::uint8_t* end = WireFormatLite::WriteTagToArray(
      field, WireFormatLite::WIRETYPE_LENGTH_DELIMITED, bytes.data());
  end = CodedOutputStream::WriteVarint64ToArray(length, end);
  return {bytes.data(), end};
}

void drop_external_reference(onnx::TensorProto& tensor) {
  tensor.clear_external_data();
  tensor.clear_data_location();
}

void embed(onnx::TensorProto& tensor, const Source& source) {
  if (tensor.data_location() != onnx::TensorProto::EXTERNAL) return;
  tensor.set_raw_data(std::string(external_bytes(tensor, source)));
  drop_external_reference(tensor);
}

void embed_tensors(onnx::NodeProto& node, const Source& source) {
  for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
    if (attribute.has_t()) embed(*attribute.mutable_t(), source);
    if (!attribute.has_g()) continue;
    onnx::GraphProto& body = *attribute.mutable_g();
    for (onnx::TensorProto& tensor : *body.mutable_initializer()) embed(tensor, source);
    for (onnx::NodeProto& inner : *body.mutable_node()) embed_tensors(inner, source);
  }
}

// An initializer field of a graph, with its elements still in their file.
struct Initializer {
  std::string head;
  std::string_view elements;
};

Initializer initializer(const onnx::TensorProto& tensor, std::string_view elements) {
  std::string head = tensor.SerializeAsString();
  if (!elements.empty())
    head += field_header(onnx::TensorProto::kRawDataFieldNumber, elements.size());
  return {
      field_header(onnx::GraphProto::kInitializerFieldNumber, head.size() + elements.size()) + head,
      elements};
}

std::vector<Initializer> initializers(const Graph& graph, const Excerpt& excerpt) {
  std::vector<Initializer> fields;
  for (const ValueId id : excerpt.stored) {
    const Value& value = graph.value(id);
    onnx::TensorProto tensor = *value.stored->proto;
    tensor.set_name(value.name);
    drop_external_reference(tensor);
    fields.push_back(initializer(tensor, value.stored->mapped));
  }
  for (const auto& [id, computed] : excerpt.computed) {
    onnx::TensorProto tensor;
    tensor.set_name(graph.value(id).name);
    to_proto(computed, tensor);
    fields.push_back(initializer(tensor, {}));
  }
  return fields;
}

void add_nodes(onnx::GraphProto& proto, const Graph& graph, const Excerpt& excerpt) {
  std::unordered_set<std::string> names;
  for (const NodeId id : excerpt.nodes) {
    const Node& node = graph.node(id);
    std::string name = node.name.empty() ? fmt::format("{}_{}", node.op, node.origin) : node.name;
    while (!names.insert(name).second) name += fmt::format("_{}", id);
    onnx::NodeProto& copy = *proto.add_node() = *node.proto;
    copy.set_name(name);
    embed_tensors(copy, graph.source());
  }
}

onnx::GraphProto graph_without_initializers(const Graph& graph, const Excerpt& excerpt) {
  onnx::GraphProto proto;
  copy_heading(graph.source().model->graph(), proto);
  proto.set_name(excerpt.name);
  add_nodes(proto, graph, excerpt);
  const auto describe_all = [&](const std::vector<TypedValue>& values, auto& infos) {
    for (const auto& [id, type] : values) {
      onnx::ValueInfoProto& info = *infos.Add();
      info.set_name(graph.value(id).name);
      if (type.is_known()) to_proto(type, *info.mutable_type());
    }
  };
  describe_all(excerpt.inputs, *proto.mutable_input());
  describe_all(excerpt.outputs, *proto.mutable_output());
  describe_all(excerpt.annotated, *proto.mutable_value_info());
  return proto;
}

void write_parts(std::ostream& out, const Graph& graph, const onnx::GraphProto& proto,
                 const std::vector<Initializer>& weights) {
  const std::string structure = proto.SerializeAsString();
  std::size_t size = structure.size();
  for (const Initializer& weight : weights) size += weight.head.size() + weight.elements.size();
  onnx::ModelProto model;
  copy_heading(*graph.source().model, model);
  const std::string head =
      model.SerializeAsString() + field_header(onnx::ModelProto::kGraphFieldNumber, size);
  if (structure.empty() || head.size() + size > INT_MAX) {
    throw Error("its weights are over the 2 GB that one ONNX file can hold", proto.name(),
                "Cut the model into smaller ones first.");
  }
  out << head << structure;
  for (const Initializer& weight : weights) out << weight.head << weight.elements;
}

}  // namespace

void write_model(std::ostream& out, const Graph& graph, const Excerpt& excerpt) {
  write_parts(out, graph, graph_without_initializers(graph, excerpt), initializers(graph, excerpt));
}

void write_model(std::ostream& out, const Graph& graph) {
  const onnx::GraphProto& original = graph.source().model->graph();
  onnx::GraphProto proto;
  copy_heading(original, proto);
  *proto.mutable_input() = original.input();
  *proto.mutable_output() = original.output();
  *proto.mutable_value_info() = original.value_info();
  *proto.mutable_quantization_annotation() = original.quantization_annotation();
  for (const Node& node : graph.nodes())
    embed_tensors(*proto.add_node() = *node.proto, graph.source());
  Excerpt weights;
  for (ValueId id = 0; id < graph.values().size(); ++id) {
    if (graph.value(id).stored && graph.value(id).producer == kAbsent) weights.stored.push_back(id);
  }
  write_parts(out, graph, proto, initializers(graph, weights));
}

}  // namespace opfit
