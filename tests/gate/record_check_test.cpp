#include "gate/record_check.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "gate/to_tflite.h"
#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

using Failures = std::vector<std::string>;

// A chip that refuses kernels of 4, warns of 3 and cannot load 5, asked about kernels of 2 to 5.
RecordCheck against_answers(std::string_view answers, std::string_view differs = "{}") {
  const Scratch scratch;
  scratch.write("chip.record.json", fmt::format(R"json({{
    "schema": 1, "tool": "Tool 1", "targets": ["chip"], "probes": [
    {{"name": "conv", "inputs": "float[1,1,9,9] x", "nodes": "c = Conv(x, w) y = Reshape(c, s)",
      "constants": "float[1,1,$each,$each] w, int64[2] s = {{1, -1}}", "answers": {{{}}}}}]}})json",
                                                answers));
  const std::string spec = fmt::format(R"(
schema: 1
name: chip
follows: Tool 1
evidence: {{record: chip.record.json, differs: {}}}
ops: [Conv, Reshape]
rules:
  four: {{check: max(kernel) != 4, ops: Conv, basis: observed}}
  three: {{check: max(kernel) != 3, ops: Conv, effect: warn}}
  five: {{check: max(kernel) != 5, ops: Conv, effect: error}})",
                                       differs);
  return check_record(scratch.write("chip.yaml", spec), as_tflite).value();
}

}  // namespace

TEST_CASE("a spec agrees with each kind of answer, and a crash is not counted") {
  const RecordCheck check = against_answers(
      R"("fits": ["2"], "doubt c": ["3"], "split c": ["4"], "fails: no": ["5"], "crash": ["6"])");
  CHECK(check.failures == Failures{});
  CHECK(check.probes == 4);
  CHECK(check.agreeing == 4);
}

TEST_CASE("a spec differs from every answer but its own") {
  const RecordCheck check = against_answers(
      R"("fits": ["4", "5"], "doubt": ["2"], "doubt y": ["3"], "split y": ["4"], "fails": ["3", "4"])");
  CHECK(check.probes == 7);
  CHECK(check.agreeing == 0);
  CHECK(check.failures.back() == "four is called observed, but no probe shows it");
}

TEST_CASE("a difference passes only if the spec admits it, and one that is gone fails") {
  constexpr std::string_view kAnswers = R"("split c": ["4", "2"])";
  CHECK(against_answers(kAnswers).failures ==
        Failures{"conv[2] on chip: the tool says 'split c', and the spec 'fits'"});
  const RecordCheck admitted = against_answers(kAnswers, "{chip: {'conv[2]': why}}");
  CHECK(admitted.failures == Failures{});
  CHECK(admitted.agreeing == 1);
  CHECK(against_answers(R"("split c": ["4"])", "{chip: {'conv[4]': why}}")
            .failures.at(0)
            .ends_with("conv[4] does not differ on chip"));
}

TEST_CASE("a tool that reads TFLite is held against the converted probe, and the ONNX one too") {
  const Scratch scratch;
  scratch.write("chip.record.json", R"json({
    "schema": 1, "tool": "Tool 1", "targets": ["chip"], "probes": [
    {"name": "f", "inputs": "float[4] x", "nodes": "y = $each(x)", "imports": "\"tflite\" : 1",
     "answers": {"split RELU": ["tflite.RELU", "Relu"], "split SIN": ["Sin"]}}]})json");
  const std::string spec = R"(
schema: 1
name: chip
follows: Tool 1
evidence: {record: chip.record.json}
reads: tflite
quantizes_to: int8
ops: [Relu])";
  const RecordCheck check = check_record(scratch.write("chip.yaml", spec), as_tflite).value();
  // Only as ONNX is a float model judged as if it were quantized.
  CHECK(check.failures ==
        Failures{
            "f[Relu] on chip: the tool says 'split RELU', and the spec 'fits' of the ONNX model"});
  CHECK(check.agreeing == 2);
}

TEST_CASE("every built-in spec agrees with its record as often as its reports say") {
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(source_file("target_specs"))) {
    if (entry.path().extension() != ".yaml") continue;
    const std::optional<RecordCheck> check = check_record(entry.path(), as_tflite);
    if (!check) continue;
    INFO(entry.path().string());
    for (const std::string& failure : check->failures) FAIL_CHECK(failure);
    const Evidence said = load_spec(entry.path().stem().string()).evidence;
    CHECK(said.probes > 0);
    CHECK(said.probes <= check->probes);
    CHECK(said.probes - said.agreeing <= check->probes - check->agreeing);
  }
}

}  // namespace opfit
