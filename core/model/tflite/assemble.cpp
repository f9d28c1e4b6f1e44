#include "core/model/tflite/assemble.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>

#include "core/base/error.h"
#include "core/model/limits.h"
#include "core/model/tflite/operators.h"

namespace opfit::tflite {
namespace {

[[noreturn]] void refuse_graph(const std::string& what, std::string where) {
  throw Error::refusal(what, std::move(where),
                       "Download or convert the model again; if it was edited, check the edit.");
}

std::string tensor_place(const Value& value) { return fmt::format("tensor '{}'", value.name); }

class Namer {
 public:
  // The first to ask for a name keeps it, and the others' new names avoid all of those.
  explicit Namer(Graph::Parts& parts) {
    std::vector<bool> keeps(parts.values.size());
    taken_.reserve(parts.values.size());
    const auto claim = [&](ValueId id) {
      const std::string& name = parts.values[id].name;
      if (!name.empty() && taken_.insert(name).second) keeps[id] = true;
    };
    std::ranges::for_each(parts.inputs, claim);
    std::ranges::for_each(parts.outputs, claim);
    for (ValueId id = 0; id < keeps.size(); ++id) claim(id);
    for (ValueId id = 0; id < keeps.size(); ++id) {
      std::string& name = parts.values[id].name;
      if (!keeps[id]) name = fresh(name.empty() ? fmt::format("tensor_{}", id) : name);
    }
  }

  std::string fresh(const std::string& wish) {
    std::string name = wish;
    while (!taken_.insert(name).second) name = fmt::format("{}_{}", wish, ++copies_[wish] + 1);
    return name;
  }

 private:
  boost::unordered_flat_set<std::string> taken_;
  boost::unordered_flat_map<std::string, std::size_t> copies_;
};

// Empty if there is not one scale for the whole, for each index along the axis, or for each block.
std::optional<Shape> shape_of_scales(const Value& value) {
  const Quantization& numbers = *value.quantization;
  const std::int64_t count = std::ssize(numbers.scales);
  if (count == 1 && numbers.block_size == 0) return Shape{};
  const auto extent = numbers.axis < 0 ? std::nullopt : value.declared.extent(numbers.axis);
  if (numbers.block_size == 0) return extent == count ? std::optional(Shape{count}) : std::nullopt;
  std::optional<Shape> blocks = value.declared.shape();
  if (!blocks || !extent || numbers.block_size < 0) return std::nullopt;
  (*blocks)[numbers.axis] = (*extent + numbers.block_size - 1) / numbers.block_size;
  return element_count(*blocks) == count ? blocks : std::nullopt;
}

// In the quantized tensor's own type, as ONNX has them, if that can hold them.
Tensor zero_points_of(const Value& value, const Shape& shape) {
  const std::vector<std::int64_t>& zeros = value.quantization->zero_points;
  const DType type = value.declared.element;
  Tensor narrow(type, shape);
  visit_type(type, [&]<class T>(std::type_identity<T>) {
    if constexpr (std::is_integral_v<T>) {
      std::ranges::transform(zeros, narrow.mutable_values<T>().begin(),
                             [](std::int64_t zero) { return static_cast<T>(zero); });
    }
  });
  return narrow.to_integers() == zeros ? narrow : Tensor::of(shape, zeros);
}

class Assembler {
 public:
  explicit Assembler(Graph::Parts& parts) : parts_(parts), is_input_(parts.values.size()) {}

  void run() {
    require_node_count(parts_.nodes.size());
    for (Node& node : parts_.nodes) {
      if (node.name.empty() && node.output(0) != kAbsent) node.name = value(node.output(0)).name;
    }
    Namer namer(parts_);
    for (Value& each : parts_.values) prepare(each);
    for (const ValueId input : parts_.inputs) note_input(input);
    for (NodeId id = 0; id < parts_.nodes.size(); ++id) note_results(id);
    for (Node& node : parts_.nodes) complete(node);
    for (const ValueId output : parts_.outputs) {
      if (!is_provided(output))
        refuse_graph("it is an output, but nothing provides it", tensor_place(value(output)));
    }
    for (ValueId id = 0; id < is_input_.size(); ++id) add_format_constants(id, namer);
  }

 private:
  Value& value(ValueId id) { return parts_.values[id]; }

  bool is_provided(ValueId id) {
    return is_input_[id] || value(id).stored || value(id).producer != kAbsent ||
           value(id).storage != Storage::kOrdinary;
  }

  static void prepare(Value& each) {
    each.producer = each.scale = each.zero_point = kAbsent;
    if (each.stored) each.declared = Type::of(each.stored->type, each.stored->shape);
    if (each.declared.container.empty() && type_name(each.declared.element).empty()) {
      refuse_graph(fmt::format("TFLite has no type {}", name_of(each.declared.element)),
                   tensor_place(each));
    }
    if (const auto excess = each.declared.dims ? excess_of(*each.declared.dims) : std::nullopt)
      refuse_graph("it " + *excess, tensor_place(each));
    if (!is_integer(each.declared.element)) each.quantization = nullptr;
  }

  void note_input(ValueId id) {
    if (is_input_[id]) refuse_graph("it is an input twice", tensor_place(value(id)));
    is_input_[id] = true;
    value(id).stored.reset();
  }

  void note_results(NodeId id) {
    Node& node = parts_.nodes[id];
    if (node.name.empty() && node.output(0) != kAbsent) node.name = value(node.output(0)).name;
    if (node.origin == nullptr)
      node.origin = std::make_shared<const Origin>(Origin{id, node.name, node.op, node.domain});
    for (const ValueId output : node.outputs) {
      if (output == kAbsent) refuse_graph("it leaves out an output", describe(node));
      // A compiler lists the variables that its operator overwrites.
      if (node.domain == kCustom && value(output).storage == Storage::kVariable) continue;
      if (is_provided(output)) {
        refuse_graph(fmt::format("it writes '{}', which is already an input, a constant, a "
                                 "variable or another result",
                                 value(output).name),
                     describe(node));
      }
      value(output).producer = id;
    }
  }

