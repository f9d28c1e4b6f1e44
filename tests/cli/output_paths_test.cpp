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
    CHECK(refusal({command, model, "-t", "rpi5", "-o", weights}) ==
          Contains("overwrite the model's weights"));
  }
  CHECK(refusal({"run", model, "-o", model}) == Contains("overwrite the model"));
  for (const std::string& flag : {input, "x=" + input}) {
    CHECK(refusal({"run", model, "--input", flag, "-o", input}) == Contains("overwrite the input"));
    CHECK(refusal({"fix", model, "-t", "rpi5", "--input", flag, "-o", input}) ==
          Contains("overwrite the input"));
    CHECK(refusal({"compare", model, model, "--input", flag, "-o", input}) ==
          Contains("overwrite the input"));
  }
  CHECK(scratch.read("x=1.npy") + scratch.read("m.pb") + scratch.read("w.bin") == before);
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
