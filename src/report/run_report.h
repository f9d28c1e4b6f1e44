// What `opfit run` prints.
#pragma once

#include <cstdint>
#include <optional>
#include <ostream>
#include <string_view>
#include <vector>

#include "partition/runner.h"
#include "partition/timings.h"

namespace opfit {

// What ran where and how long it took, then each output's type and range. `seed` is that of the
// inputs, if they were random.
void write_run_summary(std::ostream& out, std::string_view source, const Runner& runner,
                       std::optional<std::uint32_t> seed, const Timings& timings,
                       const std::vector<Tensor>& outputs);

// Time by piece, by operator and by layer: the slowest layers, or all of them in running order.
void write_profile(std::ostream& out, const std::vector<PlanFile::Subgraph>& pieces,
                   const Timings& timings, bool lists_every_layer);

}  // namespace opfit
