// What `opfit run` prints.
#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string_view>
#include <vector>

#include "partition/pieces/runner.h"
#include "partition/pieces/timings.h"

namespace opfit {

struct FinishedRun {
  std::string_view source;
  const Runner& runner;
  std::optional<std::uint32_t> seed;  // of the inputs, if they were random
  const Timings& timings;
  const std::vector<Tensor>& outputs;
};

// What ran where, each output's type and range, and how long it took.
void write_run_summary(std::ostream& out, const FinishedRun& run);

// Time by piece, by operator and by layer: the slowest layers, or all of them in running order.
void write_profile(std::ostream& out, const FinishedRun& run, bool lists_every_layer);

}  // namespace opfit
