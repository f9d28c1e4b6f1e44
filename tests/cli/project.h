// A folder in which `opfit check` is called, and models to put in it.
#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "cli/command.h"
#include "support/models.h"

namespace opfit {

// A convolution, then a node for each of `steps`: "Conv" or "Relu", or "Erf /head/act" to name it.
inline std::string chain(const std::vector<std::string>& steps,
                         std::string_view input = "[1,8,16,16] x") {
  std::string nodes = ones("w", "float", "8,8,1,1") +
                      fmt::format("t0 = Conv({}, w)\n", input.substr(input.find(' ') + 1));
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const std::string op = steps[at].substr(0, steps[at].find(' '));
    const std::string module = op == steps[at] ? "" : steps[at].substr(op.size() + 1) + "/";
    nodes += fmt::format("[\"{}{}_{}\"] t{} = {}(t{}{})\n", module, op, at, at + 1, op, at,
                         op == "Conv" ? ", w" : "");
  }
  return model_text(fmt::format("(float{}) => (t{}) {{ {} }}", input, steps.size(), nodes));
}

// A repository to work in.
class Project : public Scratch {
 public:
  Project() {
    write(".git", "");
    std::filesystem::current_path(path(""));
  }
  Project(const Project&) = delete;
  Project& operator=(const Project&) = delete;
  ~Project() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
  }

  // Most tests are about the policy alone, and their models are too small to be worth a chip.
  void policy(std::string_view body) const {
    const bool has_rules = body.starts_with("rules:");
    write("opfit.yaml",
          fmt::format(
              "schema: 1\ntargets: kv260\n{}\n{}", body,
              has_rules ? "" : "rules: {perf.fallback-faster: {level: waived, reason: tiny}}"));
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

// All that it prints, with lines joined.
inline std::string check(int code, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), "check");
  const Outcome outcome = opfit_with(std::move(arguments));
  std::istringstream words(outcome.out + outcome.err);
  std::string text;
  for (std::string word; words >> word;) text += word + " ";
  INFO(text);
  CHECK(outcome.code == code);
  return text;
}

// So that a corrected built-in target changes no verdict.
inline constexpr const char* kGateChip = R"(
schema: 1
name: chip
device: NPU
quantizes_to: int8
ops: [Conv, Relu, Add, Mul, Slice, QuantizeLinear, DequantizeLinear]
unlisted: {source: s}
rules:
  conv.kernel: {ops: Conv, check: kernel <= 3, says: The kernel is too large, source: s}
  conv.dilation: {ops: Conv, check: dilation == 1, says: It cannot be dilated, source: s}
  conv.stride: {ops: Conv, check: stride <= 2, says: The stride is too long, source: s}
)";

struct ChainForm {
  std::string batch = "1";
  int channels = 8;
  std::string prefix = "n";  // of its nodes' names
  double scale = 0;          // of its activations, if it is quantized
};

// An operator of one input for each of `steps`. "Conv 5 2 1" has that kernel, dilation and stride.
inline std::string chain_of(const std::vector<std::string>& steps, const ChainForm& form = {}) {
  std::string nodes = fmt::format(
      "s = Constant<value = float {{{:e}}}>() z = Constant<value = int8 {{0}}>()\n", form.scale);
  const auto rounded = [&](const std::string& value) {
    if (form.scale == 0) return value;
    nodes += fmt::format("{0}q = QuantizeLinear({0}, s, z) {0}d = DequantizeLinear({0}q, s, z)\n",
                         value);
    return value + "d";
  };
  std::string last = rounded("x");
  for (std::size_t at = 0; at < steps.size(); ++at) {
    const std::string name = form.prefix + std::to_string(at);
    std::istringstream words(steps[at] == "Conv" ? "Conv 1 1 1" : steps[at]);
    std::string op;
    int kernel = 0;
    int dilation = 0;
    int stride = 0;
    if (words >> op >> kernel >> dilation >> stride) {
      const std::string dims = fmt::format("{0},{0},{1},{1}", form.channels, kernel);
      nodes += form.scale == 0 ? ones(name + "w", "float", dims)
                               : ones(name + "i", "int8", dims) +
                                     fmt::format("{0}w = DequantizeLinear({0}i, s, z)\n", name);
      op +=
          fmt::format("<dilations = [{0}, {0}], strides = [{1}, {1}], pads = [{2}, {2}, {2}, {2}]>",
                      dilation, stride, dilation * (kernel / 2));
      last += fmt::format(", {}w", name);
    }
    nodes += fmt::format("[\"{0}\"] {0} = {1}({2})\n", name, op, last);
    last = rounded(name);
  }
  return model_text(fmt::format("(float[{},{},16,16] x) => ({}) {{ {} }}", form.batch,
                                form.channels, last, nodes));
}

// Its policy has every model of the folder on that chip.
class ChipProject : public Project {
 public:
  ChipProject() {
    write("chip.yaml", kGateChip);
    demand("");
  }

  void demand(std::string_view lines) const {
    write("opfit.yaml",
          fmt::format("schema: 1\ntargets: chip.yaml\nmodels: '**/*.onnxtxt'\n{}", lines));
  }

  void accept(const std::vector<std::string>& steps, const ChainForm& form = {}) const {
    write("a.onnxtxt", chain_of(steps, form));
    check(0, {"--update-baseline"});
  }

  nlohmann::json records() const {
    return nlohmann::json::parse(read("opfit-baseline.json")).at("baseline");
  }
};

}  // namespace opfit
