#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/base/error.h"
#include "core/model/elements.h"
#include "core/model/formats.h"
#include "core/model/limits.h"
#include "core/model/tflite/assemble.h"
#include "core/model/tflite/operators.h"
#include "core/model/tflite/options.h"
#include "core/model/tflite/read_tensor.h"

namespace opfit::tflite {
namespace {

constexpr std::uint32_t kSchemaVersion = 3;
// What a table counts for in the budget: about the least that one of its own takes in a file.
constexpr std::size_t kTableCost = 32;
// Analysis visits a body at each call, so its operands count towards the limit on nodes too.
constexpr std::size_t kOperandsToANode = 16;

const fb::Model& verified(std::string_view bytes) {
  const auto* start = reinterpret_cast<const std::uint8_t*>(bytes.data());
  // Only buffers lie beyond what a FlatBuffer can address.
  const std::size_t size = std::min<std::size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  flatbuffers::Verifier::Options options;
  options.max_tables = size;
  flatbuffers::Verifier verifier(start, size, options);
  if (!fb::VerifyModelBuffer(verifier)) {
    throw Error("the TFLite model is truncated or damaged", "",
                "Download or convert it again, and compare the file's size.");
  }
  const fb::Model& model = *fb::GetModel(start);
  if (model.version() != kSchemaVersion) {
    throw Error(
        fmt::format("the model has version {} of TFLite's schema, and runtimes take only {}",
                    model.version(), kSchemaVersion),
        "", "Convert it again.");
  }
  if (length(model.subgraphs()) == 0) throw damaged("the model has no subgraph");
  return model;
}

// A piece of a plan may hold nothing else.
bool is_for_variables(const Node& node) { return node.outputs.empty() || node.inputs.empty(); }

struct Subgraph {
  std::shared_ptr<const Graph> graph;   // null while it is being read
  std::map<std::int64_t, ValueId> ids;  // by the file's index
  // With those of its bodies, at each call.
  std::size_t weight = 0;
  int depth = 0;
};

class FileReader {
 public:
  explicit FileReader(const SharedBytes& bytes)
      : file_{bytes, verified(bytes.bytes), CopyBudget(bytes.bytes.size())} {}

  Graph read() {
    read_metadata();
    Graph::Parts parts = read_parts(0);
    if (parts.outputs.empty() && std::ranges::none_of(parts.nodes, is_for_variables))
      throw Error("the model has no outputs", "", "Convert it again, with its outputs named.");
    for (std::size_t index = 1; index < length(file_.model.subgraphs()); ++index) {
      if (!subgraphs_.contains(index)) heading_.others.push_back(body(index).graph);
    }
    return assemble(std::move(parts), [&](Graph::Parts& named) {
      list_nodes(named);
      describe_subgraph(heading_, 0, named);
      read_signatures(named);
      return std::move(heading_);
    });
  }

 private:
  const fb::SubGraph& stored(std::int64_t index) const {
    return entry(file_.model.subgraphs(), index, "subgraph");
  }

  const Subgraph& body(std::int64_t index) {
    stored(index);
    if (const auto known = subgraphs_.find(index); known != subgraphs_.end()) {
      if (known->second.graph != nullptr) return known->second;
      throw damaged(fmt::format("it calls subgraph {}, of which it is itself a part", index));
    }
    require_body_depth(++depth_);
    naming(fmt::format("subgraph {}", index), [&] {
      Graph graph = assemble(read_parts(index), [&](Graph::Parts& named) {
        Heading heading;
        describe_subgraph(heading, index, named);
        return heading;
      });
      subgraphs_[index].graph = std::make_shared<const Graph>(std::move(graph));
    });
    --depth_;
    return subgraphs_[index];
  }

  Attribute called(std::int64_t index, Subgraph& caller) {
    const Subgraph& callee = body(index);
    require_node_count(caller.weight += callee.weight);
    caller.depth = std::max(caller.depth, callee.depth + 1);
    require_body_depth(caller.depth);
    return callee.graph;
  }

  Attributes with_bodies(Attributes options, Subgraph& caller) {
    Attributes attributes;
    for (auto& [name, value] : options) {
      if (!names_subgraphs(name)) {
        attributes.emplace_back(std::move(name), std::move(value));
      } else if (const auto* index = std::get_if<std::int64_t>(&value)) {
        attributes.emplace_back(name, called(*index, caller));
      } else {
        const auto& indices = std::get<std::vector<std::int64_t>>(value);
        for (std::size_t at = 0; at < indices.size(); ++at)
          attributes.emplace_back(fmt::format("{}.{}", name, at), called(indices[at], caller));
      }
    }
    return attributes;
  }

