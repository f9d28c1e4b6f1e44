// Every later release must pass these on the frozen files, as they are.
#include "cli/stored_files.h"

#include <fmt/format.h>

#include "cli/command.h"
#include "core/base/npy.h"
#include "gate/baseline.h"
#include "gate/policy.h"
#include "partition/pieces/runner.h"
#include "targets/catalog.h"
#include "transform/compare/agreement.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using Names = std::vector<std::string>;

std::string frozen(const std::string& name) { return source_file("tests/stored/1/" + name); }

}  // namespace

TEST_CASE("a spec that changes any part of a released target still opens") {
  for (const auto& file : fs::directory_iterator(source_file("tests/stored/4f49b17/variants"))) {
    INFO(file.path().filename().string());
    CHECK_NOTHROW(load_target(file.path().string()));
  }
}

TEST_CASE("a spec of schema 1 is read whole, and its tests pass") {
  const Target chip = load_target(frozen("chip.yaml"));
  CHECK(chip.name + ", " + chip.description == "chip, A chip for every key");
  CHECK(chip.device + ", " + chip.fallback + ", " + chip.fallback_target == "NPU, MCU, host");
  CHECK(chip.takes + ", " + chip.next_step == "ONNX, Compile the pieces.");
  CHECK(chip.fingerprint == 0x0900000000000003U);
  CHECK_FALSE(chip.refusal_is_error);
  CHECK(chip.integer_type == DType::kInt8);
  CHECK(chip.scales == Scales::kPowerOfTwo);
  CHECK(chip.casts_to == DType::kFloat16);

  CHECK(chip.support("Mul").runs == Runs::kAlone);
  CHECK(chip.support("Relu").runs == Runs::kFused);
  CHECK(chip.support("HardSwish").missing_parts == Names{"HardSigmoid"});
  const auto words = [](const Rule& rule) {
    return fmt::format("{}|{}|{}|{}|{}|{}", rule.id, name_of(rule.effect), rule.says, rule.hint,
                       rule.citation.source, name_of(rule.citation.basis));
  };
  CHECK(words(chip.support("Neg").refusal) ==
        "op.negative|refuse|The NPU cannot negate|Multiply by -1.|a trial|observed");
  CHECK(words(chip.support("Erf").refusal) ==
        "op.other|refuse|The NPU lacks it|Leave it to the CPU.|the manual|assumed");
  CHECK(chip.fusions.size() == 2);
  CHECK(chip.fusions.at(0).citation.basis == Basis::kObserved);
  REQUIRE(chip.rules.size() == 3);
  CHECK(words(chip.rules[0]) ==
        "conv.kernel|refuse|The kernel is too large|Stack smaller kernels.|the manual|documented");
  CHECK(chip.rules[0].when->text == "group == 1");
  CHECK(chip.rules[1].except == Names{"Add"});
  CHECK(chip.rules[1].holds_anywhere);
  CHECK(words(chip.rules[2]) == "mul.square|error|A square overflows||the manual|documented");
  CHECK(chip.rules[2].pattern.has_value());
  CHECK(words(chip.partition_rules.at(0)) ==
        "segment.size|warn|The segment is short|Join it to another.|the manual|assumed");
  CHECK(chip.timing->checked == "against nothing");
  // Run 1, launch 2, Conv 64 / 64 / 0.5 + 3, Neg 256 / 64, and (128 + 32) / 8 to cross.
  CHECK(inspected(frozen("net.onnxtxt"), frozen("chip.yaml"),
                  {"--shape", "1x2x4x4"})["summary"]["estimated_ms"] == 32);
  CHECK(output_of({"targets", "validate", frozen("chip.yaml")}) == Contains("2 tests passed"));
}

TEST_CASE("a policy of schema 1 is read whole") {
  const Policy policy = read_policy(frozen("policy.yaml"));
  const Settings& settings = policy.settings;
  CHECK(policy.baseline == frozen("baseline.json"));
  CHECK(settings.targets.at(0).text == frozen("chip.yaml"));
  CHECK(settings.placement == Strategy::kVendor);
  CHECK(settings.dims.at(0).sizes.dims.at("side") == 4);
  CHECK(settings.limits == Figures{{Metric::kSubgraphs, 1},
                                   {Metric::kMacCoverage, 0.95},
                                   {Metric::kBoundaryBytes, 1024},
                                   {Metric::kEstimatedMs, 5}});
  CHECK(settings.target_ops == Names{"Conv"});
  CHECK(settings.target_nodes == Names{"/body/*"});
  REQUIRE(settings.overrides.size() == 3);
  CHECK(settings.overrides[0].level == Level::kError);
  CHECK(settings.overrides[1].level == Level::kWarning);
  CHECK(settings.overrides[2].level == Level::kWaived);
  CHECK(settings.overrides[2].reason == "The body is all there is");
  CHECK(settings.overrides[2].nodes == Names{"/body/*"});
  CHECK(policy.models.at(0).patterns.at(0).text == "*.onnxtxt");
  const Settings& entry = policy.models.at(1).settings;
  CHECK(entry.shapes.at(0).sizes.shapes.at("x") == Shape{1, 2, 4, 4});
  CHECK(entry.shapes.at(1).sizes.shapes.at("") == Shape{2, 2, 4, 4});
  CHECK(entry.limits == Figures{{Metric::kSubgraphs, std::nullopt}, {Metric::kEstimatedMs, 20}});
}

