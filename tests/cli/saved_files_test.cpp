#include <fmt/format.h>

#include <cctype>

#include "cli/command.h"
#include "cli/stored_files.h"

namespace opfit {
namespace {

using doctest::Contains;

constexpr auto kFiles = std::to_array({"family.yaml", "chip.tests.yaml", "policy.yaml",
                                       "baseline.json", "plan/plan.json", "arch.json", "ops.txt"});

class SavedFiles : public StoredFiles {
 public:
  SavedFiles() {
    write("arch.json", "{\n  \"target\": \"DPUCZDX8G_ISA1_B1024\"\n}\n");
    write("ops.txt", "Conv\nRelu, Add\nmaxpool (à 2D)\n");
  }

  // That of `run` is its file, since it prints times.
  std::string result_of_reading(const std::string& name) const {
    const std::string out = output_of(command_that_reads(name));
    return name == "plan/plan.json" ? read("y.npy") : out;
  }
};

std::string with_each(std::string text, std::string_view before, std::string_view after) {
  for (std::size_t at = 0; (at = text.find(before, at)) != std::string::npos; at += after.size())
    text.replace(at, before.size(), after);
  return text;
}

std::string as_utf16(const std::string& text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\ufeff" + std::filesystem::path(text).u16string()) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

std::string with_keys_in_capitals(std::string json) {
  for (std::size_t end = 0; (end = json.find("\":", end + 1)) != std::string::npos;) {
    for (std::size_t at = json.rfind('"', end - 1); at < end; ++at)
      json[at] = static_cast<char>(std::toupper(json[at]));
  }
  return json;
}

std::map<std::string, std::string> ways_to_save(std::string_view name, const std::string& text) {
  const bool is_json = name.ends_with(".json");
  const std::string crlf = with_each(text, "\n", "\r\n");
  std::map<std::string, std::string> ways{
      {"CRLF", crlf},
      {"CR", with_each(text, "\n", "\r")},
      {"a byte-order mark", "\xef\xbb\xbf" + crlf},
      {"UTF-16LE", as_utf16(crlf, false)},
      {"UTF-16BE", as_utf16(text, true)},
      {"blank lines", "\n\n" + with_each(text, "\n", "\n\n")},
      {"trailing blanks", with_each(text, "\n", " \t\n")},
      {"no last line end", text.substr(0, text.size() - 1)},
      {"comments", with_each("\n" + text, "\n", is_json ? " // café\n" : " # café\n")},
      {"tabs after colons", with_each(text, ": ", ":\t")}};
  if (is_json) {
    ways["tabs"] = with_each(text, "\n ", "\n\t");
    ways["capitals"] = with_keys_in_capitals(text);
  }
  return ways;
}

std::string refusal_with(const std::string& name, std::string_view before, std::string_view after) {
  const SavedFiles files;
  files.replace(name, before, after);
  return refusal(files.command_that_reads(name));
}

}  // namespace

TEST_CASE("a file gives the same result however it was saved") {
  for (const std::string name : kFiles) {
    const SavedFiles files;
    const std::string clean = files.result_of_reading(name);
    for (const auto& way : ways_to_save(name, files.read(name))) {
      INFO(name, " with ", way.first);
      files.write(name, way.second);
      CHECK((files.result_of_reading(name) == clean));
    }
  }
}

TEST_CASE("a file that cannot be read as it was saved is refused with the cause") {
  for (const std::string name : kFiles) {
    INFO(name);
    const SavedFiles files;
    const std::string text = files.read(name);
    const auto refusal_of = [&](const std::string& bytes) {
      files.write(name, bytes);
      return refusal(files.command_that_reads(name));
    };
    CHECK(refusal_of(as_utf16(text, false).substr(2)) == Contains("save it as UTF-8"));
    CHECK(refusal_of("\n<<<<<<< HEAD\n" + text) == Contains(":2: the file holds a merge conflict"));
    CHECK(refusal_of("\r\n") == Contains(name == "ops.txt" ? "no operator" : "the file is empty"));
  }
  CHECK(refusal_with("policy.yaml", "targets:", "Targets:") == Contains("Did you mean 'targets'?"));
  CHECK(refusal_with("family.yaml", "Relu: fused", "RELU: fused") == Contains("mean 'Relu'?"));
  CHECK(refusal_with("policy.yaml", "  op.negative", "\top.negative") == Contains("with spaces"));
  CHECK(refusal_with("policy.yaml", "1x2x4x4", "1,2,4,4") == Contains("commas needs quotes"));
  CHECK(refusal_with("policy.yaml", "1x2x4x4", "1,2,4,8") == Contains("commas needs quotes"));
  CHECK(refusal_with("arch.json", "\"\n}", "\",\n}") == Contains("line 3"));
  CHECK(refusal_with("baseline.json", R"("op":"Neg")", R"("op":7)") ==
        Contains("baseline[0].known[0].op must be text"));
}

TEST_CASE("a choice is read in any letter case, in a spec and in a flag") {
  const Scratch scratch;
  const auto report = [&](const char* spec, const char* placement, const char* format) {
    return output_of({"inspect", sample("yolor_inplace"), "--placement", placement, "--format",
                      format, "-t",
                      scratch.write("c.yaml", std::string("schema: 1\nextends: kv260\n") + spec)});
  };
  CHECK((report("quantizes_to: INT8\nparams: {alu_leaky_relu: True}", "Fastest", "JSON") ==
         report("quantizes_to: int8\nparams: {alu_leaky_relu: true}", "fastest", "json")));
}

TEST_CASE("a key that is given twice is an error in every kind of file") {
  for (const char* name : {"family.yaml", "chip.tests.yaml", "policy.yaml"})
    CHECK(refusal_with(name, "schema", "schema: 1\nschema") == Contains("'schema' is given twice"));
  CHECK(refusal_with("policy.yaml", "n: 1", "n: 1, 'n': 2") == Contains("'n' is given twice"));
  for (const char* name : {"baseline.json", "plan/plan.json", "arch.json"}) {
    CHECK(refusal_with(name, R"("target":)", R"("target": "a", "target":)") == Contains("twice"));
    CHECK(refusal_with(name, R"("target":)", R"("Target": "a", "target":)") == Contains("twice"));
  }
}

TEST_CASE("every command, and a policy, takes a shape in each of its spellings") {
  const StoredFiles files;
  const std::string model = files.path("net.onnxtxt");
  const std::string chip = files.path("chip.yaml");
  const auto check_policy = [&](const std::string& policy) {
    const Outcome outcome = opfit_with({"check", "--policy", policy, "--format", "json"});
    const nlohmann::json results = nlohmann::json::parse(outcome.out)["gate"]["results"];
    REQUIRE(results.size() == 1);
    CHECK(results[0]["passed"] == true);
    CHECK(results[0]["sizes"] == "3x2x5x5");
  };
  for (const std::string shape : {"3x2x5x5", "3,2,5,5", "[3,2,5,5]"}) {
    INFO(shape);
    for (const std::string& flag : {shape, "x=" + shape}) {
      const auto run = [&](std::vector<std::string> words) {
        words.insert(words.begin() + 1, {"--shape", flag, model});
        return output_of(words);
      };
      CHECK(run({"inspect", "-t", chip, "--format", "json"}) == Contains("[3,2,5,5]"));
      CHECK(run({"run", "--format", "json"}) == Contains("[3,2,5,5]"));
      CHECK(run({"compare", model, "--format", "json"}) == Contains("[3,2,5,5]"));
      run({"partition", "-t", chip, "-o", files.path("cut")});
      CHECK(files.read("cut/plan.json") == Contains(R"({"x":[3,2,5,5]})"));
      run({"fix", "-t", chip, "-o", files.path("fixed.onnx")});
      CHECK(output_of({"run", files.path("fixed.onnx"), "--format", "json"}) ==
            Contains("[3,2,5,5]"));
      std::filesystem::remove(files.path("new.yaml"));
      run({"check", "-t", chip, "--init", "--policy", files.path("new.yaml")});
      check_policy(files.path("new.yaml"));
    }
    for (const char* start : {" ", "\n  x: ", "\n  - "}) {
      check_policy(files.write(
          "new.yaml", fmt::format("schema: 1\nmodels: net.onnxtxt\ntargets: chip.yaml\nshapes:{}{}",
                                  start, shape)));
    }
  }
}

}  // namespace opfit
