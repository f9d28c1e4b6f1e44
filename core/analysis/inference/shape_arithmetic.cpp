#include "core/analysis/inference/shape_arithmetic.h"

#include <algorithm>
#include <numeric>

#include "core/base/attempt.h"
#include "core/ops/evaluate.h"

namespace opfit {
namespace {

constexpr std::int64_t kLongestShape = 64;

bool may_hold_a_shape(const Type& type) {
  return (type.element == DType::kInt64 || type.element == DType::kInt32) &&
         type.elements().value_or(kLongestShape + 1) <= kLongestShape;
}

Dims elements_of(const InputFacts& inputs, std::size_t index) {
  if (const Dims* partial = inputs.partial_value(index)) return *partial;
  if (const std::optional<Tensor> known = inputs.constant(index)) {
    return *Type::of(DType::kUnknown, known->to_integers()).dims;
  }
  return Dims(*inputs.type(index)->elements());
}

// Runs the operator itself on the elements' positions, to see where each one goes.
std::optional<Dims> moved_elements(const ops::Signature& call) {
  const InputFacts& inputs = call.inputs;
  Dims elements;
  std::vector<Tensor> tensors(inputs.size());
  std::vector<const Tensor*> operands(inputs.size());
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (inputs.type(index) == nullptr) continue;
    if (call.traits.roles[index] == ops::kData) {
      if (!may_hold_a_shape(*inputs.type(index))) return std::nullopt;
      tensors[index] = Tensor(DType::kInt64, *inputs.type(index)->shape());
      const std::span<std::int64_t> positions = tensors[index].mutable_values<std::int64_t>();
      std::iota(positions.begin(), positions.end(), std::ssize(elements));
      std::ranges::copy(elements_of(inputs, index), std::back_inserter(elements));
    } else if (std::optional<Tensor> known = inputs.constant(index)) {
      tensors[index] = std::move(*known);
    } else {
      return std::nullopt;
    }
    operands[index] = &tensors[index];
  }
  const auto sources =
      attempt([&] { return ops::evaluate(call.node, operands).at(0).to_integers(); });
  if (sources.refusal) return std::nullopt;
  Dims moved;
  for (const std::int64_t at : *sources.value) moved.push_back(elements.at(at));
  return moved;
}

}  // namespace

std::optional<Dims> partial_result(const ops::Signature& call, const Type& result) {
  if (!may_hold_a_shape(result) || call.node.outputs.size() != 1) return std::nullopt;
  if (call.traits.is(ops::kMeasure)) {
    const Type& input = call.type(0);
    if (!input.dims) return std::nullopt;
    if (call.node.is("Size")) return Dims{{input.elements()}};
    const auto [begin, end] = ops::measured_axes(call.node, input.rank());
    return Dims(input.dims->begin() + begin, input.dims->begin() + end);
  }
  if (call.traits.is(ops::kCast) || call.traits.has(ops::kIdentity)) {
    const Dims* partial = call.inputs.partial_value(0);
    return partial != nullptr ? std::optional(*partial) : std::nullopt;
  }
  return call.traits.is(ops::kMovement) ? moved_elements(call) : std::nullopt;
}

}  // namespace opfit
