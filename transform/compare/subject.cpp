#include "transform/compare/subject.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/analysis/input_sizes.h"
#include "core/base/error.h"
#include "core/ops/cast.h"
#include "executor/fit.h"

namespace opfit {
namespace {

[[noreturn]] void throw_misfit(const std::string& model, const Value& input, const Tensor& given) {
  throw Error(fmt::format("the model expects {} for '{}', but the comparison runs on {}",
                          type_text(input.declared), input.name, type_text(given)),
              model, "Both models must take the same inputs. --shape and --dim fix open sizes.");
}

InputSizes sizes_of(const NamedGraph& model, const std::vector<Tensor>& given) {
  InputSizes sizes;
  const std::vector<NamedType> declared = declared_inputs(model.graph);
  for (std::size_t index = 0; index < given.size(); ++index) {
    const Value& input = model.graph.value(model.graph.inputs()[index]);
    Type in_given_type = declared[index].type;
    if (in_given_type.container.empty()) in_given_type.element = given[index].type();
    if (!fits(given[index], in_given_type)) throw_misfit(model.name, input, given[index]);
    if (input.declared.container.empty()) sizes.shapes[input.name] = given[index].shape();
  }
  return sizes;
}

}  // namespace

Subject::Subject(const NamedGraph& model, const std::vector<Tensor>& given)
    : Model(model.graph, sizes_of(model, given), Purpose::kRunning),
      name(model.name),
      signals(layers) {}

// A quantizer's name for the integers is of less use than that of the node's own result.
TensorPlace Subject::place_of(ValueId value) const {
  const LayerId id = layers.producer(value);
  if (id == kAbsent) return {graph.value(value).name};
  const Node& node = layers.node(id);
  const std::vector<Operand>& results = layers[id].outputs;
  const auto result = std::ranges::find(results, value, &Operand::value) - results.begin();
  const ValueId named = layers.is_graph_output(value) ? value : node.output(result);
  return {graph.value(named).name, layers[id].op, node.origin->name, node.origin->index};
}

std::vector<Tensor> inputs_in_order(const NamedGraph& model, const NamedGraph& reference,
                                    const std::vector<Tensor>& inputs) {
  std::vector<Tensor> ordered;
  for (const std::size_t index :
       pair_ends(reference.graph, reference.graph.inputs(), model.graph, model.graph.inputs())) {
    if (index == kAbsent) {
      throw Error(fmt::format("the input '{}' has no counterpart in {}, which takes {}",
                              model.graph.value(model.graph.inputs()[ordered.size()]).name,
                              reference.name, listed(declared_inputs(reference.graph))),
                  model.name, "Both models must take the same inputs.");
    }
    ordered.push_back(inputs[index]);
  }
  return ordered;
}

std::vector<Tensor> inputs_in_types(const Subject& model, std::vector<Tensor> inputs) {
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    Tensor& tensor = inputs[index];
    const ValueId id = model.graph.inputs()[index];
    const Value& input = model.graph.value(id);
    if (fits(tensor, model.analysis.type(id))) continue;
    if (!is_float(tensor.type()) || !model.signals.is_real(id))
      throw_misfit(model.name, input, tensor);
    const std::optional<NumberFormat> format = model.signals.format(id, tensor.shape());
    tensor = format ? ops::quantize(tensor, *format) : ops::cast(tensor, input.declared.element);
  }
  return inputs;
}

}  // namespace opfit
