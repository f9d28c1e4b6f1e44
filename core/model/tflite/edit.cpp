// Edits and excerpts: graphs made of another's nodes and values.
#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "core/base/error.h"
#include "core/base/transformed.h"
#include "core/model/formats.h"
#include "core/model/tflite/assemble.h"
#include "core/model/tflite/operators.h"
#include "core/model/tflite/options.h"

namespace opfit::tflite {
namespace {

template <class T>
using Named = boost::unordered_flat_map<std::string_view, T>;

// A plan of the arena holds only for the graph that it was made for. But a compiled operator has
// its tensors' places built in.
Heading heading_after_change(const Graph& old, const Graph::Parts& parts) {
  Heading heading = old.heading();
  if (std::ranges::count(parts.values, Storage::kScratch, &Value::storage) == 0)
    heading.arena_offsets.clear();
  return heading;
}

bool is_alias(const NewNode& node) { return node.op == "Identity" && node.domain.empty(); }

Attributes options_of_new(const NewNode& node) {
  Attributes options = node.attributes;
  if (node.like == nullptr) return options;
  for (const auto& option : node.like->attributes) {
    if (std::ranges::count(node.without, option.first) == 0 &&
        std::ranges::count(node.attributes, option.first, &Attributes::value_type::first) == 0)
      options.push_back(option);
  }
  return options;
}

class GraphEditor {
 public:
  GraphEditor(const Graph& graph, const Edit& edit)
      : graph_(graph),
        edit_(edit),
        keeps_old_(graph.nodes().size()),
        keeps_new_(edit.nodes.size()) {
    for (ValueId id = 0; id < graph.values().size(); ++id) old_.emplace(graph.value(id).name, id);
    for (std::size_t at = 0; at < edit.nodes.size(); ++at) {
      for (const std::string& output : edit.nodes[at].outputs) makers_.emplace(output, at);
    }
    for (const auto& [name, tensor] : edit.constants) constants_.emplace(name, &tensor);
    for (const Value& value : edit.tensors) stated_.emplace(value.name, &value);
    for (const NamedType& input : edit.inputs) given_.emplace(input.name, &input.type);
  }

  Graph run() && {
    for (const std::string_view name : names_of(edit_.inputs, graph_.inputs())) {
      ids_.emplace(name, parts_.values.size());
      parts_.inputs.push_back(add_value(name));
    }
    for (const std::string_view name : names_of(edit_.outputs, graph_.outputs()))
      parts_.outputs.push_back(need(name));
    for (NodeId id = 0; id < keeps_old_.size() && !edit_.is_excerpt; ++id) {
      if (graph_.node(id).has_state && !is_replaced(graph_.node(id))) keep_old(id);
    }
    while (!open_.empty()) {
      const std::string_view name = open_.back();
      open_.pop_back();
      provide(name);
    }
    add_nodes();
    return assemble(std::move(parts_), [&](Graph::Parts& parts) { return finish(parts); });
  }

 private:
  std::vector<std::string_view> names_of(const std::vector<NamedType>& own,
                                         std::span<const ValueId> old) const {
    if (own.empty()) return transformed(old, [&](ValueId id) { return name_of(id); });
    return transformed(own, [](const NamedType& end) { return std::string_view(end.name); });
  }

  std::string_view name_of(ValueId old) const {
    return old == kAbsent ? std::string_view() : graph_.value(old).name;
  }

  bool is_redefined(std::string_view name) const {
    return makers_.contains(name) || constants_.contains(name) || given_.contains(name);
  }

  bool is_replaced(const Node& node) const {
    return !node.outputs.empty() &&
           std::ranges::all_of(node.outputs, [&](ValueId id) { return is_redefined(name_of(id)); });
  }

  std::string_view source_of(std::string_view name) const {
    for (auto maker = makers_.find(name);
         maker != makers_.end() && is_alias(edit_.nodes[maker->second]);
         maker = makers_.find(name)) {
      name = edit_.nodes[maker->second].inputs.at(0);
    }
    return name;
  }

  ValueId add_value(std::string_view name) {
    Value value{.name = std::string(name)};
    const auto old = old_.find(name);
    if (old != old_.end()) value = graph_.value(old->second);
    if (is_redefined(name)) {
      value.stored.reset();
      value.storage = Storage::kOrdinary;
    }
    if (const auto stated = stated_.find(name); stated != stated_.end()) {
      value.declared = stated->second->declared;
      value.quantization = stated->second->quantization;
    }
    if (const auto given = given_.find(name); given != given_.end())
      value.declared = *given->second;
    if (const auto constant = constants_.find(name); constant != constants_.end())
      value.stored = StoredTensor::of(*constant->second);
    if (!value.stored && !value.declared.is_known())
      throw Error::refusal(fmt::format("the edit does not say what type '{}' has", name));
    parts_.values.push_back(std::move(value));
    return parts_.values.size() - 1;
  }

  ValueId need(std::string_view name) {
    if (name.empty()) return kAbsent;
    const auto [known, is_new] = ids_.emplace(name, parts_.values.size());
    const ValueId id = known->second;
    if (is_new) {
      add_value(name);
      open_.push_back(name);
    }
    return id;
  }

  void keep_old(NodeId id) {
    if (keeps_old_[id]) return;
    keeps_old_[id] = true;
    for (const ValueId input : graph_.node(id).inputs) need(source_of(name_of(input)));
  }

  void provide(std::string_view name) {
    if (constants_.contains(name)) return;
    if (const auto maker = makers_.find(name); maker != makers_.end()) {
      keeps_new_[maker->second] = true;
      for (const std::string& input : edit_.nodes[maker->second].inputs) need(source_of(input));
    } else if (const auto old = old_.find(name); old != old_.end()) {
      const NodeId producer = graph_.value(old->second).producer;
      if (producer != kAbsent) keep_old(producer);
    }
  }

