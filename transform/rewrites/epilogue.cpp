#include "transform/rewrites/epilogue.h"

#include "core/base/sort_unique.h"
#include "transform/rewrites/formats.h"

namespace opfit::rewrites {
namespace {

constexpr std::size_t kLongest = 16;

bool works_by_element(const Subject& subject, const Node& node, ValueId value) {
  if (node.outputs.size() != 1 || !subject.type(value).dims ||
      subject.type(node.output(0)).dims != subject.type(value).dims)
    return false;
  for (const ValueId input : node.reads()) {
    if (input != value && (!subject.is_constant(input) || !subject.type(input).is_static()))
      return false;
  }
  const ops::Traits& traits = ops::traits_of(node);
  if (traits.is(ops::kConversion)) return has_one_scale(subject, node);
  if (node.is("BatchNormalization"))
    return node.input(0) == value && node.integer("training_mode", 0) == 0 &&
           node.integer("spatial", 1) != 0;
  return traits.has(ops::kActivation) || traits.has(ops::kAffine);
}

Name operand_for(Draft& draft, const Node& node, ValueId constant, std::int64_t axis, Range range) {
  const Subject& subject = draft.subject();
  if (constant == kAbsent) return {};
  if (node.is("BatchNormalization"))
    return axis == 1 ? draft.part_of(constant, 0, range) : subject.name(constant);
  const Shape shape = *subject.type(constant).shape();
  const std::int64_t own_axis = axis - subject.type(node.output(0)).rank() + std::ssize(shape);
  return own_axis >= 0 && shape[own_axis] > 1 ? draft.part_of(constant, own_axis, range)
                                              : subject.name(constant);
}

}  // namespace

bool is_just_its_operator(const Subject& subject, LayerId id) {
  const Node& node = subject.layers().node(id);
  return node.is(subject.layers()[id].op) || ops::quantized_form(node);
}

Epilogue epilogue_of(const Subject& subject, ValueId value) {
  Epilogue epilogue{value};
  while (epilogue.nodes.size() < kLongest) {
    const Node* next = subject.sole_reader(epilogue.result());
    if (next == nullptr || !works_by_element(subject, *next, epilogue.result())) break;
    epilogue.nodes.push_back(next);
    if (ops::traits_of(*next).has(ops::kActivation)) break;
  }
  while (!epilogue.nodes.empty() && ops::is_conversion(*epilogue.nodes.back()))
    epilogue.nodes.pop_back();
  return epilogue;
}

std::vector<LayerId> layers_of(const Subject& subject, LayerId first, const Epilogue& epilogue) {
  std::vector<LayerId> ids{first};
  for (const Node* node : epilogue.nodes) ids.push_back(subject.layer_of(*node));
  sort_unique(ids);
  return ids;
}

Name apply_to_part(Draft& draft, const Epilogue& epilogue, Name part, std::int64_t axis,
                   Range range) {
  for (const Node* node : epilogue.nodes) {
    std::vector<Name> inputs;
    for (const ValueId input : node->inputs) {
      const bool is_data = input != kAbsent && !draft.subject().is_constant(input);
      inputs.push_back(is_data ? part : operand_for(draft, *node, input, axis, range));
    }
    part = draft.like(*node, std::move(inputs));
  }
  return draft.held_like(part, epilogue.result());
}

}  // namespace opfit::rewrites