  void read_code(Node& node, const fb::Operator& op) {
    const auto& code = entry(file_.model.operator_codes(), op.opcode_index(), "operator code");
    const std::int32_t number = std::max<std::int32_t>(
        static_cast<std::int32_t>(code.builtin_code()), code.deprecated_builtin_code());
    if (number < 0) throw damaged(fmt::format("its code is {}", number));
    const bool is_custom = fb::BuiltinOperator{number} == fb::BuiltinOperator::CUSTOM;
    node.op = is_custom ? file_.budget.text(code.custom_code()) : operator_name(number);
    if (node.op.empty()) throw damaged("it is a custom operator with no name");
    node.domain = is_custom ? kCustom : kBuiltin;
    node.opset = std::max(code.version(), 1);
  }

  Attributes read_attributes(const Node& node, const fb::Operator& op, Subgraph& caller) {
    Attributes attributes;
    if (node.domain == kBuiltin)
      return with_bodies(read_options(node.op, op, file_.budget), caller);
    const std::string_view bytes = file_.bytes(
        op.custom_options(), op.large_custom_options_offset(), op.large_custom_options_size());
    if (!bytes.empty()) {
      attributes.emplace_back(
          kCustomOptions,
          StoredTensor{DType::kUint8, {std::ssize(bytes)}, nullptr, bytes, file_.whole.owner});
    }
    return attributes;
  }

  // A tensor is read when something first refers to it.
  std::vector<ValueId> values_at(const flatbuffers::Vector<std::int32_t>* indices,
                                 std::int64_t subgraph, Graph::Parts& parts, bool may_be_absent) {
    std::vector<ValueId> ids;
    for (const std::int64_t index : file_.budget.list<std::int64_t>(indices)) {
      if (index == -1 && may_be_absent) {
        ids.push_back(kAbsent);
        continue;
      }
      const auto [known, is_new] = subgraphs_[subgraph].ids.emplace(index, parts.values.size());
      if (is_new) {
        file_.budget.spend(kTableCost);
        parts.values.push_back(read_tensor(file_, stored(subgraph), index));
      }
      ids.push_back(known->second);
    }
    return ids;
  }

  void read_operands(Node& node, const fb::Operator& op, std::int64_t subgraph,
                     Graph::Parts& parts) {
    node.outputs = values_at(op.outputs(), subgraph, parts, false);
    if (!node.outputs.empty()) node.name = parts.values[node.outputs[0]].name;
    file_.budget.spend(node.name.size());
    node.inputs = values_at(op.inputs(), subgraph, parts, true);
    for (const ValueId id : node.outputs) {
      Value& result = parts.values[id];
      // One with no elements looks like a constant, and one with no shape like a scalar.
      if (result.stored && result.stored->mapped.empty()) result.stored.reset();
      if (node.domain == kCustom && result.declared.rank() == 0) result.declared.dims.reset();
    }
    if (length(op.intermediates()) == 0) return;
    StatedOperands stated;
    for (const std::int64_t index : file_.budget.list<std::int64_t>(op.intermediates())) {
      file_.budget.spend(kTableCost);
      const Value inner = index == -1 ? Value() : read_tensor(file_, stored(subgraph), index);
      stated.intermediates.push_back({inner.declared, inner.quantization});
    }
    node.stated = std::make_shared<const StatedOperands>(std::move(stated));
  }

  Node read_node(std::int64_t subgraph, Graph::Parts& parts) {
    const fb::Operator& op = *stored(subgraph).operators()->Get(parts.nodes.size());
    Node node;
    try {
      file_.budget.spend(kTableCost);
      read_code(node, op);
      read_operands(node, op, subgraph, parts);
      Subgraph& own = subgraphs_[subgraph];
      own.weight += 1 + ((node.inputs.size() + node.outputs.size()) / kOperandsToANode);
      require_node_count(own.weight);
      node.attributes = read_attributes(node, op, own);
    } catch (const Error& error) {
      if (node.op.empty()) throw error.within(fmt::format("node {}", parts.nodes.size()));
      throw error.within(describe(Origin{parts.nodes.size(), node.name, node.op}));
    }
    return node;
  }

  // A runtime takes the operators as they come.
  static void require_order(const Graph::Parts& parts) {
    std::vector<bool> is_read(parts.values.size());
    for (const Node& node : parts.nodes) {
      for (const ValueId input : node.reads()) is_read[input] = true;
      for (const ValueId output : node.outputs) {
        if (!is_read[output] || parts.values[output].storage == Storage::kVariable) continue;
        const Origin place{static_cast<NodeId>(&node - parts.nodes.data()), node.name, node.op};
        throw damaged(
            fmt::format("its result '{}' is read before it is made", parts.values[output].name))
            .within(describe(place));
      }
    }
  }

