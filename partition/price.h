#pragma once

#include <cstddef>
#include <optional>

#include "partition/plan.h"

namespace opfit {

// What a plan costs. Sums leave out what has no known size, and say how much that is.
struct Price {
  std::size_t target_subgraphs = 0;
  std::size_t fallback_subgraphs = 0;
  std::size_t layers = 0;
  std::size_t target_layers = 0;
  double macs = 0;
  double target_macs = 0;
  std::size_t unsized_target_layers = 0;
  std::size_t unsized_fallback_layers = 0;
  double crossing_bytes = 0;  // of tensors that one device makes and the other reads, each once
  std::size_t unsized_crossings = 0;

  std::size_t unsized_layers() const { return unsized_target_layers + unsized_fallback_layers; }
  // Empty if there is no compute, or if the unsized layers could change it.
  std::optional<double> mac_coverage() const;
  std::optional<double> boundary_bytes() const {
    return unsized_crossings > 0 ? std::nullopt : std::optional(crossing_bytes);
  }
};

// Floats count as `assumed_type`, if that is known.
Price price(const Layers& layers, const Plan& plan, DType assumed_type);

}  // namespace opfit
