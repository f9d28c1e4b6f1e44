#include "core/model/tflite/builder.h"

#include <algorithm>
#include <utility>

#include "core/model/tflite/assemble.h"
#include "core/model/tflite/operators.h"
#include "core/model/tflite/options.h"

namespace opfit::tflite {

ValueId Builder::add(Value value) {
  parts_.values.push_back(std::move(value));
  return parts_.values.size() - 1;
}

ValueId Builder::add(std::string name, Type type, QuantizationPtr quantization) {
  return add({.name = std::move(name),
              .declared = std::move(type),
              .quantization = std::move(quantization)});
}

ValueId Builder::add_constant(std::string name, const Tensor& elements,
                              QuantizationPtr quantization) {
  return add({.name = std::move(name),
              .declared = Type::of(elements.type(), elements.shape()),
              .stored = StoredTensor::of(elements),
              .quantization = std::move(quantization)});
}

Node& Builder::add_node(std::string op, std::vector<ValueId> inputs, std::vector<ValueId> outputs,
                        Attributes options, OriginPtr origin) {
  const bool is_known = has_builtin(op);
  if (is_known) options = completed_options(op, options);
  return parts_.nodes.emplace_back(Node{.op = std::move(op),
                                        .domain = std::string(is_known ? kBuiltin : kCustom),
                                        .inputs = std::move(inputs),
                                        .outputs = std::move(outputs),
                                        .attributes = std::move(options),
                                        .origin = std::move(origin)});
}

Graph Builder::finish(std::vector<ValueId> inputs, std::vector<ValueId> outputs) && {
  parts_.inputs = std::move(inputs);
  parts_.outputs = std::move(outputs);
  return assemble(std::move(parts_), [](Graph::Parts& parts) {
    // Reports find a node by its origin's index. Nodes made from another file's have no list here.
    const auto is_its_own = [&](const Node& node) {
      return std::cmp_equal(node.origin->index, &node - parts.nodes.data());
    };
    if (std::ranges::all_of(parts.nodes, is_its_own)) list_nodes(parts);
    Heading heading{.signatures = {{.key = "serving_default"}}};
    fit_signatures(heading, parts);
    return heading;
  });
}

QuantizationPtr per_tensor(float scale, std::int64_t zero_point) {
  return std::make_shared<const Quantization>(Quantization{{scale}, {zero_point}});
}

}  // namespace opfit::tflite
