#include "core/base/transformed.h"

#include <doctest/doctest.h>

#include <map>
#include <string>
#include <utility>

namespace opfit {

TEST_CASE("transformed takes a function or a member, and keeps the order") {
  const std::map<int, std::string> names{{2, "two"}, {1, "one"}};
  CHECK(transformed(names, [](const auto& name) { return 10 * name.first; }) ==
        std::vector{10, 20});
  CHECK(transformed(names, &std::pair<const int, std::string>::second) ==
        std::vector<std::string>{"one", "two"});
  CHECK(transformed(std::vector<std::string>(), [](const auto& one) { return one[0]; }).empty());
}

}  // namespace opfit
