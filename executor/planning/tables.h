// Functions from one byte to one byte, as tables.
#pragma once

#include <array>
#include <cstdint>

#include "core/analysis/layers.h"
#include "executor/planning/schedule.h"

namespace opfit::executor {

struct ByteTable {
  static Tensor all_bytes(DType type);
  // From what a function gives for all_bytes.
  static ByteTable of(const Tensor& results);
  // From one format to another.
  static ByteTable between(const kernels::ByteFormat& from, const kernels::ByteFormat& to);

  Tensor looked_up(const Tensor& x, Workspace& workspace) const;

  DType type;  // of the results
  std::array<std::uint8_t, 256> entries;
};

// False, and nothing is added, unless the layer is a function of one byte.
bool add_table(Schedule& schedule, const Layer& layer);

}  // namespace opfit::executor
