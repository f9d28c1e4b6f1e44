#include <algorithm>

#include "transform/rewrites/finders.h"
#include "transform/rewrites/formats.h"

namespace opfit::rewrites {
namespace {

using Formats = std::unordered_map<ValueId, StatedFormat>;

Name dequantized(Draft& draft, const Name& integers, const StatedFormat& format) {
  const Subject& subject = draft.subject();
  Attributes attributes;
  if (subject.type(format.scale).elements() != 1) attributes.emplace_back("axis", format.axis);
  return draft.node("DequantizeLinear",
                    {integers, subject.name(format.scale), subject.name(format.zero_point)},
                    std::move(attributes));
}

// A format is carried through the layers that move integers. It no longer fits them behind a Concat
// of several formats, nor where it is for each step of an axis that may have moved.
bool still_fits(const Subject& subject, const Formats& formats, ValueId value) {
  std::vector<ValueId> open{value};
  std::unordered_set<ValueId> seen{value};
  while (!open.empty()) {
    const Node* maker = subject.producer(open.back());
    open.pop_back();
    if (maker == nullptr || ops::is_conversion(*maker) || ops::quantized_form(*maker)) continue;
    for (const ValueId part : ops::traits_of(*maker).data_among(maker->inputs)) {
      const auto own = formats.find(part);
      if (own == formats.end()) continue;
      if (!is_same_format(subject, own->second, formats.at(value))) return false;
      if (seen.insert(part).second) open.push_back(part);
    }
  }
  return true;
}

const StatedFormat* traced_format(const Subject& subject, const Formats& formats, ValueId value) {
  const auto found = formats.find(value);
  const bool is_traced = found != formats.end() && is_integer(subject.type(value).element) &&
                         found->second.scale != kAbsent && found->second.block_size == 0;
  return is_traced && still_fits(subject, formats, value) ? &found->second : nullptr;
}

Found at_input(const Subject& subject, LayerId id, const Formats& formats) {
  const Node& node = subject.layers().node(id);
  const Fault* fault = subject.analysis().fault(subject.layers()[id].node);
  if (fault == nullptr || fault->kind != Fault::Kind::kType || fault->body != nullptr ||
      node.output(0) == kAbsent)
    return {};
  // Of two operands that must match, the fault may name the float one.
  const auto holds_floats = [&](ValueId read) { return is_float(subject.type(read).element); };
  const ValueId named = node.input(fault->input);
  if (std::ranges::none_of(fault->expected, is_float) && (named == kAbsent || !holds_floats(named)))
    return {};
  std::vector<std::pair<std::size_t, StatedFormat>> missing;
  for (std::size_t at = 0; at < node.inputs.size(); ++at) {
    if (const StatedFormat* format = traced_format(subject, formats, node.inputs[at]))
      missing.emplace_back(at, *format);
  }
  if (missing.empty() || ops::quantized_form(node) ||
      ops::conversion_of(node) == ops::Conversion::kDequantize)
    return {};
  return Site{node.output(0), {id}, 1, [&node, missing](Draft& draft, std::size_t) {
                std::vector<Name> inputs = draft.inputs_of(node);
                for (const auto& [at, format] : missing)
                  inputs[at] = dequantized(draft, inputs[at], format);
                const std::vector<Name> outputs = draft.copy(node, std::move(inputs));
                for (std::size_t at = 0; at < outputs.size(); ++at) {
                  if (node.outputs[at] != kAbsent) draft.define(node.outputs[at], outputs[at]);
                }
              }};
}

// The output keeps its name, so the integers get a new one.
Found at_output(const Subject& subject, ValueId output, const Formats& formats) {
  const Node* node = subject.producer(output);
  if (!is_float(subject.graph().value(output).declared.element)) return {};
  const StatedFormat* format = traced_format(subject, formats, output);
  if (node == nullptr || format == nullptr || node->outputs.size() != 1 ||
      subject.layer_of(*node) == kAbsent || !subject.layers().readers(output).empty())
    return {};
  const auto write = [node, output, format = *format](Draft& draft, std::size_t) {
    draft.define(output, dequantized(draft, draft.copy(*node, draft.inputs_of(*node))[0], format));
  };
  return Site{output, {subject.layer_of(*node)}, 1, write};
}

}  // namespace

std::vector<Site> missing_dequantizers(const Subject& subject) {
  if (!subject.assessment().fails()) return {};
  const Formats formats = implied_formats(subject.analysis());
  std::vector<Site> sites;
  for (LayerId id = 0; id < subject.layers().size(); ++id) {
    if (Found site = at_input(subject, id, formats)) sites.push_back(std::move(*site));
  }
  for (const ValueId output : subject.graph().outputs()) {
    if (Found site = at_output(subject, output, formats)) sites.push_back(std::move(*site));
  }
  return sites;
}

}  // namespace opfit::rewrites
