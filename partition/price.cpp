#include "partition/price.h"

#include <algorithm>

#include "core/analysis/bytes.h"
#include "core/analysis/macs.h"

namespace opfit {

std::optional<double> Price::mac_coverage() const {
  const bool target_has_some = target_macs > 0 || unsized_target_layers > 0;
  const bool fallback_has_some = macs > target_macs || unsized_fallback_layers > 0;
  if (target_has_some != fallback_has_some) return target_has_some ? 1 : 0;
  if (!target_has_some || unsized_layers() > 0) return std::nullopt;
  return target_macs / macs;
}

Price price(const Layers& layers, const Plan& plan, DType assumed_type) {
  Price total{.target_subgraphs = plan.count(true),
              .fallback_subgraphs = plan.count(false),
              .layers = layers.size()};
  for (LayerId id = 0; id < layers.size(); ++id) {
    const bool on_target = plan.is_on_target(id);
    const std::optional<double> macs = count_macs(layers, id);
    total.macs += macs.value_or(0);
    if (on_target) {
      ++total.target_layers;
      total.target_macs += macs.value_or(0);
    }
    if (!macs) ++(on_target ? total.unsized_target_layers : total.unsized_fallback_layers);
    const auto is_across = [&](LayerId reader) { return plan.is_on_target(reader) != on_target; };
    for (const Operand& output : layers[id].outputs) {
      if (output.value == kAbsent || std::ranges::none_of(layers.readers(output.value), is_across))
        continue;
      const auto bytes = bytes_of(layers, output, assumed_type);
      total.crossing_bytes += bytes.value_or(0);
      if (!bytes) ++total.unsized_crossings;
    }
  }
  return total;
}

}  // namespace opfit
