#include "core/ops/tflite/entries.h"

#include <algorithm>
#include <exception>

#include "core/model/tflite/operators.h"
#include "core/ops/cast.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

struct KnownOnlyAtRunTime : std::exception {};

// Empty if its shape is open.
std::optional<Tensor> stand_in(const Signature& call, std::size_t index) {
  const Type& type = call.type(index);
  if (!type.elements() || !type.container.empty()) return std::nullopt;
  if (call.traits.roles[index] == kSetting) {
    if (std::optional<Tensor> constant = call.constant(index)) return constant;
  }
  // Only its being empty would bound the other extents.
  if (type.elements() == 0) return std::nullopt;
  return Tensor(type.element, *type.shape(), nullptr);
}

Shapes known_shapes(const Signature& call, Shapes (*rule)(const Call&)) {
  std::vector<std::optional<Tensor>> tensors(call.inputs.size());
  Operands operands(tensors.size());
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    if (!call.has(index)) continue;
    tensors[index] = stand_in(call, index);
    if (!tensors[index]) return {};
    operands[index] = &*tensors[index];
  }
  try {
    return rule({call.node, operands});
  } catch (const KnownOnlyAtRunTime&) {
    return {};
  }
}

}  // namespace

const Tensor& setting(const Call& call, std::size_t index) {
  if (call.input(index).is_nothing()) throw KnownOnlyAtRunTime();
  return call.input(index);
}

Inference Entries::inferred(const Signature& call, Shapes (*rule)(const Call&)) {
  const Shapes shapes = known_shapes(call, rule);
  const std::size_t count = call.node.outputs.size();
  if (!shapes.empty() && shapes.size() != count)
    fail("it has {} outputs, but should have {}", count, shapes.size());
  Inference result;
  for (std::size_t index = 0; index < count; ++index) {
    const DType element = stated_output(call.node, index).type.element;
    result.outputs.push_back(shapes.empty() ? Type{element} : Type::of(element, shapes[index]));
  }
  return result;
}

void Entries::require_countable(const Shapes& shapes) {
  for (const Shape& shape : shapes) {
    Shape occupied = shape;
    std::ranges::replace(occupied, 0, 1);
    if (element_count(occupied).value_or(INT64_MAX) > INT32_MAX)
      fail("a result of {} is larger than a TFLite tensor can be", listed(shape));
  }
}

Outputs Entries::as_stated(const Call& call, Outputs results) {
  for (std::size_t index = 0; index < std::min(results.size(), call.node.outputs.size()); ++index) {
    const DType stated = stated_output(call.node, index).type.element;
    const DType made = results[index].type();
    if (stated == made || stated == DType::kUnknown) continue;
    if (!is_float(stated) || !is_float(made))
      fail("its output {} is {}, but the file says {}", index, name_of(made), name_of(stated));
    results[index] = cast(results[index], stated);
  }
  return results;
}

Traits& Entries::add_without_kernel(std::string_view name, std::string_view twin) {
  const Traits& plain = *std::ranges::find(table_.by_name.at(twin), "", &Traits::domain);
  return add_without_kernel(name, Traits{.family = plain.family,
                                         .properties = plain.properties | kStandsIn,
                                         .roles = plain.roles,
                                         .like = twin,
                                         .conversion = plain.conversion,
                                         .bounds = plain.bounds});
}

Traits& Entries::add_without_kernel(std::string_view name, const Traits& traits) {
  table_.add(traits.domain.empty() ? tflite::kBuiltin : traits.domain, name, kNoKernel, traits);
  Traits& added = table_.by_name.at(name).back();
  added.shape = nullptr;  // a family's is for channels first
  return added;
}

}  // namespace opfit::ops::lite
