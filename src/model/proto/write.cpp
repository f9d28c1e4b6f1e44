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

// Before it, every initializer had to be an input too.
constexpr std::int64_t kFirstIrWithPrivateWeights = 4;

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

std::string graph_without_initializers(const Graph& graph, const Excerpt& excerpt) {
  const onnx::GraphProto& original = graph.source().model->graph();
  onnx::GraphProto proto;
  proto.set_name(excerpt.name);
  if (original.has_doc_string()) proto.set_doc_string(original.doc_string());
  *proto.mutable_metadata_props() = original.metadata_props();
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
  return proto.SerializeAsString();
}

std::string model_without_graph(const onnx::ModelProto& original) {
  onnx::ModelProto model;
  model.set_ir_version(std::max(original.ir_version(), kFirstIrWithPrivateWeights));
  model.set_producer_name(original.producer_name());
  model.set_producer_version(original.producer_version());
  model.set_domain(original.domain());
  model.set_model_version(original.model_version());
  model.set_doc_string(original.doc_string());
  *model.mutable_opset_import() = original.opset_import();
  *model.mutable_metadata_props() = original.metadata_props();
  *model.mutable_functions() = original.functions();
  *model.mutable_configuration() = original.configuration();
  model.mutable_unknown_fields()->MergeFrom(original.unknown_fields());
  return model.SerializeAsString();
}

}  // namespace

void write_model(std::ostream& out, const Graph& graph, const Excerpt& excerpt) {
  const std::string structure = graph_without_initializers(graph, excerpt);
  const std::vector<Initializer> weights = initializers(graph, excerpt);
  std::size_t size = structure.size();
  for (const Initializer& weight : weights) size += weight.head.size() + weight.elements.size();
  const std::string head = model_without_graph(*graph.source().model) +
                           field_header(onnx::ModelProto::kGraphFieldNumber, size);
  if (structure.empty() || head.size() + size > INT_MAX) {
    throw Error("its weights are over the 2 GB that one ONNX file can hold", excerpt.name,
                "Cut the model into smaller ones first.");
  }
  out << head << structure;
  for (const Initializer& weight : weights) out << weight.head << weight.elements;
}

}  // namespace opfit