TEST_CASE("a baseline of schema 1 is read whole, and still excuses what it holds") {
  const Baseline baseline = read_baseline(frozen("baseline.json"));
  CHECK(baseline.size() == 2);
  const Record& record = baseline.at({"net.onnxtxt", "chip", "2x2x4x4"});
  CHECK(record.figures == Figures{{Metric::kSubgraphs, 1},
                                  {Metric::kMacCoverage, 1},
                                  {Metric::kBoundaryBytes, 64},
                                  {Metric::kEstimatedMs, 54}});
  CHECK(record.marks.at(0) == Mark{"op.negative", "Neg", "/head", "[2, 2, 4, 4]", "Relu > output"});
  CHECK(record.marks.at(1).is_finding);

  const StoredFiles files;
  CHECK(opfit_with(files.command_that_reads("baseline.json")).code == 0);
  files.replace("baseline.json", R"("op":"Neg")", R"("op":"Abs")");
  CHECK(opfit_with(files.command_that_reads("baseline.json")).code == 1);
}

TEST_CASE("a plan of schema 1 is read whole, and runs") {
  const PlanFile plan = read_plan_file(frozen("plan/plan.json"));
  CHECK(plan.model + ", " + plan.target == "net.onnxtxt, chip");
  CHECK(plan.fixed.shapes.at("x") == Shape{1, 2, 4, 4});
  CHECK(plan.fixed.dims.at("n") == 1);
  CHECK(plan.subgraphs.at(0).on_target);
  CHECK(plan.subgraphs.at(0).data_file == "00_target.onnx.data");
  CHECK(plan.subgraphs.at(1).data_file.empty());
  CHECK(plan.subgraphs.at(1).inputs == Names{"q"});
  const PlanFile::Port& crossing = plan.tensors.at(1);
  CHECK(to_string(crossing.type) == to_string(Type::of(DType::kInt8, {1, 2, 4, 4})));
  CHECK(crossing.scale == std::vector{0.5});
  CHECK(crossing.zero_point == std::vector<std::int64_t>{1});

  Tensor ones(DType::kFloat32, {1, 2, 4, 4});
  std::ranges::fill(ones.mutable_values<float>(), 1);
  const std::vector<double> y = Runner(frozen("plan")).run({ones}).at(0).to_doubles();
  CHECK(y.front() == -3);
  CHECK(y.back() == -7);
}

TEST_CASE("a plan that a release wrote gives the result that it gave then, and can be replaced") {
  const Scratch scratch;
  const std::string plan = scratch.path("plan");
  std::filesystem::copy(source_file("tests/stored/4f49b17/plan"), plan);
  output_of({"run", plan, "-o", scratch.path("now"), "--output-format", "npy"});
  REQUIRE(scratch.list("now").size() == 3);
  for (const std::string& name : scratch.list("now")) {
    const std::string then =
        read_file(source_file("tests/stored/4f49b17/plan_results/" + name), 10000);
    CHECK(agreement(parse_npy(then), parse_npy(scratch.read("now/" + name))).is_exact());
  }
  output_of({"partition", sample("yolor_inplace"), "-t", "cortex-a53", "-o", plan});
  CHECK(scratch.list("plan") == std::set<std::string>{"00_target.onnx", "plan.json"});
}

TEST_CASE("the files of a plan of schema 1 are known as opfit's own") {
  const StoredFiles files;
  output_of({"partition", sample("yolor_inplace"), "-t", "cortex-a53", "-o", files.path("plan")});
  CHECK(files.list("plan") == std::set<std::string>{"00_target.onnx", "plan.json"});
}

TEST_CASE("a newer schema is refused as such, whatever else the file holds") {
  for (const char* name :
       {"family.yaml", "chip.tests.yaml", "policy.yaml", "baseline.json", "plan/plan.json"}) {
    const StoredFiles files;
    files.write(name, R"({"novelty": true, "schema": 2})");
    CHECK(refusal(files.command_that_reads(name)) ==
          Contains("has schema 2, and this opfit reads schema 1\n  Use a newer opfit."));
    files.write(name, R"({"schema": 0})");
    CHECK(refusal(files.command_that_reads(name)) == Contains("which is not a version"));
  }
}

TEST_CASE("no file that a plan names can be outside its folder") {
  for (const char* key : {R"("file":"00_target.onnx")", R"("data":"00_target.onnx.data")"}) {
    const auto with = [&](const std::string& name) {
      const StoredFiles files;
      fs::create_symlink("../net.onnxtxt", files.path("plan/out"));
      fs::create_directory_symlink("..", files.path("plan/up"));
      fs::create_symlink("00_target.onnx", files.path("plan/in"));
      files.replace("plan/plan.json", key, fmt::format(R"({:.7}"{}")", key, name));
      return error_of([&] { read_plan_file(files.path("plan/plan.json")); });
    };
    for (const char* name : {"../net.onnxtxt", "a/../../net.onnxtxt", "/net.onnxtxt", "out",
                             "up/net.onnxtxt", "up/../net.onnxtxt"}) {
      CHECK(with(name) == Contains("leads outside the plan's folder"));
    }
    CHECK(with(R"(..\u0000x)") == Contains("is not a file's name"));
    CHECK(with("in") == "no error");
  }
}

TEST_CASE("a plan may be reached through a link, or be a folder of links") {
  const StoredFiles files;
  fs::create_directory_symlink("plan", files.path("link"));
  fs::create_directory(files.path("links"));
  for (const std::string& name : files.list("plan"))
    fs::create_symlink("../plan/" + name, files.path("links/" + name));
  for (const char* plan : {"link/plan.json", "links/plan.json"})
    CHECK(read_plan_file(files.path(plan)).subgraphs.size() == 2);
}

}  // namespace opfit
