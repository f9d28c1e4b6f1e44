#include "transform/fix/sample.h"

#include <algorithm>
#include <set>

#include "core/model/edit.h"

namespace opfit::rewrites {
namespace {

constexpr std::size_t kMostLayers = 48;

class Sampler {
 public:
  explicit Sampler(const Layers& layers) : layers_(layers) {}

  void add_ends_of(LayerId id, const std::set<LayerId>& members) {
    const Layer& layer = layers_[id];
    origin_ = layers_.node(id).origin;
    for (const ValueId read : layer.reads) {
      if (members.contains(layers_.producer(read)) || !taken_.insert(read).second) continue;
      const auto operand = std::ranges::find(layer.inputs, read, &Operand::value);
      add_input(operand != layer.inputs.end() ? *operand : Operand{read});
    }
    // Shape arithmetic may reach back through the whole model.
    for (const Operand& input : layer.inputs) {
      const Constants& constants = layers_.analysis().constants();
      if (!constants.contains(input.value) || layers_.graph().value(input.value).stored ||
          !taken_.insert(input.value).second)
        continue;
      if (auto value = constants.find(input.value, kMostFoldedElements))
        edit_.constants.emplace_back(name(input.value), std::move(*value));
    }
    const Operand& output = layer.outputs[0];
    const auto is_member = [&](LayerId reader) { return members.contains(reader); };
    if (output.value != kAbsent && std::ranges::none_of(layers_.readers(output.value), is_member))
      add_output(output);
  }

  Graph finish() const { return edited(layers_.graph(), edit_); }

 private:
  std::string name(ValueId value) const {
    return value == kAbsent ? "" : layers_.graph().value(value).name;
  }

  // Whose format only a node can state.
  bool holds_integers(const Operand& operand) const {
    return layers_.graph().format() == FileFormat::kOnnx && operand.quantization &&
           operand.quantization->scale != kAbsent &&
           is_integer(layers_.analysis().type(operand.value).element);
  }

  NamedType port(const Operand& operand) const {
    NamedType port{name(operand.value), layers_.analysis().type(operand.value)};
    if (!holds_integers(operand)) return port;
    return {port.name + "/as a float",
            {layers_.analysis().type(operand.quantization->scale).element, port.type.dims}};
  }

  void convert(const char* op, const Operand& operand, std::string from, std::string to) {
    const StatedFormat& format = *operand.quantization;
    edit_.nodes.push_back({.op = op,
                           .inputs = {std::move(from), name(format.scale), name(format.zero_point)},
                           .outputs = {std::move(to)},
                           .origin = origin_});
  }

  void add_input(const Operand& operand) {
    edit_.inputs.push_back(port(operand));
    if (holds_integers(operand))
      convert("QuantizeLinear", operand, edit_.inputs.back().name, name(operand.value));
  }

  void add_output(const Operand& operand) {
    edit_.outputs.push_back(port(operand));
    if (holds_integers(operand))
      convert("DequantizeLinear", operand, name(operand.value), edit_.outputs.back().name);
  }

  const Layers& layers_;
  Edit edit_{.is_excerpt = true};
  OriginPtr origin_;  // of the layer at hand
  std::set<ValueId> taken_;
};

}  // namespace

Graph sample_of(const Layers& layers, const std::vector<LayerId>& site) {
  std::set<LayerId> members(site.begin(), site.end());
  for (const LayerId id : site) {
    for (const ValueId read : layers[id].reads) {
      if (layers.producer(read) != kAbsent && members.size() < kMostLayers)
        members.insert(layers.producer(read));
    }
  }
  Sampler sampler(layers);
  for (const LayerId id : members) sampler.add_ends_of(id, members);
  return sampler.finish();
}

}  // namespace opfit::rewrites
