// What each layer and tensor would cost on either device, by the spec's formulas. Costs do not
// depend on placement, so one set prices any number of plans. Times are in ms.
//
// Invariant: a layer that touches a tensor of unknown size has a gap on both devices, so no such
// tensor is free in silence.
#pragma once

#include <cstdint>
#include <vector>

#include "inspector/verdicts.h"

namespace opfit {

struct LayerTime {
  // Why a layer has no time.
  enum class Gap : std::uint8_t { kNone, kUnknownSize, kNoFormula };
  enum class Bound : std::uint8_t { kCompute, kLanes, kMemory, kOverhead };

  Gap gap = Gap::kNone;
  double compute = 0;  // with every lane busy
  double lanes = 0;    // the same work, on the lanes that the layer fills
  double memory = 0;
  double overhead = 0;

  double ms() const;
  Bound bound() const;
};

// A tensor that takes time if it is needed on both devices.
struct Transfer {
  double ms = 0;
  std::vector<LayerId> ends;    // its producer and its readers
  bool is_on_fallback = false;  // as the model's inputs and outputs are

  double ms_with(std::size_t ends_on_target) const {
    return ends_on_target > 0 && (is_on_fallback || ends_on_target < ends.size()) ? ms : 0;
  }
};

struct Costs {
  // A fusion's compute and traffic overlap. Its time stands at its largest member.
  std::vector<LayerTime> on_target;
  std::vector<LayerTime> on_fallback;
  std::vector<Transfer> transfers;
  double run_ms = 0;
  double launch_ms = 0;
  double fallback_launch_ms = 0;

  const LayerTime& of(LayerId id, bool is_on_target) const {
    return is_on_target ? on_target[id] : on_fallback[id];
  }
  bool is_comparable(LayerId id) const {
    return on_target[id].gap == LayerTime::Gap::kNone &&
           on_fallback[id].gap == LayerTime::Gap::kNone;
  }
};

// Throws if a formula gives something that is no time.
Costs costs_of(const Layers& layers, const Target& target, const Verdicts& verdicts);

}  // namespace opfit
