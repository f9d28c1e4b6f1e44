#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "support/scratch.h"

namespace opfit {

inline constexpr const char* kDpu = "DPUCZDX8G_ISA1_B1024";

struct Outcome {
  int code;
  std::string out;
  std::string err;
};

inline Outcome opfit_with(std::vector<std::string> arguments) {
  std::ostringstream out;
  std::ostringstream err;
  const int code = run_command_line(std::move(arguments), out, err);
  return {code, out.str(), err.str()};
}

inline std::string output_of(std::vector<std::string> arguments) {
  const Outcome outcome = opfit_with(std::move(arguments));
  INFO(outcome.err);
  REQUIRE(outcome.code == 0);
  return outcome.out;
}

inline std::string refusal(std::vector<std::string> arguments) {
  const Outcome outcome = opfit_with(std::move(arguments));
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

inline std::string sample(const std::string& name) {
  return source_file("samples/" + name + ".onnxtxt");
}

inline nlohmann::json inspected(const std::string& model, const std::string& target,
                                std::vector<std::string> flags = {}) {
  flags.insert(flags.begin(), {"inspect", model, "-t", target, "--format", "json"});
  return nlohmann::json::parse(output_of(std::move(flags))).at("results").at(0);
}

}  // namespace opfit