  StatedTensor state_input(const Node& node, ValueId id) {
    if (id == kAbsent) return {};
    Value& input = value(id);
    if (!is_provided(id) && node.domain == kCustom) input.storage = Storage::kScratch;
    if (!is_provided(id) || (input.storage == Storage::kScratch && node.domain != kCustom)) {
      refuse_graph(fmt::format("it reads '{}', which has no data in the file and is no input and "
                               "no operator's result",
                               input.name),
                   describe(node));
    }
    return {{input.declared.element, std::nullopt, input.declared.container},
            input.quantization,
            input.storage};
  }

  void complete(Node& node) {
    StatedOperands stated;
    if (node.stated != nullptr) stated.intermediates = node.stated->intermediates;
    stated.inputs.reserve(node.inputs.size());
    for (const ValueId id : node.inputs) stated.inputs.push_back(state_input(node, id));
    for (const ValueId id : node.outputs)
      stated.outputs.push_back({value(id).declared, value(id).quantization, value(id).storage});
    const auto lasts = [](const StatedTensor& tensor) {
      return tensor.storage == Storage::kVariable || tensor.type.container == kResource;
    };
    const auto has_state = [](const Graph* body) {
      return std::ranges::any_of(body->nodes(), &Node::has_state);
    };
    node.has_state = node.outputs.empty() || std::ranges::any_of(stated.inputs, lasts) ||
                     std::ranges::any_of(stated.outputs, lasts) ||
                     std::ranges::any_of(node.bodies(), has_state);
    node.stated = std::make_shared<const StatedOperands>(std::move(stated));
    if (node.opset == 0) node.opset = operator_version(node, parts_.values);
  }

  ValueId add_constant(std::string name, StoredTensor elements) {
    Type type = Type::of(elements.type, elements.shape);
    parts_.values.push_back(
        {.name = std::move(name), .declared = std::move(type), .stored = std::move(elements)});
    return parts_.values.size() - 1;
  }

  void add_format_constants(ValueId id, Namer& namer) {
    const QuantizationPtr numbers = value(id).quantization;
    if (numbers == nullptr) return;
    const std::optional<Shape> shape = shape_of_scales(value(id));
    if (!shape || numbers->scales.empty() ||
        numbers->zero_points.size() != numbers->scales.size()) {
      refuse_graph(fmt::format("its {} scales and {} zero points do not fit axis {} of {}",
                               numbers->scales.size(), numbers->zero_points.size(), numbers->axis,
                               to_string(value(id).declared)),
                   tensor_place(value(id)));
    }
    const std::string_view bytes(reinterpret_cast<const char*>(numbers->scales.data()),
                                 numbers->scales.size() * sizeof(float));
    const ValueId scale =
        add_constant(namer.fresh(value(id).name + "/scale"),
                     {.type = DType::kFloat32, .shape = *shape, .mapped = bytes, .owner = numbers});
    value(id).scale = scale;
    if (std::ranges::count(numbers->zero_points, 0) == std::ssize(numbers->zero_points)) return;
    const ValueId zero_point = add_constant(namer.fresh(value(id).name + "/zero_point"),
                                            StoredTensor::of(zero_points_of(value(id), *shape)));
    value(id).zero_point = zero_point;
  }

  Graph::Parts& parts_;
  std::vector<bool> is_input_;
};

void fit_ends(std::vector<SignatureDef::End>& ends, const std::vector<ValueId>& ids,
              const Graph::Parts& parts) {
  boost::unordered_flat_set<std::string> present;
  for (const ValueId id : ids) present.insert(parts.values[id].name);
  std::erase_if(ends, [&](const SignatureDef::End& end) { return !present.contains(end.tensor); });
  boost::unordered_flat_set<std::string> aliases;
  for (const SignatureDef::End& end : ends) {
    present.erase(end.tensor);
    aliases.insert(end.alias);
  }
  for (const ValueId id : ids) {
    const std::string& name = parts.values[id].name;
    if (present.erase(name) == 0) continue;
    std::string alias = name;
    while (!aliases.insert(alias).second) alias += '_';
    ends.push_back({std::move(alias), name});
  }
}

std::vector<const StatedOperands*> order_of_state(std::span<const Node> nodes) {
  std::vector<const StatedOperands*> order;
  for (const Node& node : nodes) {
    if (node.has_state) order.push_back(node.stated.get());
  }
  return order;
}

}  // namespace

void fit_signatures(Heading& heading, const Graph::Parts& parts) {
  for (SignatureDef& signature : heading.signatures) {
    if (signature.graph != nullptr) continue;
    fit_ends(signature.inputs, parts.inputs, parts);
    fit_ends(signature.outputs, parts.outputs, parts);
  }
}

Graph assemble(Graph::Parts parts, const Finishing& finish) {
  Assembler(parts).run();
  Heading heading = finish(parts);
  parts.heading = std::make_shared<const Heading>(std::move(heading));
  const std::vector<const StatedOperands*> order = order_of_state(parts.nodes);
  Graph graph(std::move(parts));
  if (order_of_state(graph.nodes()) != order)
    refuse_graph("its operators on variables would change their order", "");
  return graph;
}

void list_nodes(Graph::Parts& parts) {
  for (const Node& node : parts.nodes) parts.file_nodes.push_back({node.origin, node.outputs});
}

}  // namespace opfit::tflite
