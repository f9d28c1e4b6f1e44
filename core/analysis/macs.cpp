#include "core/analysis/macs.h"

#include <algorithm>

#include "core/analysis/einsum_macs.h"
#include "core/analysis/geometry.h"
#include "core/base/text.h"
#include "core/model/schema.h"

namespace opfit {
namespace {

using Count = std::optional<double>;

Count times(Count one, Count other) { return one && other ? Count(*one * *other) : std::nullopt; }
Count plus(Count one, Count other) { return one && other ? Count(*one + *other) : std::nullopt; }

// The elements of one slice along the first axis.
Count per_row(const Type& type) {
  if (!type.dims || type.dims->empty()) return std::nullopt;
  return Type{type.element, Dims(type.dims->begin() + 1, type.dims->end())}.elements();
}

Count total_macs(const Analysis* analysis) {
  if (analysis == nullptr) return std::nullopt;
  const Layers layers(*analysis);
  double total = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Count own = count_macs(layers, id);
    if (!own) return std::nullopt;
    total += *own;
  }
  return total;
}

Count control_flow_macs(const Analysis& analysis, const Node& node) {
  double most = 0;
  for (const Analysis* body : bodies_that_may_run(analysis, node)) {
    const Count own = total_macs(body);
    if (!own) return std::nullopt;
    most = std::max(most, *own);
  }
  return node.is("If") || most == 0 ? Count(most) : std::nullopt;
}

// Counts by the definition of a layer's operator.
class ProductCounter {
 public:
  ProductCounter(const Layers& layers, LayerId id)
      : analysis_(layers.analysis()),
        layer_(layers[id]),
        node_(layers.node(id)),
        is_known_(!is_unknown_operator(layers, id)) {}

  Count count() const {
    const std::string& op = layer_.op;
    if (op == "ConvTranspose") return times(input(0).elements(), per_row(input(1)));
    if (is_convolution(op) || op == "DeformConv")
      return times(output().elements(), per_row(input(1)));
    if (is_one_of(op, {"LSTM", "GRU", "RNN", "com.microsoft.DynamicQuantizeLSTM"})) {
      return times(times(input(0).extent(0), input(0).extent(1)),
                   plus(input(1).elements(), input(2).elements()));
    }
    if (op == "Attention") return attention(4);
    if (op == "com.microsoft.MultiHeadAttention") return attention(6);
    if (op == "com.microsoft.Attention") return projected_attention(4);
    if (op == "com.microsoft.QAttention") return projected_attention(8);
    if (op == "Einsum") return einsum();
    if (op == "AffineGrid") return times(output().elements(), input(0).extent(-1));
    if (!is_known_ || op.ends_with("Attention")) return std::nullopt;
    if (op.ends_with("Gemm") || op.find("MatMul") != std::string::npos) return matrix_product();
    return node_.domain == "ai.onnx.ml" ? classical_model() : 0;
  }

 private:
  const Type& type_of(const std::vector<Operand>& operands, std::size_t index) const {
    static const Type kUnknown;
    const bool is_present = index < operands.size() && operands[index].value != kAbsent;
    return is_present ? analysis_.type(operands[index].value) : kUnknown;
  }
  const Type& input(std::size_t index) const { return type_of(layer_.inputs, index); }
  const Type& output() const { return type_of(layer_.outputs, 0); }

  Count matrix_product() const {
    const std::int64_t rows_axis = node_.integer("transBatchA", 0) != 0 ? 0 : -2;
    return times(output().elements(),
                 input(0).extent(node_.integer("transA", 0) != 0 ? rows_axis : -1));
  }

  Count past_keys(std::size_t past) const {
    return node_.input(past) == kAbsent ? Count(0) : Count(input(past).extent(-2));
  }

  // Each element of the queries, and each of the result, meets every key.
  Count attention(std::size_t past) const {
    const bool has_packed_keys = input(1).dims && input(1).dims->size() > 4;
    const Count keys = plus(input(1).extent(has_packed_keys ? 1 : -2), past_keys(past));
    return times(plus(input(0).elements(), output().elements()), keys);
  }

  // One matrix makes the queries, keys and values.
  Count projected_attention(std::size_t past) const {
    const Count columns = input(1).extent(-1);
    const Shape widths = node_.integers("qkv_hidden_sizes");
    if (!columns) return std::nullopt;
    const double key_width = widths.size() == 3 ? static_cast<double>(widths[1]) : *columns / 3;
    const Count tokens = times(input(0).extent(0), input(0).extent(1));
    const Count keys = plus(input(0).extent(1), past_keys(past));
    return plus(times(input(0).elements(), columns),
                times(times(tokens, *columns - key_width), keys));
  }

  Count einsum() const {
    std::vector<Type> operands;
    operands.reserve(layer_.inputs.size());
    for (std::size_t index = 0; index < layer_.inputs.size(); ++index)
      operands.push_back(input(index));
    return einsum_macs(node_.text("equation", ""), operands);
  }

  // Linear models and support vector machines hold their matrices in attributes.
  Count classical_model() const {
    double per_sample = 0;
    for (const std::string_view name : {"coefficients", "support_vectors"}) {
      if (const auto* matrix = node_.find<std::vector<float>>(name))
        per_sample += static_cast<double>(matrix->size());
    }
    if (per_sample == 0) return 0;
    const bool is_one_sample = input(0).dims && input(0).dims->size() == 1;
    return is_one_sample ? per_sample : times(input(0).extent(0), per_sample);
  }

  const Analysis& analysis_;
  const Layer& layer_;
  const Node& node_;
  bool is_known_;
};

}  // namespace

std::vector<const Analysis*> bodies_that_may_run(const Analysis& analysis, const Node& node) {
  std::vector<const Graph*> bodies = node.bodies();
  const auto condition = node.is("If") ? analysis.constants().find(node.input(0), 1) : std::nullopt;
  if (condition && condition->size() == 1 && condition->type() == DType::kBool) {
    bodies = {node.body(condition->values<bool>()[0] ? "then_branch" : "else_branch")};
  }
  std::vector<const Analysis*> analyses;
  analyses.reserve(bodies.size());
  for (const Graph* body : bodies)
    analyses.push_back(body != nullptr ? analysis.body(*body) : nullptr);
  return analyses;
}

bool is_unknown_operator(const Layers& layers, LayerId id) {
  const Node& node = layers.node(id);
  const Fault* fault = layers.analysis().fault(layers[id].node);
  // One that ONNX has at another opset does not load, but what it would compute is known.
  return fault != nullptr && fault->kind == Fault::Kind::kUnknownOperator &&
         !(node.domain.empty() && is_standard_operator(node.op));
}

std::optional<double> count_macs(const Layers& layers, LayerId id) {
  const Node& node = layers.node(id);
  if (!node.bodies().empty()) return control_flow_macs(layers.analysis(), node);
  return ProductCounter(layers, id).count();
}

}  // namespace opfit
