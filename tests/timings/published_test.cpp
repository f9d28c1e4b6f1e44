// The tables of docs/estimates.md are the test's data, so the manual cannot drift from the specs.
#include <ranges>

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "support/assessed.h"
#include "support/scratch.h"
#include "timings/networks.h"

namespace opfit {
namespace {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator))
    parts.emplace_back(trimmed({part.begin(), part.end()}));
  return parts;
}

// A heading is "`TARGET` NUMBERS `PARAMS`", and its last two parts are optional.
double estimate_for(const std::string& network, const std::string& heading) {
  std::vector<std::string> parts = split(heading, '`');
  parts.resize(4);
  const Numbers numbers = parts[2] == "int8"      ? Numbers::kInt8
                          : parts[2] == "float16" ? Numbers::kFloat16
                                                  : Numbers::kFloat32;
  const Target target = spec(fmt::format("extends: {}\nparams: {{{}}}", parts[1], parts[3]));
  const Analysed model(parse_model(network_text(network, numbers)), {});
  return assess(network, model.layers, target).estimated_ms().value_or(0);
}

void check_cell(const std::string& cell, const std::string& network, const std::string& heading,
                double factor) {
  INFO(network, " on ", heading);
  const std::vector<std::string> times = split(cell, '/');
  const double published = std::stod(times.at(0));
  const double estimated = estimate_for(network, heading);
  CHECK(estimated <= published * factor);
  CHECK(estimated >= published / factor);
  CHECK(std::abs(estimated / std::stod(times.at(1)) - 1) < 0.01);
}

}  // namespace

TEST_CASE("estimates are as the manual says, and as close to the published timings") {
  double factor = 0;
  std::vector<std::string> headings;
  int checked = 0;
  for (const std::string& line :
       split(read_file(source_file("docs/estimates.md"), 1 << 20), '\n')) {
    if (line.starts_with("### ") && line.find("a factor of") != std::string::npos)
      factor = std::stod(line.substr(line.rfind(' ')));
    const std::vector<std::string> cells = split(line, '|');
    if (line.starts_with("| Network |") || line.empty()) {
      headings = cells;
    } else if (!headings.empty() && line.starts_with("| ")) {
      for (std::size_t at = 2; at < cells.size(); ++at) {
        if (cells[at].empty()) continue;
        check_cell(cells[at], cells[1], headings.at(at), factor);
        ++checked;
      }
    }
  }
  CHECK(checked >= 50);
}

TEST_CASE("the rebuilt networks have the operations that their publishers count") {
  const Target target = spec("unlisted: {runs: alone}");
  for (const auto& [network, giga_operations] : {std::pair{"ResNet-18", 3.63},
                                                 {"ResNet-50", 8.19},
                                                 {"VGG-16", 30.96},
                                                 {"VGG-19", 39.28},
                                                 {"Inception v1", 3.0},
                                                 {"Inception v3", 11.4},
                                                 {"SqueezeNet 1.1", 0.70},
                                                 {"MobileNet v1", 1.14},
                                                 {"MobileNet v2", 0.602},
                                                 {"MobileNet v2 1.4", 1.16},
                                                 {"YOLO11n", 6.5},
                                                 {"YOLO11s", 21.5}}) {
    INFO(std::string(network));
    const Analysed model(parse_model(network_text(network, Numbers::kFloat32)), {});
    const double macs = assess(network, model.layers, target).price.macs;
    CHECK(std::abs((2 * macs / 1e9 / giga_operations) - 1) < 0.01);
  }
}

}  // namespace opfit
