#include "core/model/limits.h"

#include "model/wire_bytes.h"
#include "support/capped.h"
#include "support/models.h"
#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;

std::string outcome_of(std::string_view bytes) {
  const Scratch scratch;
  return error_of([&] { load_model(scratch.write("m.onnx", bytes)); });
}

std::string repeated(std::string_view part, std::size_t times) {
  std::string whole;
  while (times-- > 0) whole += part;
  return whole;
}

// `graph` gains the output 'y'.
std::string model_around(const std::string& graph) {
  return "\x08\x08" + part(7, graph + part(12, part(1, "y"))) + part(8, "\x10\x11");
}

std::string nested_binary_bodies(int depth) {
  std::string graph;
  while (depth-- > 0) graph = part(1, part(2, "y") + part(5, part(6, graph)));
  return model_around(graph);
}

std::string nested_ifs(int depth) {
  return model_text(
      "(float x, bool c) => (y) { " +
      repeated("y = If<else_branch = e () => (x) {}, then_branch = t () => (y) { ", depth) +
      "y = Abs(x)" + repeated(" }>(c)", depth) + " }");
}

std::string function(std::string_view definition) {
  return fmt::format(R"( <domain: "my", opset_import: ["" : 17, "my" : 1]> {})", definition);
}

// F0 is `innermost`; each later one is `step`, in which {0} is the one before.
std::string tower(int height, std::string_view innermost, std::string_view step,
                  std::string_view arguments = "") {
  std::string text = fmt::format("(float x) => (y) {{ y = my.F{}{}(x) }}", height, arguments);
  text += function(fmt::format("F0 <b> (p) => (q) {{ {} }}", innermost));
  for (int level = 1; level <= height; ++level) {
    const std::string body = fmt::format(fmt::runtime(step), fmt::format("my.F{}", level - 1));
    text += function(fmt::format("F{} <b> (p) => (q) {{ {} }}", level, body));
  }
  return model_text(text);
}

constexpr std::string_view kTwice = "r = {0}(p)  q = {0}(r)";

}  // namespace

TEST_CASE_FIXTURE(Cap, "too many nodes are refused before they are parsed") {
  CHECK(outcome_of(
            model_around(repeated(part(1, ""), kIsSanitized ? kMostNodes + 1 : 20 * kMostNodes))) ==
        Contains("over 1000000 nodes"));
}

TEST_CASE("unknown fields of each wire type are passed over, and damaged ones are refused") {
  const std::string model = model_around(part(1, part(2, "y")));
  // Field 15 is none of a model's. The group's field 7 is not the model's graph.
  const auto tag = [](int type, int number = 15) {
    return std::string(1, static_cast<char>((number * 8) + type));
  };
  const std::string group = tag(3) + part(7, std::string(2000, '\xff')) + tag(4);
  for (const std::string& unknown :
       {tag(0) + "\x96\x01", tag(1) + "12345678", part(15, "ab"), group, tag(5) + "1234"}) {
    CHECK(outcome_of(model + unknown) == "no error");
    CHECK(outcome_of(model + unknown.substr(0, unknown.size() - 1)) == Contains("damaged"));
  }
  for (const std::string& damaged :
       {tag(4), tag(3) + tag(4, 14), tag(6), tag(7), part(0, "a"), tag(2) + "\xff\xff\xff\xff\x0f"})
    CHECK(outcome_of(model + damaged) == Contains("damaged"));
}

TEST_CASE_FIXTURE(Cap, "bodies nest 16 deep, and no deeper") {
  CHECK(outcome_of(nested_ifs(16)) == "no error");
  CHECK(outcome_of(nested_ifs(17)) == Contains("bodies nest over 16 deep"));
  CHECK(outcome_of(nested_binary_bodies(16)) == "no error");
  for (const int depth : {17, 40, 5000}) {
    CHECK(outcome_of(nested_binary_bodies(depth)) == Contains("bodies nest over 16 deep"));
  }
}

TEST_CASE_FIXTURE(Cap, "text is refused before its brackets overflow the parser's stack") {
  CHECK(outcome_of(nested_ifs(20'000)) == Contains("brackets nest over 48 deep"));
  CHECK(outcome_of(model_text("(" + repeated("seq(", 200'000))) == Contains("brackets nest"));
  const std::string open = repeated("({", 100);
  CHECK(outcome_of(model_text(fmt::format("(float x) => (y) {{ # {0}\n [\"\\\"{0}\"] y = Abs(x) }}",
                                          open))) == "no error");
}

TEST_CASE_FIXTURE(Cap, "functions that multiply their nodes, weights or bodies are refused") {
  CHECK(parse_model(tower(8, "q = Abs(p)", kTwice)).nodes().size() == 256);
  CHECK(outcome_of(tower(50, "q = Abs(p)", kTwice)) == Contains("expand to over 1000000 nodes"));

  const std::string weight =
      fmt::format("q = Constant<value = double[8192] {{{}1}}>()", repeated("1,", 8191));
  CHECK(outcome_of(tower(17, weight, kTwice)) == Contains("expand to over 1 GiB"));

  constexpr std::string_view kDoubleTheBody =
      "q = {0}<b = t () => (r) {{ r = If<then_branch: graph = @b, else_branch: graph = @b>(p) "
      "}}>(p)";
  CHECK(outcome_of(tower(25, "q = If<then_branch: graph = @b, else_branch: graph = @b>(p)",
                         kDoubleTheBody, "<b = t () => (s) { s = Abs(x) }>")) ==
        Contains("functions expand to over"));
}

TEST_CASE_FIXTURE(Cap, "calls nest 64 deep, and no deeper") {
  CHECK(outcome_of(tower(63, "q = Abs(p)", "q = {0}(p)")) == "no error");
  CHECK(outcome_of(tower(64, "q = Abs(p)", "q = {0}(p)")) == Contains("nest over 64 deep"));
}

TEST_CASE("a weight's shape may not overflow, even beside an empty axis") {
  const auto with_weight = [](const std::string& dims) {
    return outcome_of(model_text("(float x) => (w) <float[" + dims + "] w = {}> {}"));
  };
  CHECK(with_weight("0, 4294967296, 4294967296") == Contains("too many elements"));
  CHECK(with_weight(repeated("1,", 63) + "0") == "no error");
  CHECK(with_weight(repeated("1,", 64) + "0") == Contains("65 axes, and the limit is 64"));
}

}  // namespace opfit
