#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "advice/modules.h"
#include "partition/placement.h"
#include "partition/price.h"

namespace opfit {

// Why a layer is off the target; empty for one that is on it.
std::span<const Reason> reasons_for(LayerId id, const Verdicts& verdicts,
                                    const Placement& placement);

// Whether a layer is off the target only for want of the inputs' sizes.
bool awaits_input_sizes(const Layers& layers, LayerId id, std::span<const Reason> reasons);

// One thing to change: refused layers that lie together, with all that are refused alike elsewhere.
struct Cause {
  // A rule that some of the cause's layers break.
  struct Broken {
    Reason example;
    LayerId layer;  // of the example
    std::vector<std::string> ops;
    std::size_t layers = 0;
  };

  // From the least urgent.
  enum class Kind : std::uint8_t { kRefusal, kBlocked, kOpenInputSizes };

  Kind kind = Kind::kRefusal;
  std::vector<LayerId> layers;
  std::vector<LayerId> followers;  // off the target only because of `layers`
  std::vector<Broken> broken;
  std::size_t places = 0;
  std::vector<ModuleGroup> modules;
  double macs = 0;  // with the followers', as far as they are known
  // How many fewer subgraphs there would be without it. Only the largest causes are planned again.
  std::optional<std::size_t> subgraphs_saved;
};

// Ranked by the share of subgraphs that removing each would save, plus its share of the compute.
// Open input sizes come first, since no other verdict is final without them; then nodes that
// no device can run.
std::vector<Cause> find_causes(const Layers& layers, const Target& target, const Verdicts& verdicts,
                               const Placement& placement, const Price& price);

}  // namespace opfit
