#include "advice/size_flags.h"

#include "support/analysed.h"

namespace opfit {

TEST_CASE("only an extent that the user must choose counts as a blank") {
  const auto has_blanks = [](const std::string& input) {
    return leaves_blanks(Analysed("(" + input + " x) => (y) { y = Relu(x) }").analysis);
  };
  CHECK(has_blanks("float[1,3,h,w]"));
  CHECK_FALSE(has_blanks("float[maxN,3]"));
}

}  // namespace opfit
