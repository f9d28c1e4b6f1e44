#include "core/analysis/layers.h"

#include <cstdint>

#include "core/ops/window.h"

namespace opfit {
namespace {

enum class Layout : std::uint8_t { kUnknown, kChannelsFirst, kChannelsLast };

bool takes_feature_maps(const ops::Traits& traits) {
  return traits.has_window() || traits.is(ops::kGlobalPool) || traits.has(ops::kTakesMaps);
}

bool reorders_axes(const ops::Traits& traits, const Node& node) {
  return traits.has(ops::kReordersAxes) || traits.is(ops::kMatrixProduct) || !node.bodies().empty();
}

class LayoutTracer {
 public:
  explicit LayoutTracer(const Layers& layers)
      : layers_(layers), layouts_(layers.graph().values().size()), crossed_(layers.size()) {}

  Layout of(ValueId value) const { return value == kAbsent ? Layout::kUnknown : layouts_[value]; }

  std::int64_t rank(ValueId value) const {
    return value == kAbsent ? -1 : layers_.analysis().type(value).rank();
  }

  void spread(ValueId start, Layout layout) {
    if (rank(start) < 3) return;
    std::vector<ValueId> pending{start};
    while (!pending.empty()) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (rank(value) != rank(start) || layouts_[value] != Layout::kUnknown) continue;
      layouts_[value] = layout;
      cross(layers_.producer(value), pending);
      for (const LayerId reader : layers_.readers(value)) cross(reader, pending);
    }
  }

 private:
  void cross(LayerId id, std::vector<ValueId>& pending) {
    if (id == kAbsent || crossed_[id] || reorders_axes(*layers_[id].traits, layers_.node(id)))
      return;
    crossed_[id] = true;
    pending.insert(pending.end(), layers_[id].reads.begin(), layers_[id].reads.end());
    for (const Operand& output : layers_[id].outputs) pending.push_back(output.value);
  }

  const Layers& layers_;
  std::vector<Layout> layouts_;
  std::vector<bool> crossed_;
};

}  // namespace

std::vector<bool> find_feature_maps(const Layers& layers) {
  if (layers.graph().format() == FileFormat::kTflite)
    return std::vector<bool>(layers.graph().values().size());
  LayoutTracer tracer(layers);
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!takes_feature_maps(*layers[id].traits) || layers[id].outputs.empty()) continue;
    const bool is_last = ops::is_channels_last(layers.node(id));
    tracer.spread(layers[id].outputs[0].value,
                  is_last ? Layout::kChannelsLast : Layout::kChannelsFirst);
  }
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (layers[id].op != "Transpose" || layers[id].inputs.empty()) continue;
    if (layers.node(id).integers("perm") == Shape{0, 3, 1, 2}) {
      tracer.spread(layers[id].inputs[0].value, Layout::kChannelsLast);
    }
  }
  // With no other sign, an image is taken to follow ONNX's convention.
  for (const ValueId input : layers.graph().inputs()) {
    if (tracer.rank(input) == 4) tracer.spread(input, Layout::kChannelsFirst);
  }
  std::vector<bool> maps(layers.graph().values().size());
  for (ValueId id = 0; id < maps.size(); ++id) maps[id] = tracer.of(id) == Layout::kChannelsFirst;
  return maps;
}

}  // namespace opfit
