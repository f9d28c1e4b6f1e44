#include "cli/project.h"

namespace opfit {
namespace {

using doctest::Contains;

// Two maps of 2048 bytes are alive at once, and each kernel takes 64.
struct BoardProject : ChipProject {
  BoardProject() { write("a.onnxtxt", chain_of({"Conv", "Conv"})); }

  void board(std::string_view memory) const {
    write("board.yaml", fmt::format("schema: 1\nextends: chip.yaml\nmemory: {}\n", memory));
  }
};

}  // namespace

TEST_CASE("a limit on memory is the most that passes, and its failure names the layer") {
  const BoardProject project;
  check(0, {"--max-ram", "4KiB", "--max-flash", "128"});
  CHECK(check(1, {"--max-ram", "4095"}) ==
        Contains("limit.ram: 4096 B of RAM; the limit is at most 4095 B. The peak is at node 4 "
                 "'n0' (Conv), with 'x' (2.0 kB), 'n0' (2.0 kB)"));
  CHECK(check(2, {"--max-ram", "1Mb"}) == Contains("--max-ram: '1Mb' is in bits"));
  project.demand("max_flash: 0.1 kB");
  CHECK(check(1) == Contains("limit.flash: 128 B of flash; the limit is at most 100 B"));
  check(0, {"--max-flash", "none"});
}

TEST_CASE("RAM that is unknown fails a limit, and a board") {
  const BoardProject project;
  project.write("a.onnxtxt", chain_of({"Conv"}, {.batch = "batch"}));
  check(0, {"--max-flash", "1MB"});
  CHECK(check(1, {"--max-ram", "1GB"}) == Contains("the RAM is unknown, since the input sizes"));
  project.board("{ram: 1GB}");
  CHECK(check(1, {"-t", "board.yaml"}) == Contains("not shown to fit"));
  check(0, {"-t", "board.yaml", "--dim", "batch=1"});
}

TEST_CASE("a model that is too large for a board does not fit, in any report") {
  const BoardProject project;
  project.board("{ram: 3KiB, flash: 1MB, ram_hint: Ask the compiler.}");
  const std::string text = opfit_with({"inspect", "a.onnxtxt", "-t", "board.yaml"}).out;
  CHECK(text == Contains("on board: does not fit in memory: it needs 4.1 kB of RAM, and has 3.1"));
  CHECK(text.find("fits") == std::string::npos);
  CHECK(check(1, {"-t", "board.yaml"}) == Contains("Try: Ask the compiler. Use a smaller input"));

  const Outcome json = opfit_with({"inspect", "a.onnxtxt", "-t", "board.yaml", "--format", "json"});
  const nlohmann::json result = nlohmann::json::parse(json.out).at("results").at(0);
  CHECK(result["summary"]["ram_bytes"] == 4096);
  CHECK(result["summary"]["flash_bytes"] == 128);
  CHECK(result["memory"]["ram_limit"] == 3072);
  CHECK(result["memory"]["peak_tensors"][1] ==
        nlohmann::json{{"name", "n0"}, {"bytes", 2048}, {"node", result["memory"]["peak_node"]}});
  CHECK(result["findings"][0]["source"] == "board.yaml:3");
}

TEST_CASE("a mistake in a board's memory is named with its line") {
  const BoardProject project;
  const std::vector<std::pair<const char*, const char*>> mistakes{
      {"512KiB", "board.yaml:3: 'memory' needs 'ram' or 'flash'"},
      {"{sram: 512KiB}", "Did you mean 'ram'?"},
      {"{ram: 1,5MB}", "'1,5MB' has a comma"},
      {"{flash: 16Mb}", "board.yaml:3: '16Mb' is in bits"},
      {"{alignment: 12}", "no power of two"}};
  for (const auto& [memory, message] : mistakes) {
    project.board(memory);
    CHECK(check(2, {"-t", "board.yaml"}) == Contains(message));
  }
}

TEST_CASE("a baseline warns of growth in memory, and excuses none on a board that is too small") {
  const BoardProject project;
  project.board("{ram: 1KiB}");
  check(0, {"-t", "chip.yaml", "-t", "board.yaml", "--update-baseline"});
  check(0, {"-t", "board.yaml"});
  project.write("a.onnxtxt", chain_of({"Conv", "Conv"}, {.channels = 16}));
  CHECK(check(0) == Contains("warned baseline.ram: 8.2 kB of RAM, was 4.1 kB"));
  CHECK(check(1, {"-t", "board.yaml"}) == Contains("failed memory.ram"));
}

}  // namespace opfit
