#include <fmt/format.h>

#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

using doctest::Contains;

Target variant_of(std::string_view parent, std::string_view rest) {
  return parse_target(fmt::format("schema: 1\nextends: {}\n{}", parent, rest), "my-board.yaml");
}

Figure figure(const std::optional<Timing>& timing, std::string_view name) {
  const std::span<const Figure> figures = figures_of(timing);
  const auto found = std::ranges::find(figures, name, &Figure::name);
  REQUIRE(found != figures.end());
  return *found;
}

}  // namespace

TEST_CASE("three lines override a figure, which then has their source and no check") {
  const Target board = variant_of("kv260", "params: {launch_ms: 0.5}");
  CHECK(board.name == "my-board");
  CHECK(board.timing->launch_ms == 0.5);
  CHECK(figure(board.timing, "launch_ms").citation.source == "my-board.yaml:3");
  CHECK(figure(board.timing, "launch_ms").citation.basis == Basis::kDocumented);
  CHECK(board.timing->checked.empty());
  CHECK(figure(load_target("kv260").timing, "launch_ms").citation.basis == Basis::kAssumed);
  CHECK_FALSE(load_target("kv260").timing->checked.empty());
}

TEST_CASE("a figure that cannot be right is refused at its line") {
  for (const char* value : {"0", "-300", "300 MHz", "'\"fast\"'", "[300]", "", "{source: me}"}) {
    INFO(std::string(value));
    CHECK(error_of([&] { variant_of("kv260", fmt::format("params:\n  clock_mhz: {}", value)); }) ==
          Contains("my-board.yaml:4"));
  }
  CHECK(error_of([] { variant_of("kv260", "params: {clock: 250}"); }) == Contains("clock_mhz"));
  CHECK(error_of([] { variant_of("kv260", "time: {layers: {prodcut: {fill: 1}}}"); }) ==
        Contains("check its name"));
  CHECK(error_of([] { variant_of("kv260", "time: {launch: macs}"); }) ==
        Contains("depends on a model"));
}

TEST_CASE("an efficiency is at most 1") {
  CHECK(
      figure(variant_of("rpi5", "params: {int8_efficiency: 1}").timing, "int8_efficiency").value ==
      1);
  CHECK(error_of([] { variant_of("rpi5", "params: {int8_efficiency: 1.01}"); }) ==
        Contains("my-board.yaml:3: 'int8_efficiency' is 1.01, but must be at most 1"));
}

TEST_CASE("a fallback on the same cores follows the figures that it shares, and no others") {
  const Target board =
      variant_of("rpi5-xnnpack", "params: {clock_mhz: 3000, float_efficiency: 0.1}");
  CHECK(figure(board.fallback_timing, "clock_mhz").value == 3000);
  CHECK(figure(board.fallback_timing, "float_efficiency").value > 0.1);
  CHECK(
      figure(variant_of("kv260", "params: {clock_mhz: 250}").fallback_timing, "clock_mhz").value !=
      250);
}

TEST_CASE("of several parents the last wins, and their number is limited") {
  CHECK(figure(variant_of("[rpi4, bcm2712]", "").timing, "clock_mhz").value == 2400);
  CHECK(error_of([] { variant_of("[kv260, kv260, kv260, kv260, kv260]", ""); }) ==
        Contains("16 ancestors"));
}

TEST_CASE("every built-in target has figures for itself and for its fallback, and no placeholder") {
  for (const Target& target : load_targets({"all"})) {
    INFO(target.name);
    REQUIRE(target.timing);
    CHECK(target.fallback_timing.has_value() != target.fallback_target.empty());
    for (const Figure& one : target.timing->figures) CHECK(one.citation.source != "a placeholder");
  }
}

}  // namespace opfit
