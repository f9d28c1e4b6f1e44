#include <fmt/format.h>

#include "process/child.h"
#include "support/capped.h"
#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;

constexpr const char* kHead = "schema: 1\nname: chip\n";

// A sanitizer reserves terabytes of addresses.
void cap_memory_and_time() {
  if (!kIsSanitized) set_limit(RLIMIT_AS, 512 << 20);
  set_limit(RLIMIT_CPU, 20);
}

std::string capped_refusal(const Words& words) {
  const Ending ending = run_program(words, cap_memory_and_time);
  CHECK(ending.code == 2);
  return ending.err;
}

// `pattern` for each number from 0, with {0} for that number and {1} for the next.
std::string repeated(std::string_view pattern, int times) {
  std::string text;
  for (int at = 0; at < times; ++at) text += fmt::format(fmt::runtime(pattern), at, at + 1);
  return text;
}

struct Reader {
  const char* file;
  Words command;  // that reads it, once its path is added
  std::uintmax_t most_bytes;
};

std::vector<Reader> yaml_readers() {
  return {{"chip.yaml", {"targets", "validate"}, 1 << 20},
          {"opfit.yaml", {"check", "--policy"}, 1 << 20}};
}

std::vector<Reader> json_readers() {
  const std::string model = source_file("samples/ssd_l2norm.onnxtxt");
  return {{"arch.json", {"targets", "show"}, 1 << 20},
          {"plan.json", {"run"}, 256 << 20},
          {"baseline.json", {"check", model, "-t", "rpi5", "--baseline"}, 256 << 20}};
}

// Zeros that take no room on the disk fill the file up to `size`.
std::string refusal_by(const Reader& reader, std::string_view text, std::uintmax_t size = 0) {
  const Scratch scratch;
  Words words = reader.command;
  words.push_back(scratch.write(reader.file, text));
  if (size > 0) std::filesystem::resize_file(words.back(), size);
  return capped_refusal(words);
}

void check_refused(const std::vector<Reader>& readers, std::string_view text, const char* cause) {
  for (const Reader& reader : readers) {
    INFO(std::string(reader.file));
    CHECK(refusal_by(reader, text) == Contains(cause));
  }
}

}  // namespace

TEST_CASE("a file past the size for its kind is refused unread") {
  std::vector<Reader> readers = yaml_readers();
  std::ranges::copy(json_readers(), std::back_inserter(readers));
  readers.push_back({"ops.txt", {"targets", "import"}, 1 << 20});
  for (const Reader& reader : readers) {
    const std::string limit = fmt::format("the limit for its kind is {}", reader.most_bytes);
    CHECK(refusal_by(reader, "", reader.most_bytes + 1) == Contains(limit.c_str()));
    CHECK(refusal_by(reader, "", std::uintmax_t{2} << 30) == Contains(limit.c_str()));
  }
  CHECK(capped_refusal({"check", "--policy", "/dev/zero"}) == Contains("not a regular file"));
}

TEST_CASE("aliases cannot multiply a file, or contain themselves") {
  check_refused(
      yaml_readers(),
      "a0: &a0 [1]\n" + repeated("a{1}: &a{1} [*a{0},*a{0},*a{0},*a{0},*a{0},*a{0}]\n", 14),
      "over 100000 parts");
  check_refused(yaml_readers(),
                "a: &a " + std::string(500'000, 'x') + "\nb:\n" + repeated("- {{*a : 1}}\n", 9'000),
                "8000000 bytes of text");
  check_refused(yaml_readers(), "a0: &a0 [1]\n" + repeated("a{1}: &a{1} [*a{0}]\n", 100),
                "nests over 16 deep");
  check_refused(yaml_readers(), "a: &a {b: *a}", ":1: this alias is inside what it stands for");
}

TEST_CASE("nesting and length are limited") {
  check_refused(yaml_readers(), std::string(1'000'000, '['), "nests over 16 deep");
  check_refused(yaml_readers(), repeated("- ", 100'000), "nests over 16 deep");
  check_refused(yaml_readers(), repeated("k{0}: 1\n", 2'001), "over 2000 keys");
  check_refused(json_readers(), std::string(1'000'000, '['), "nests over 16 deep");
  check_refused(json_readers(), repeated(R"({{"a":)", 100'000), "nests over 16 deep");
  check_refused({json_readers().front()}, "[" + repeated("0,", 70'000), "over 65536 values");
  check_refused({yaml_readers().back()}, "schema: 1\nshapes:\n" + repeated("- 1x{1}\n", 257),
                "over 256 sets");
}

TEST_CASE("a stray comma does not keep the YAML parser going for ever") {
  for (const char* text : {",", "{schema: 1},\n"})
    check_refused(yaml_readers(), text, ":1: this is not valid YAML");
}

TEST_CASE("a key that names many operators cannot multiply a spec") {
  check_refused({yaml_readers().front()},
                fmt::format("{}ops:\n  ? {}Add\n  : says: {}", kHead, repeated("my.Op{0},", 1'900),
                            std::string(900'000, 'x')),
                "8000000 bytes of text");
}

TEST_CASE("a rule cannot walk the graph without bound") {
  check_refused({yaml_readers().front()},
                fmt::format("{}ops: [Add]\nrules:\n  r:\n    check: len(input{}) > 0", kHead,
                            repeated(".consumers.inputs", 40)),
                "goes over 8 steps");
}

TEST_CASE("a spec has 16 ancestors at most, however they branch or loop") {
  const Scratch scratch;
  const auto validate = [&](const char* name) {
    return Words{"targets", "validate", scratch.path(name)};
  };
  for (int at = 0; at < 17; ++at) {
    scratch.write(fmt::format("{}.yaml", at), fmt::format("{}extends: {}.yaml", kHead, at + 1));
    scratch.write(fmt::format("fork{}.yaml", at),
                  fmt::format("{0}extends: [fork{1}.yaml, fork{1}.yaml]", kHead, at + 1));
  }
  for (const char* name : {"17.yaml", "fork17.yaml"})
    scratch.write(name, fmt::format("{}ops: [Add]", kHead));
  scratch.write("a.yaml", fmt::format("{}extends: b.yaml", kHead));
  scratch.write("b.yaml", fmt::format("{}extends: a.yaml", kHead));
  CHECK(run_program(validate("1.yaml"), cap_memory_and_time).code == 0);
  for (const char* name : {"0.yaml", "fork2.yaml", "a.yaml"})
    CHECK(capped_refusal(validate(name)) == Contains("extends itself, or has over 16 ancestors"));
}

TEST_CASE("a large spec within the limits is read under the same cap") {
  const Scratch scratch;
  const std::string spec = scratch.write(
      "chip.yaml",
      fmt::format("{}ops: [Conv]\nrules:\n{}", kHead,
                  repeated("  r{0}: {{ops: [Conv], check: kernel <= {1}, source: me}}\n", 2'000)));
  CHECK(run_program({"targets", "validate", spec}, cap_memory_and_time).code == 0);
}

}  // namespace opfit
