// What holds of the HTML report as a file. report/page/tests/ opens it in a browser.
#include <doctest/doctest.h>

#include "cli/command.h"
#include "support/models.h"

namespace opfit {
namespace {

using doctest::Contains;

std::string page_of(const std::string& model) {
  return output_of({"inspect", model, "-t", kDpu, "-t", "rpi5", "--format", "html"});
}

TEST_CASE("the page is the same bytes by either way of asking for it") {
  const Scratch scratch;
  const std::string model = sample("mobilenet_qdq");
  output_of({"inspect", model, "-t", kDpu, "-t", "rpi5", "-o", scratch.path("r.HTML")});
  CHECK(scratch.read("r.HTML").starts_with("<!doctype html>"));
  CHECK(scratch.read("r.HTML") == page_of(model));
}

TEST_CASE("the page carries its libraries' licences") {
  const std::string page = page_of(sample("mobilenet_qdq"));
  for (const char* library :
       {"@dagrejs/dagre\n\nCopyright", "d3-zoom\n\nCopyright", "preact\n\nThe MIT"})
    CHECK(page.find(library) != std::string::npos);
}

TEST_CASE("a name adds no markup and no raw byte to the page") {
  const Scratch scratch;
  const std::string page = page_of(scratch.write(
      "m.onnxtxt",
      model_text("(float[2] x) => (y) { [\"</script><blink>\x1b\xff\"] y = Erf(x) }")));
  CHECK(page == Contains(R"(\u003c/script>\u003cblink>\\x1b\\xff)"));
  CHECK(page.find("<blink>") == std::string::npos);
  CHECK(page.find_first_of("\x1b\xff") == std::string::npos);
}

}  // namespace
}  // namespace opfit
