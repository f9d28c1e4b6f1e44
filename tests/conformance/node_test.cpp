// ONNX's own operator tests, from the installed onnx package.
#include <fnmatch.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "core/analysis/analysis.h"
#include "core/model/tensor_file.h"
#include "executor/models.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

// Shell patterns, one a line.
std::vector<std::string> patterns_in(const std::string& name) {
  std::ifstream file(fs::path(OPFIT_SOURCE_DIR) / "tests/conformance" / name);
  REQUIRE(file.is_open());
  std::vector<std::string> patterns;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && !line.starts_with('#')) patterns.push_back(line);
  }
  return patterns;
}

std::vector<Tensor> values_in(const fs::path& folder, std::string_view prefix, const Graph& graph,
                              std::span<const ValueId> ids) {
  std::vector<Tensor> values;
  for (const ValueId id : ids) {
    const fs::path file = folder / fmt::format("{}_{}.pb", prefix, values.size());
    values.push_back(read_value(file, graph.value(id).declared));
  }
  return values;
}

bool floats_agree(const Tensor& actual, const Tensor& expected) {
  const std::vector<double> wanted = expected.to_doubles();
  const double share = bit_width(expected.type()) == 16 ? 1e-2 : 1e-3;
  // Large terms that cancel leave noise in the small results.
  double noise = share / 100;
  for (const double value : wanted) {
    if (std::isfinite(value)) noise = std::max(noise, std::fabs(value) * 1e-6);
  }
  return std::ranges::equal(actual.to_doubles(), wanted, [&](double got, double want) {
    if (!std::isfinite(want)) return got == want || (std::isnan(got) && std::isnan(want));
    return std::fabs(got - want) <= noise + (share * std::fabs(want));
  });
}

bool agrees(const Tensor& actual, const Tensor& expected) {
  if (expected.is_nothing()) return actual.is_nothing();
  if (expected.is_sequence()) {
    return actual.is_sequence() && std::ranges::equal(actual.items(), expected.items(), agrees);
  }
  if (actual.type() != expected.type() || actual.shape() != expected.shape()) return false;
  return is_float(expected.type()) ? floats_agree(actual, expected)
                                   : std::ranges::equal(actual.bytes(), expected.bytes());
}

// "passes", "differs", or the refusal.
std::string outcome_of(const fs::path& folder) {
  const fs::path data = folder / "test_data_set_0";
  bool passes = false;
  const std::string failure = failure_of([&] {
    const Graph graph = load_model(folder / "model.onnx");
    const std::vector<Tensor> outputs =
        outputs_of(graph, values_in(data, "input", graph, graph.inputs()));
    passes = std::ranges::equal(outputs, values_in(data, "output", graph, graph.outputs()), agrees);
  });
  if (failure != "no error") return "refused: " + failure;
  return passes ? "passes" : "differs";
}

// The suites beside "node" hold small models, most of them at opset 6.
std::vector<fs::path> case_folders() {
  std::vector<fs::path> folders;
  for (const char* suite : {"node", "simple", "pytorch-converted", "pytorch-operator"}) {
    const fs::directory_iterator entries(fs::path(OPFIT_ONNX_TESTS) / suite);
    folders.insert(folders.end(), begin(entries), end(entries));
  }
  return folders;
}

class Listed {
 public:
  explicit Listed(const std::string& file)
      : patterns_(patterns_in(file)), unused_(patterns_.begin(), patterns_.end()) {}

  bool has(const std::string& name) {
    const auto found = std::ranges::find_if(patterns_, [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), name.c_str(), FNM_EXTMATCH) == 0;
    });
    if (found != patterns_.end()) unused_.erase(*found);
    return found != patterns_.end();
  }

  std::string unused() const { return fmt::format("{}", fmt::join(unused_, " ")); }

 private:
  std::vector<std::string> patterns_;
  std::set<std::string> unused_;
};

TEST_CASE("each of ONNX's operator tests passes, unless it is listed") {
  Listed refused("refusals.txt");
  Listed differing("differences.txt");
  int passed = 0;
  for (const fs::path& folder : case_folders()) {
    const std::string name = folder.filename();
    const std::string outcome = outcome_of(folder);
    const std::string expected = refused.has(name)     ? "refused"
                                 : differing.has(name) ? "differs"
                                                       : "passes";
    CHECK_MESSAGE(outcome.starts_with(expected), name, " ", outcome, "; expected: ", expected);
    passed += outcome == "passes" ? 1 : 0;
  }
  MESSAGE(passed, " cases pass");
  CHECK(refused.unused() == "");
  CHECK(differing.unused() == "");
}

// Most of their shapes, axes and bounds are inputs, whose values inference is not told.
TEST_CASE("inference finds the type and the rank of each result in ONNX's operator tests") {
  Listed refused("refusals.txt");
  Listed open("open_ranks.txt");
  for (const fs::path& folder : case_folders()) {
    const std::string name = folder.filename();
    if (refused.has(name)) continue;
    const Graph graph = load_model(folder / "model.onnx");
    const Analysis analysis = analyse(graph);
    const bool has_ranks = std::ranges::all_of(graph.outputs(), [&](ValueId output) {
      const Type& found = analysis.type(output);
      const Type& stated = graph.value(output).declared;
      if (!found.container.empty()) return true;
      CHECK_MESSAGE(found.element == stated.element, name);
      if (found.dims && stated.dims) CHECK_MESSAGE(found.dims->size() == stated.dims->size(), name);
      return found.dims.has_value();
    });
    CHECK_MESSAGE((has_ranks || open.has(name)), name);
  }
  CHECK(open.unused() == "");
}

}  // namespace
}  // namespace opfit
