#include "core/ops/evaluate.h"

#include <algorithm>
#include <new>
#include <stdexcept>

#include "core/base/error.h"
#include "core/ops/call.h"
#include "core/ops/quantized_form.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Table all_operators() {
  Table table;
  add_binary_operators(table);
  add_cast_operators(table);
  add_conversion_operators(table);
  add_detection_operators(table);
  add_einsum_operators(table);
  add_fused_operators(table);
  add_generator_operators(table);
  add_indexing_operators(table);
  add_linear_operators(table);
  add_movement_operators(table);
  add_ngram_operators(table);
  add_normalization_operators(table);
  add_pooling_operators(table);
  add_quantized_operators(table);
  add_random_operators(table);
  add_ranking_operators(table);
  add_recurrent_operators(table);
  add_reduction_operators(table);
  add_resize_operators(table);
  add_retired_operators(table);
  add_sampling_operators(table);
  add_sequence_operators(table);
  add_shape_operators(table);
  add_signal_operators(table);
  add_unary_operators(table);
  return table;
}

const Operator* operator_of(const Node& node) {
  static const Table table = all_operators();
  switch (conversion_of(node)) {
    case Conversion::kQuantize:
      return table.find("QuantizeLinear", "");
    case Conversion::kDequantize:
      return table.find("DequantizeLinear", "");
    case Conversion::kRoundTrip:
      return table.find("FixNeuron", "");
    case Conversion::kNone:
      break;
  }
  return table.find(node.op, node.domain);
}

// Memory bounds the extents of every other tensor. With these bounded too, operators can form
// strides and loop over axes without checking.
void require_modest_if_empty(const Tensor& tensor) {
  constexpr std::int64_t kMostPositions = std::int64_t{1} << 31;
  if (tensor.size() != 0) return;
  Shape occupied = tensor.shape();
  std::ranges::replace(occupied, 0, 1);
  if (element_count(occupied).value_or(kMostPositions) >= kMostPositions) {
    fail("an empty tensor of {} has extents that are too large", to_string(tensor.shape()));
  }
}

bool takes_containers(const Node& node) {
  return node.op.starts_with("Sequence") || node.op.starts_with("Optional") ||
         node.is("ConcatFromSequence") || node.is("Identity");
}

void require_usable(const Node& node, const Tensor& input) {
  if (input.is_sequence() || input.is_nothing()) {
    if (!takes_containers(node)) fail("an input is a sequence or an empty optional, not a tensor");
    return;
  }
  if (!is_computable(input.type())) throw_not_computable(input.type());
  require_modest_if_empty(input);
}

Outputs run(const Operator& chosen, const Call& call) {
  try {
    return std::visit([&](auto function) { return Outputs{function(call)}; }, chosen);
  } catch (const std::bad_alloc&) {
    throw Error("the result does not fit in memory");
  } catch (const std::length_error&) {
    fail("the result is larger than any memory");
  }
}

}  // namespace

bool implements(const Node& node) { return operator_of(node) != nullptr; }

std::vector<Tensor> evaluate(const Node& node, Inputs inputs) {
  const Operator* chosen = operator_of(node);
  if (chosen == nullptr) fail("opfit has no kernel for {}", node.op);
  for (const Tensor* input : inputs) {
    if (input != nullptr) require_usable(node, *input);
  }
  const Call call{node, inputs};
  Outputs outputs = run(*chosen, call);
  for (std::size_t index = outputs.size(); index < node.outputs.size(); ++index) {
    if (call.wants_output(index)) fail("opfit does not compute output {} of {}", index, node.op);
  }
  outputs.resize(node.outputs.size());
  return outputs;
}

}  // namespace opfit::ops
