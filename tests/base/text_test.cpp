#include "core/base/text.h"

#include <doctest/doctest.h>

#include <vector>

namespace opfit {

TEST_CASE("the nearest word ignores letter case, and prefers a name that ends in what was typed") {
  const std::vector<std::string_view> words{"kernel", "stride", "CHIP_B512", "CHIP_B4096"};
  CHECK(nearest_word("kernal", words) == "kernel");
  CHECK(nearest_word("STRIDES", words) == "stride");
  CHECK(nearest_word("b4096", words) == "CHIP_B4096");
  CHECK(did_you_mean("x", {}).empty());
}

TEST_CASE("printable text holds no control character and no invalid UTF-8") {
  CHECK(printable("a\x1b[31m\nb\xff") == R"(a\x1b[31m\nb\xff)");
  CHECK(printable(R"(café "x" \y)") == R"(café "x" \y)");
}

TEST_CASE("a shell word is quoted only if it must be") {
  CHECK(shell_word("input:0=1x3") == "input:0=1x3");
  CHECK(shell_word("it's $HOME") == R"('it'\''s $HOME')");
}

}  // namespace opfit
