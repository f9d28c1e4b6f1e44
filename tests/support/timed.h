#pragma once

#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {

// A chip and its CPU, from the bodies of their specs.
inline Target chip_with_cpu(std::string_view chip, std::string_view cpu) {
  const Scratch scratch;
  scratch.write(
      "cpu.yaml",
      fmt::format("schema: 1\nname: cpu\ndevice: CPU\nunlisted: {{runs: alone}}\n{}", cpu));
  return load_target(scratch.write(
      "chip.yaml", fmt::format("schema: 1\nname: chip\nfallback: cpu.yaml\n{}", chip)));
}

}  // namespace opfit
