#include "core/analysis/reach.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/macs.h"

namespace opfit {
namespace {

struct Interval {
  double low = 0;
  double high = 0;
};

template <class Function>
Interval at_corners(Interval one, Interval other, Function function) {
  const auto [low, high] =
      std::minmax({function(one.low, other.low), function(one.low, other.high),
                   function(one.high, other.low), function(one.high, other.high)});
  return std::isfinite(low) && std::isfinite(high) ? Interval{low, high} : Interval{};
}

Interval joined(Interval one, Interval other) {
  return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

class ReachTracer {
 public:
  explicit ReachTracer(const Layers& layers)
      : layers_(layers), intervals_(layers.graph().values().size()) {}

  std::vector<double> run() {
    std::vector<double> reach(intervals_.size());
    for (const Layer& layer : layers_) {
      const Interval result = result_of(layer);
      for (const Operand& output : layer.outputs) {
        if (output.value == kAbsent || !is_float(layers_.analysis().type(output.value).element))
          continue;
        intervals_[output.value] = result;
        reach[output.value] = std::max(-result.low, result.high);
      }
    }
    return reach;
  }

 private:
  Interval input(const Layer& layer, std::size_t index) const {
    if (index >= layer.inputs.size() || layer.inputs[index].value == kAbsent ||
        layer.inputs[index].converted)
      return {};
    const ValueId value = layer.inputs[index].value;
    const std::optional<Tensor> constant =
        layers_.analysis().constants().find(value, kMostFoldedElements);
    if (!constant || constant->size() == 0 || !is_computable(constant->type()))
      return intervals_[value];
    const auto [low, high] = std::ranges::minmax(constant->to_doubles());
    return {low, high};
  }

  Interval result_of(const Layer& layer) const {
    const std::string& op = layer.op;
    const ops::Traits& traits = *layer.traits;
    if (std::isfinite(traits.bounds.most - traits.bounds.least))
      return {traits.bounds.least, traits.bounds.most};
    if (op == "Exp") return {1, 1};
    if (op == "Add") return at_corners(input(layer, 0), input(layer, 1), std::plus{});
    if (op == "Sub") return at_corners(input(layer, 0), input(layer, 1), std::minus{});
    if (op == "Mul") return at_corners(input(layer, 0), input(layer, 1), std::multiplies{});
    if (op == "Div") return at_corners(input(layer, 0), input(layer, 1), std::divides{});
    if (op == "Pow")
      return at_corners(input(layer, 0), input(layer, 1),
                        [](double a, double b) { return std::pow(a, b); });
    if (!traits.is(ops::kMovement) && !traits.is(ops::kCast) && op != "ScatterND") return {};
    Interval all = input(layer, 0);
    for (std::size_t index = 1; index < layer.inputs.size(); ++index) {
      if (traits.roles[index] == ops::kData) all = joined(all, input(layer, index));
    }
    return all;
  }

  const Layers& layers_;
  std::vector<Interval> intervals_;
};

}  // namespace

std::vector<double> find_reach(const Layers& layers) { return ReachTracer(layers).run(); }

std::vector<bool> find_tail(const Layers& layers, const std::vector<bool>& uncounted) {
  std::vector<bool> computes(layers.size());
  std::vector<bool> tail(layers.size());
  for (LayerId id = 0; id < layers.size(); ++id) {
    computes[id] = (uncounted.empty() || !uncounted[id]) && count_macs(layers, id) != 0.0;
    tail[id] = std::ranges::any_of(layers[id].reads, [&](ValueId read) {
      const LayerId producer = layers.producer(read);
      return producer != kAbsent && (computes[producer] || tail[producer]);
    });
  }
  for (LayerId id = layers.size(); id-- > 0;) {
    // Later runs need what leads to a layer with state.
    if (!computes[id] && !layers.node(id).has_state) continue;
    tail[id] = false;
    for (const ValueId read : layers[id].reads) {
      if (layers.producer(read) != kAbsent) computes[layers.producer(read)] = true;
    }
  }
  return tail;
}

}  // namespace opfit
