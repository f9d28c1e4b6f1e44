#include "inspector/open_sizes.h"

#include <algorithm>

namespace opfit {

bool awaits_input_sizes(const Layers& layers, LayerId id, std::span<const Reason> reasons) {
  const Analysis& analysis = layers.analysis();
  if (reasons.empty() || !analysis.has_open_inputs() || analysis.fault(layers[id].node) != nullptr)
    return false;
  bool reads_a_shape = false;
  bool is_open = false;
  for (const Operand& output : layers[id].outputs) {
    if (output.value == kAbsent) continue;
    if (analysis.is_sized_at_run_time(output.value)) return false;
    reads_a_shape = reads_a_shape || !analysis.varies(output.value);
    is_open = is_open || !analysis.type(output.value).is_static();
  }
  for (const ValueId read : layers[id].reads) {
    reads_a_shape = reads_a_shape || !analysis.varies(read);
    is_open = is_open || !analysis.type(read).is_static();
  }
  // Fixed sizes would fold the shape arithmetic away, and so change what this layer is.
  if (reads_a_shape && !layers[id].reads.empty()) return true;
  return is_open && std::ranges::count(reasons, Reason::Kind::kViolated, &Reason::kind) == 0 &&
         std::ranges::count(reasons, Reason::Kind::kUnknown, &Reason::kind) > 0;
}

}  // namespace opfit
