#include "core/ops/evaluate.h"

#include <algorithm>
#include <new>
#include <stdexcept>

#include "core/base/error.h"
#include "core/ops/call.h"
#include "core/ops/running.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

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

void require_usable(const Node& node, const Traits& traits, const Tensor& input) {
  if (input.is_sequence() || input.is_nothing()) {
    if (!traits.is(kContainer) && traits.name != "Identity")
      fail("an input is a sequence or an empty optional, not a tensor");
    return;
  }
  if (!may_take(node, input.type())) throw_not_computable(input.type());
  require_modest_if_empty(input);
}

Outputs run(const Kernel& kernel, const Call& call) {
  try {
    if (const auto* single = std::get_if<Tensor (*)(const Call&)>(&kernel))
      return {(*single)(call)};
    return std::get<Outputs (*)(const Call&)>(kernel)(call);
  } catch (const std::bad_alloc&) {
    throw Error("the result does not fit in memory");
  } catch (const std::length_error&) {
    fail("the result is larger than any memory");
  }
}

}  // namespace

bool implements(const Node& node) { return traits_of(node).kernel != kNoKernel; }

bool may_take(const Node& node, DType type) {
  return is_computable(type) || (node.is_tflite() && type == DType::kComplex64);
}

std::vector<Tensor> results_and_states(const Node& node, Inputs inputs) {
  const Traits& traits = traits_of(node);
  if (traits.kernel == kNoKernel) fail("opfit has no kernel for {}", node.op);
  for (const Tensor* input : inputs) {
    if (input != nullptr) require_usable(node, traits, *input);
  }
  const Call call{node, inputs};
  Outputs outputs = run(traits.kernel, call);
  for (std::size_t index = outputs.size(); index < node.outputs.size(); ++index) {
    if (call.wants_output(index)) fail("opfit does not compute output {} of {}", index, node.op);
  }
  return outputs;
}

std::vector<Tensor> evaluate(const Node& node, Inputs inputs) {
  Outputs outputs = results_and_states(node, inputs);
  outputs.resize(node.outputs.size());
  return outputs;
}

Outputs results_of(std::string_view op, const Operands& operands, Attributes attributes,
                   std::size_t count) {
  constexpr int kOpset = 21;
  return evaluate({.op = std::string(op),
                   .opset = kOpset,
                   .outputs = std::vector<ValueId>(count),
                   .attributes = std::move(attributes)},
                  operands);
}

Tensor result_of(std::string_view op, const Operands& operands, Attributes attributes) {
  return results_of(op, operands, std::move(attributes), 1).front();
}

}  // namespace opfit::ops
