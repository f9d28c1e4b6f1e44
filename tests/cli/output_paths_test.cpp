#include "cli/command.h"
#include "support/models.h"
#include "support/scratch.h"

namespace opfit {

using doctest::Contains;

TEST_CASE("no command overwrites a file that it reads") {
  const Scratch scratch;
  const std::string weights = scratch.write("w.bin", std::string(8, '\0'));
  const std::string model = scratch.write(
      "m.pb",
      model_text(R"((float[2] x) => (y) <float[2] w = ["location": "w.bin"]> { y = Add(x, w) })"));
  const std::string input = scratch.path("x=1.npy");
  output_of({"run", model, "-o", input});
  const std::string before = scratch.read("x=1.npy") + scratch.read("m.pb") + scratch.read("w.bin");

  for (const char* command : {"inspect", "check", "fix", "compare"}) {
    INFO(std::string(command));
    CHECK(refusal({command, model, "-t", "rpi5", "-o", weights}) == Contains("would overwrite"));
  }
  const Contains is_read("a file that this command reads");
  CHECK(refusal({"run", model, "-o", model}) == is_read);
  CHECK(refusal({"fix", model, "-t", "rpi5", "-o", model}) == Contains("would overwrite"));
  for (const std::string& flag : {input, "x=" + input}) {
    CHECK(refusal({"run", model, "--input", flag, "-o", input}) == is_read);
    refusal({"fix", model, "-t", "rpi5", "--input", flag, "-o", input});
    refusal({"compare", model, model, "--input", flag, "-o", input});
  }
  CHECK(scratch.read("x=1.npy") + scratch.read("m.pb") + scratch.read("w.bin") == before);
}

TEST_CASE("a spec that the target extends is a file that the job reads, whatever its name") {
  const Scratch scratch;
  constexpr std::string_view kFamily = R"({"schema": 1, "name": "family", "ops": ["Conv"]})";
  const std::string chip = scratch.write("chip.yaml", "schema: 1\nextends: family.yaml\n");
  scratch.write("family.yaml", kFamily);
  for (const auto& [command, name] : {std::pair{"inspect", "a.txt"},
                                      {"check", "b.txt"},
                                      {"compare", "c.txt"},
                                      {"fix", "d.onnx"}}) {
    std::filesystem::create_hard_link(scratch.path("family.yaml"), scratch.path(name));
    CHECK(refusal({command, sample("yolor_inplace"), "-t", chip, "-o", scratch.path(name)}) ==
          Contains("a file that this command reads"));
  }
  CHECK(scratch.read("family.yaml") == kFamily);
}

TEST_CASE("an output replaces no file of another kind, though the job does not read it") {
  using namespace std::string_view_literals;
  const Scratch scratch;
  const std::string model = sample("yolor_inplace");
  const auto inspect_to = [&](const std::string& file) {
    return opfit_with({"inspect", model, "-t", "rpi5", "-o", file}).code;
  };
  output_of({"partition", model, "-t", "rpi5", "-o", scratch.path("")});
  output_of(
      {"check", model, "-t", "rpi5", "--baseline", scratch.path("b.json"), "--update-baseline"});
  for (const std::string& kept :
       {scratch.write("model.pt", "text"), scratch.write("model.TFLITE", "text"),
        scratch.write("checkpoint", "PK\3\4\0"sv), scratch.write("model.txt", model_text("")),
        scratch.write("lfs", "version https://git-lfs"), scratch.path("plan.json"),
        scratch.path("b.json"), scratch.write("sorted.json", R"({"baseline": [], "schema": 1})"),
        scratch.write("wide.json", "\xff\xfe{\0\"\0t\0a\0r\0g\0e\0t\0\"\0:\0"sv),
        scratch.write("arch.json", R"({ "fingerprint": "0x101000016010407" })"),
        scratch.write("chip.spec", "# Ours\nschema: 1\n"),
        scratch.write("export.py", "import os")}) {
    INFO(kept);
    const std::string before = scratch.read(kept);
    CHECK(inspect_to(kept) == 2);
    refusal({"fix", model, "-t", "rpi5", "-o", kept});
    CHECK(scratch.read(kept) == before);
  }
  for (const char* report : {"r.log", "r.json", "r.html", "r.md", "r.dot"}) {
    CHECK(inspect_to(scratch.write(report, "an earlier note")) == 0);
    CHECK(inspect_to(scratch.path(report)) == 0);
  }
}

TEST_CASE("a report that quotes a broken model is still a report") {
  const Scratch scratch;
  const std::string broken = scratch.write("m.onnxtxt", "<ir_version: 8 opset_import: []>\ng");
  for (const char* name : {"r.txt", "r.json", "r.xml", "r.sarif"}) {
    const std::string report = scratch.path(name);
    CHECK(opfit_with({"check", broken, "-t", "rpi5", "-o", report}).code == 2);
    REQUIRE(scratch.read(name) == Contains("ir_version:"));
    output_of({"check", sample("yolor_inplace"), "-t", "rpi5", "-o", report});
  }
}

TEST_CASE("a link is judged by the file that it leads to") {
  const Scratch scratch;
  const std::string model = sample("arcface_int8");
  const auto link = [&](const char* file, const char* name) {
    std::filesystem::create_symlink(file, scratch.path(name));
    return scratch.path(name);
  };
  scratch.write("model.pt", "text");
  const Contains is_kept("would overwrite");
  CHECK(refusal({"inspect", model, "-t", "rpi5", "-o", link("model.pt", "a.txt")}) == is_kept);
  CHECK(refusal({"fix", model, "-t", "rpi5", "-o", link("model.pt", "a.onnx")}) == is_kept);
  CHECK(refusal({"run", model, "-o", link("model.pt", "a.npy")}) == is_kept);
  CHECK(scratch.read("model.pt") == "text");

  const std::string to_model = link("blob1", "b.onnx");
  const std::string to_tensor = link("blob2", "b.npy");
  for (int turn = 0; turn < 2; ++turn) {
    output_of({"fix", model, "-t", "rpi5", "-o", to_model});
    output_of({"run", model, "-o", to_tensor});
  }
}

TEST_CASE("a model and a tensor may both end in .pb, and each replaces only its own kind") {
  const Scratch scratch;
  const std::string model =
      scratch.write("m.onnxtxt", model_text("(float[2] x) => (y) { y = Abs(x) }"));
  for (int turn = 0; turn < 2; ++turn) {
    output_of({"fix", model, "-t", "rpi5", "-o", scratch.path("model.pb")});
    output_of({"run", model, "-o", scratch.path("tensor.pb")});
  }
  CHECK(refusal({"run", model, "-o", scratch.path("model.pb")}) == Contains("holds no tensor"));
  CHECK(refusal({"fix", model, "-t", "rpi5", "-o", scratch.path("tensor.pb")}) ==
        Contains("no binary ONNX model"));
}

TEST_CASE("a check's reports and its baseline are written together or not at all") {
  const Scratch scratch;
  const auto check_to = [&](const std::string& report) {
    return refusal({"check", sample("yolor_inplace"), "-t", "rpi5", "--baseline",
                    scratch.path("b.json"), "--update-baseline", "-o", scratch.path("r.md"), "-o",
                    report});
  };
  CHECK(check_to(scratch.path("r.pdf")) == Contains("no report of this kind"));
  CHECK(check_to(scratch.path("./b.json")) == Contains("two files would go to one place"));
  CHECK(check_to("/dev/full") == Contains("No space"));
  CHECK(scratch.list().empty());
}

TEST_CASE("a name that promises another kind of output is refused") {
  const Scratch scratch;
  const std::string model = sample("yolor_inplace");
  for (const char* name : {"other.onnx", "r.PDF"}) {
    CHECK(refusal({"inspect", model, "-t", "rpi5", "-o", scratch.path(name)}) ==
          Contains("no report of this kind"));
  }
  CHECK(refusal({"fix", model, "-t", "rpi5", "-o", scratch.path("m.onnxtxt")}) ==
        Contains("binary"));
  for (const std::string& output : {std::string("-"), scratch.path("r.json")}) {
    CHECK(refusal({"run", model, "-o", output}) == Contains("takes a folder"));
    CHECK(refusal({"partition", model, "-t", "rpi5", "-o", output}) == Contains("takes a folder"));
  }
  CHECK(scratch.list().empty());
}

}  // namespace opfit
