#include "partition/pieces/timings.h"

#include <doctest/doctest.h>

namespace opfit {

TEST_CASE("the median follows the latest runs, and the first and fastest are of them all") {
  Samples samples;
  for (const double seconds : {4, 1, 9, 2}) samples.add(seconds);
  CHECK(samples.median() == 3);
  for (std::size_t run = 0; run < Samples::kKept; ++run) samples.add(7);
  CHECK(samples.median() == 7);
  CHECK(samples.first() == 4);
  CHECK(samples.least() == 1);
}

}  // namespace opfit
