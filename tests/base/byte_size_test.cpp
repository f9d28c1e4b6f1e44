#include "core/base/byte_size.h"

#include <doctest/doctest.h>

#include <string>
#include <utility>
#include <vector>

#include "core/base/error.h"

namespace opfit {

TEST_CASE("a size may be written as people write it") {
  const std::vector<std::pair<std::string, double>> sizes{
      {"0", 0},           {"512 bytes", 512},    {"512B", 512},           {"512k", 512e3},
      {"512KB", 512e3},   {"512 kb", 512e3},     {"512KiB", 0x1p19},      {"512Ki", 0x1p19},
      {"512kib", 0x1p19}, {"0x8_0000", 0x1p19},  {" 2 MB ", 2e6},         {"2\u00a0MB", 2e6},
      {"2e6", 2e6},       {"2_000_000", 2e6},    {"2,000,000", 2e6},      {"2 000 000 B", 2e6},
      {"60,000", 60e3},   {"1.5MiB", 1'572'864}, {"1.1 MBytes", 1100000}, {".5GiB", 0x1p29},
      {"1T", 1e12},       {"2000000.0", 2e6}};
  for (const auto& [text, bytes] : sizes) CHECK(parse_byte_size(text) == bytes);
}

TEST_CASE("a size that is wrong, or could be two, is refused with its cause") {
  const std::vector<std::pair<std::string, const char*>> mistakes{
      {"2Mb", "is in bits"},          {"2 Kib", "is in bits"},     {"16mbit", "is in bits"},
      {"1,5", "has a comma"},         {"1,5MB", "has a comma"},    {"1,500 MB", "has a comma"},
      {"512.000", "mark thousands"},  {"2.000.000", "thousands"},  {"1.5", "no whole number"},
      {"-1", "is negative"},          {"plenty", "is not a size"}, {"", "is not a size"},
      {"2 MX", "'MX' is no unit"},    {"50%", "'%' is no unit"},   {"1 2", "is not a size"},
      {"512*1024", "is not a size"},  {"0x", "is not a size"},     {"1e999", "out of range"},
      {"99999999TB", "out of range"}, {"inf", "is not a size"}};
  for (const auto& mistake : mistakes)
    CHECK_THROWS_WITH_AS(parse_byte_size(mistake.first), doctest::Contains(mistake.second), Error);
}

}  // namespace opfit
