#include "core/base/attempt.h"

#include <doctest/doctest.h>

#include <new>

namespace opfit {

TEST_CASE("an attempt gives the value, or the refusal with its place and hint") {
  const Attempt<int> done = attempt([] { return 7; });
  CHECK(done.value == 7);
  CHECK_FALSE(done.refusal);
  const Attempt<int> refused =
      attempt([]() -> int { throw Error::refusal("no kernel", "node 1", "Cut it.").within("m"); });
  CHECK_FALSE(refused.value);
  REQUIRE(refused.refusal);
  CHECK(refused.refusal->placed_message() == "m: node 1: no kernel");
  CHECK(refused.refusal->hint() == "Cut it.");
}

TEST_CASE("a failure is never taken for a refusal") {
  CHECK_THROWS_AS(refusal_of([] { throw Error("cannot read the file").within("m"); }).has_value(),
                  Error);
  CHECK_THROWS_AS(refusal_of([] { throw std::bad_alloc(); }).has_value(), std::bad_alloc);
}

}  // namespace opfit