  Graph::Parts read_parts(std::int64_t index) {
    const fb::SubGraph& graph = stored(index);
    file_.budget.spend(kTableCost);
    subgraphs_[index].weight =
        1 + ((length(graph.inputs()) + length(graph.outputs())) / kOperandsToANode);
    Graph::Parts parts;
    parts.inputs =
        naming("its inputs", [&] { return values_at(graph.inputs(), index, parts, false); });
    while (parts.nodes.size() < length(graph.operators())) {
      Node node = read_node(index, parts);
      parts.nodes.push_back(std::move(node));
    }
    parts.outputs =
        naming("its outputs", [&] { return values_at(graph.outputs(), index, parts, false); });
    require_order(parts);
    require_node_count(nodes_ += parts.nodes.size());
    return parts;
  }

  void read_metadata() {
    heading_.file = file_.whole;
    heading_.description = file_.budget.text(file_.model.description());
    heading_.associated_files = AssociatedFiles(file_.whole.bytes);
    for (const auto index : file_.budget.list<std::int64_t>(file_.model.metadata_buffer()))
      heading_.unnamed_metadata.push_back(
          naming("its metadata", [&] { return file_.buffer(index); }));
    for (std::size_t at = 0; at < length(file_.model.metadata()); ++at) {
      const fb::Metadata& item = *file_.model.metadata()->Get(at);
      std::string name = file_.budget.text(item.name());
      const std::string_view bytes =
          naming("the metadata '" + name + "'", [&] { return file_.buffer(item.buffer()); });
      if (name == kMemoryPlan) {
        memory_plan_ = bytes;
      } else {
        heading_.metadata.emplace_back(std::move(name), bytes);
      }
    }
    // The plan has three numbers of its own, then one for each tensor of each subgraph.
    std::size_t planned = 3;
    for (const fb::SubGraph* graph : *file_.model.subgraphs()) {
      first_planned_.push_back(planned);
      planned += length(graph->tensors());
    }
  }

  void describe_subgraph(Heading& heading, std::int64_t index, const Graph::Parts& parts) {
    heading.name = file_.budget.text(stored(index).name());
    heading.index = index;
    for (const auto& [tensor, id] : subgraphs_[index].ids) {
      std::int32_t offset = -1;
      const std::size_t at = (first_planned_[index] + tensor) * sizeof offset;
      if (at + sizeof offset <= memory_plan_.size())
        std::memcpy(&offset, &memory_plan_[at], sizeof offset);
      if (offset >= 0) heading.arena_offsets[parts.values[id].name] = offset;
    }
  }

  std::vector<SignatureDef::End> read_ends(
      const flatbuffers::Vector<flatbuffers::Offset<fb::TensorMap>>* maps, const Subgraph& subgraph,
      std::span<const Value> values) {
    std::vector<SignatureDef::End> ends;
    for (std::size_t at = 0; at < length(maps); ++at) {
      const auto id = subgraph.ids.find(maps->Get(at)->tensor_index());
      // Tools that cut a model leave such entries behind, and runtimes do not mind.
      if (id == subgraph.ids.end()) continue;
      file_.budget.spend(kTableCost + values[id->second].name.size());
      ends.push_back({file_.budget.text(maps->Get(at)->name()), values[id->second].name});
    }
    return ends;
  }

  void read_signatures(const Graph::Parts& own) {
    for (std::size_t at = 0; at < length(file_.model.signature_defs()); ++at) {
      const fb::SignatureDef& signature = *file_.model.signature_defs()->Get(at);
      std::string key = file_.budget.text(signature.signature_key());
      naming("the signature '" + key + "'", [&] { stored(signature.subgraph_index()); });
      const Subgraph& subgraph = subgraphs_[signature.subgraph_index()];
      const auto values =
          subgraph.graph != nullptr ? subgraph.graph->values() : std::span(own.values);
      heading_.signatures.push_back({std::move(key), subgraph.graph,
                                     read_ends(signature.inputs(), subgraph, values),
                                     read_ends(signature.outputs(), subgraph, values)});
    }
  }

  OpenFile file_;
  Heading heading_;
  std::map<std::int64_t, Subgraph> subgraphs_;
  std::string_view memory_plan_;
  std::vector<std::size_t> first_planned_;
  std::size_t nodes_ = 0;
  int depth_ = 0;
};

}  // namespace

Graph read(const SharedBytes& file) { return FileReader(file).read(); }

}  // namespace opfit::tflite