  void add_old(Node node) {
    for (ValueId& input : node.inputs) input = need(source_of(name_of(input)));
    for (ValueId& output : node.outputs) {
      if (is_redefined(name_of(output))) {
        parts_.values.push_back(graph_.value(output));
        parts_.values.back().name += "/replaced";
        output = parts_.values.size() - 1;
      } else {
        output = need(name_of(output));
      }
    }
    parts_.nodes.push_back(std::move(node));
  }

  // An output keeps its name, and TFLite has no Identity.
  void add_copy(Node& node) {
    const Dims dims = parts_.values[node.outputs.at(0)].declared.dims.value_or(Dims());
    const auto extents = transformed(
        dims, [](const Dim& dim) { return static_cast<std::int32_t>(dim.size.value_or(-1)); });
    parts_.values.push_back({.name = parts_.values[node.outputs[0]].name + "/shape",
                             .stored = StoredTensor::of(Tensor::of({std::ssize(dims)}, extents))});
    node.op = "RESHAPE";
    node.inputs.push_back(parts_.values.size() - 1);
  }

  void add_new(const NewNode& made) {
    Node node{.op = made.op,
              .domain = std::string(made.domain == kCustom ? kCustom : kBuiltin),
              .origin = made.like != nullptr ? made.like->origin : made.origin};
    for (const std::string& input : made.inputs) node.inputs.push_back(need(source_of(input)));
    for (const std::string& output : made.outputs) node.outputs.push_back(need(output));
    if (is_alias(made)) {
      add_copy(node);
    } else if (made.domain == kCustom) {
      node.attributes = options_of_new(made);
    } else if (has_builtin(made.op)) {
      node.attributes = completed_options(made.op, options_of_new(made));
    } else {
      throw Error::refusal(fmt::format("TFLite has no operator {}", made.op));
    }
    if (made.like != nullptr && made.like->op == made.op) node.stated = made.like->stated;
    parts_.nodes.push_back(std::move(node));
  }

  // A new node stands where the old tensor that it leads to was made.
  void add_nodes() {
    std::vector<std::vector<std::size_t>> before(keeps_old_.size() + 1);
    NodeId place = keeps_old_.size();
    for (std::size_t at = edit_.nodes.size(); at-- > 0;) {
      const auto old = old_.find(edit_.nodes[at].outputs.at(0));
      if (old != old_.end())
        place = std::min(graph_.value(old->second).producer, keeps_old_.size());
      if (keeps_new_[at]) before[place].push_back(at);
    }
    for (NodeId id = 0; id < before.size(); ++id) {
      for (std::size_t at = before[id].size(); at-- > 0;) add_new(edit_.nodes[before[id][at]]);
      if (id < keeps_old_.size() && keeps_old_[id]) add_old(graph_.node(id));
    }
  }

  Heading finish(Graph::Parts& parts) const {
    for (FileNode listed : edit_.is_excerpt ? std::span<const FileNode>() : graph_.file_nodes()) {
      for (ValueId& output : listed.outputs) {
        const auto kept = ids_.find(name_of(output));
        output = kept == ids_.end() ? kAbsent : kept->second;
      }
      std::erase(listed.outputs, kAbsent);
      parts.file_nodes.push_back(std::move(listed));
    }
    Heading heading = heading_after_change(graph_, parts);
    if (!edit_.inputs.empty() || !edit_.outputs.empty()) fit_signatures(heading, parts);
    return heading;
  }

  const Graph& graph_;
  const Edit& edit_;
  Named<ValueId> old_;
  Named<std::size_t> makers_;
  Named<const Tensor*> constants_;
  Named<const Value*> stated_;
  Named<const Type*> given_;
  std::vector<bool> keeps_old_;
  std::vector<bool> keeps_new_;

  Graph::Parts parts_;
  Named<ValueId> ids_;
  std::vector<std::string_view> open_;  // needed, and not yet provided
};

}  // namespace

Graph edited(const Graph& graph, const Edit& edit) { return GraphEditor(graph, edit).run(); }

Graph excerpted(const Graph& graph, const Excerpt& excerpt) {
  Graph::Parts parts;
  boost::unordered_flat_map<ValueId, ValueId> ids{{kAbsent, kAbsent}};
  const auto copy_of = [&](ValueId old) {
    const auto [known, is_new] = ids.emplace(old, parts.values.size());
    if (is_new) parts.values.push_back(graph.value(old));
    return known->second;
  };
  const auto typed = [&](const TypedValue& end) {
    const ValueId id = copy_of(end.value);
    if (end.type.dims) parts.values[id].declared = end.type;
    return id;
  };
  parts.inputs = transformed(excerpt.inputs, typed);
  parts.outputs = transformed(excerpt.outputs, typed);
  std::ranges::for_each(excerpt.annotated, typed);
  for (const auto& [old, tensor] : excerpt.computed) {
    const ValueId id = copy_of(old);
    parts.values[id].stored = StoredTensor::of(tensor);
  }
  for (const NodeId id : excerpt.nodes) {
    Node& node = parts.nodes.emplace_back(graph.node(id));
    node.inputs = transformed(node.inputs, copy_of);
    node.outputs = transformed(node.outputs, copy_of);
  }
  return assemble(std::move(parts), [&](Graph::Parts& named) {
    Heading heading = heading_after_change(graph, named);
    heading.others.clear();
    std::erase_if(heading.signatures, [](const SignatureDef& one) { return one.graph != nullptr; });
    fit_signatures(heading, named);
    return heading;
  });
}

}  // namespace opfit::tflite
