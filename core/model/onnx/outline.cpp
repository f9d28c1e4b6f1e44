
#include "core/base/attempt.h"
#include "core/base/text.h"
#include "core/model/limits.h"
#include "core/model/onnx/graph_builder.h"
#include "core/model/onnx/rewriting.h"
#include "core/model/schema.h"

namespace opfit {
namespace {

bool is_short_list(const Type& type) {
  return is_computable(type.element) && type.dims && type.dims->size() <= 1 &&
         type.elements().value_or(kHighestRank + 1) <= kHighestRank;
}

Type in_outline(Type type) {
  if (!type.dims || (is_integer(type.element) && is_short_list(type))) return type;
  if (type.rank() > kHighestRank) return {type.element};
  return {type.element, Dims(type.dims->size())};
}

// Their attributes can crash onnx's inference, and none of them changes the rank.
bool has_geometry(const Node& node) {
  return node.op.find("Conv") != std::string::npos || node.op.ends_with("Pool") ||
         is_one_of(node.op, {"Resize", "Upsample"});
}

// Operators that ONNX does not define at the node's opset, and onnxruntime runs. The first result
// of each has the element type and the rank of the first input.
bool is_runtime_extra(const Node& node) {
  if (!node.domain.empty() || has_schema(node)) return false;
  return is_retired_operator(node.op) ||
         is_one_of(node.op, {"LayerNormalization", "MeanVarianceNormalization", "ThresholdedRelu",
                             "SimplifiedLayerNormalization", "MemcpyFromHost", "MemcpyToHost"});
}

class Outliner final : InputFacts {
 public:
  Outliner(const Graph& graph, const OutlineVisitor& visit, const Outliner* outer)
      : graph_(graph), visit_(visit), values_(graph.values().size()) {
    for (ValueId id = 0; id < values_.size(); ++id) {
      const Value& value = graph.value(id);
      Known& known = values_[id];
      const Type type =
          value.stored ? Type::of(value.stored->type, value.stored->shape) : value.declared;
      known.type = in_outline(type);
      if (value.stored && is_short_list(type)) known.value = value.stored->read();
    }
    if (outer == nullptr) return;
    for (const auto& [inner, captured] : graph.captures())
      values_[inner] = outer->values_[captured];
  }

  void run() {
    for (const Node& node : graph_.nodes()) {
      node_ = node;
      node_.opset = marked_opset(*node.proto).value_or(node.opset);
      visit_(node_, *this);
      for (const Graph* body : node.bodies()) Outliner(*body, visit_, this).run();
      record(inferred());
    }
  }

 private:
  struct Known {
    Type type;
    std::optional<Tensor> value;
  };

  std::size_t size() const override { return node_.inputs.size(); }
  const Type* type(std::size_t index) const override {
    return node_.input(index) == kAbsent ? nullptr : &values_[node_.input(index)].type;
  }
  std::optional<Tensor> constant(std::size_t index) const override {
    return node_.input(index) == kAbsent ? std::nullopt : values_[node_.input(index)].value;
  }

  // Of as many outputs as can be told.
  std::vector<Type> inferred() const {
    if (!node_.domain.empty() || !node_.bodies().empty() || node_.outputs.empty()) return {};
    if (has_geometry(node_) || is_runtime_extra(node_)) return like_first_input();
    if (!has_schema(node_) || node_.is("Constant")) return {};
    // The analysis names the fault.
    if (refusal_of([&] { reject_malformed(node_, *this); })) return {};
    return infer_standard(node_, *this).outputs;
  }

  std::vector<Type> like_first_input() const {
    const Type* first = type(0);
    if (first == nullptr || !first->dims) return {};
    return {
        {is_float(first->element) ? first->element : DType::kUnknown, Dims(first->dims->size())}};
  }

  void record(const std::vector<Type>& types) {
    for (std::size_t index = 0; index < types.size(); ++index) {
      if (node_.output(index) == kAbsent || !types[index].dims) continue;
      values_[node_.output(index)].type = in_outline(types[index]);
    }
    const auto* integers = node_.find<Shape>("value_ints");
    if (node_.is("Constant") && integers != nullptr && node_.output(0) != kAbsent) {
      const Type listed = Type::of(DType::kInt64, {std::ssize(*integers)});
      if (is_short_list(listed))
        values_[node_.output(0)] = {listed, Tensor::of(*listed.shape(), *integers)};
    }
  }

  const Graph& graph_;
  const OutlineVisitor& visit_;
  std::vector<Known> values_;
  Node node_;
};

}  // namespace

void visit_in_outline(Source& source, const OutlineVisitor& visit) {
  const Graph graph = graph_as_it_stands(source);
  Outliner(graph, visit, nullptr).run();
}

}  // namespace opfit
