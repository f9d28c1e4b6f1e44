#include "cli/command.h"
#include "report/amount.h"
#include "report/terminal.h"
#include "support/models.h"

namespace opfit {
namespace {

// `middle` makes a from c, between two convolutions.
std::string two_convolutions(const Scratch& scratch, std::string_view middle) {
  return scratch.write(
      "m.onnxtxt", model_text(fmt::format("(float[1,16,32,32] x) => (y) <float[1,16,32,32] a> {{ {}"
                                          "c = Conv(x, w)  {}  y = Conv(a, w) }}",
                                          ones("w", "float", "16,16,1,1"), middle)));
}

std::string wrapped(std::string_view text) {
  std::ostringstream out;
  write_wrapped(out, "", text);
  return out.str();
}

}  // namespace

TEST_CASE("a bound is worded as one, and one that rules out nothing as unknown") {
  using enum Amount::Kind;
  using enum Amount::Unit;
  CHECK(worded({kMilliseconds, 3}) == "3.00 ms");
  CHECK(worded({kMilliseconds, 3}, Phrasing::kRough) == "about 3.00 ms");
  CHECK(worded({kMilliseconds, 3, kAtLeast}) == "≥ 3.00 ms");
  CHECK(worded({kMilliseconds, 3, kAtLeast}, Phrasing::kRough) == "at least 3.00 ms");
  CHECK(worded({kShare, 0.6, kAtMost}, Phrasing::kWords) == "at most 60.0%");
  CHECK(worded({kShare, 1, kAtMost}) == "unknown");
  CHECK(worded({kBytes, 0, kAtLeast}) == "unknown");
}

TEST_CASE("unknown compute bounds the target's share from the side that it is on") {
  const auto share = [](std::size_t on_target, std::size_t on_fallback) {
    return worded(share_on_target({.macs = 10,
                                   .target_macs = 6,
                                   .unsized_target_layers = on_target,
                                   .unsized_fallback_layers = on_fallback})
                      .value());
  };
  CHECK(share(0, 0) == "60.0%");
  CHECK(share(1, 0) == "≥ 60.0%");
  CHECK(share(0, 1) == "≤ 60.0%");
  CHECK(share(1, 1) == "unknown");
}

TEST_CASE("no format takes an unknown operator for free") {
  const Scratch scratch;
  const std::string model = two_convolutions(scratch, "a = my.Mix(c)");
  const nlohmann::json result = inspected(model, "kv260");
  CHECK(result["summary"]["mac_coverage"].is_null());
  CHECK(result["summary"]["estimated_ms"].is_null());
  CHECK(result["causes"][0]["macs"].is_null());
  for (const std::string format : {"text", "markdown", "html"}) {
    CAPTURE(format);
    const std::string report =
        output_of({"inspect", model, "-t", "kv260", "-t", kDpu, "--format", format});
    CHECK(report.find("≥ 0.") != std::string::npos);
    CHECK(report.find("an unknown share of compute") != std::string::npos);
    CHECK(report.find("~0.") == std::string::npos);
  }
  CHECK(output_of({"inspect", model, "-t", "kv260"}) ==
        doctest::Contains("unknown; the model has 524.3 kMAC and 1 unknown operator"));
}

TEST_CASE("an estimate without an NMS tail is a lower bound") {
  CHECK(output_of({"inspect", sample("ssd_int8_nms"), "-t", "rpi5"}) ==
        doctest::Contains("estimated time      at least "));
}

TEST_CASE("what a user may copy is never wrapped, wherever it falls") {
  for (const std::string advice :
       {"`opfit fix --allow approximate`", "(`opfit targets show`),", "--dim batch=1 --dim 'a b=1'",
        R"(`opfit fix --outputs 'it'\''s a `name` too'`)", "-o FILE.html"}) {
    for (std::string before = "a"; before.size() < 120; before += " a") {
      const std::string text = wrapped(before + " " + advice + " and the user's next words");
      CAPTURE(text);
      CHECK(text.find(advice) != std::string::npos);
      CHECK(text.find('\n') <= 100);
    }
  }
}

TEST_CASE("the advised cut is one that fix takes") {
  const Scratch scratch;
  const std::string model = scratch.write(
      "m.onnxtxt", model_text(fmt::format(
                       R"((float[1,4,8,8] x) => (y) {{ {} "-a" = Conv(x, w)  "b, c" = Conv(x, w)
        s = Sigmoid("-a")  e = Exp("b, c")  d = Div(s, e)  y = Sqrt(d) }})",
                       ones("w", "float", "8,4,3,3"))));
  CHECK(output_of({"inspect", model, "-t", "kv260"}) ==
        doctest::Contains("`opfit fix --outputs=-a --outputs 'b, c'`"));
  CHECK(output_of({"fix", model, "-t", "kv260", "--dry-run", "--outputs=-a", "--outputs",
                   "b, c"}) == doctest::Contains("cut to 2 outputs"));
}

}  // namespace opfit
