// SIGKILL at every step of a commit.
#include <fcntl.h>

#include <csignal>
#include <cstdio>
#include <optional>

#include "core/model/tensor_file.h"
#include "process/child.h"
#include "support/models.h"
#include "support/scratch.h"

namespace {

std::optional<int> renames_left;

}  // namespace

// Takes the C library's place in this program.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's are reserved
extern "C" int rename(const char* from, const char* to) noexcept {
  if (renames_left && (*renames_left)-- == 0) std::raise(SIGKILL);
  return ::renameat(AT_FDCWD, from, AT_FDCWD, to);
}

namespace opfit {
namespace {

// Gives `step` and twice that, in five pieces.
std::string counting_model(const Scratch& scratch, int step) {
  return scratch.write(fmt::format("step{}.onnxtxt", step),
                       model_text(fmt::format(R"((float x) => (once, twice) <float k = {{{}}}> {{
    a = Floor(x)  b = Add(a, k)  once = Floor(b)  c = Add(once, k)  twice = Floor(c) }})",
                                              step)));
}

// Puts the files of `before` in place, kills `command`, and checks what is left, for each step.
void kill_at_every_step(const Words& before, const Words& command,
                        const std::function<void()>& check) {
  int steps = 0;
  for (;; ++steps) {
    INFO("killed after ", steps, " moves");
    REQUIRE(run_program(before).code == 0);
    if (run_forked(command, [&] { renames_left = steps; }).signal != SIGKILL) break;
    check();
  }
  CHECK(steps > 2);
}

std::vector<double> results_in(const Scratch& scratch, const std::string& folder) {
  std::vector<double> results;
  for (const char* name : {"/output_0.pb", "/output_1.pb"}) {
    const std::string file = scratch.path(folder + name);
    results.push_back(is_taken(file) ? read_tensor(file).to_doubles().at(0) : 0);
  }
  return results;
}

}  // namespace

TEST_CASE("a plan that is killed is the old one or is refused, and can be written again") {
  const Scratch scratch;
  const std::string chip = scratch.write("chip.yaml", "schema: 1\nname: chip\nops: [Add]");
  const std::string plan = scratch.path("plan");
  const Words old_plan{"partition", counting_model(scratch, 1), "-t", chip, "-o", plan};
  const Words new_plan{"partition", counting_model(scratch, 10), "-t", chip, "-o", plan};
  const Words run{"run", plan, "-o", scratch.path("out")};
  kill_at_every_step(old_plan, new_plan, [&] {
    if (const Ending ending = run_program(run); ending.code == 0) {
      CHECK(results_in(scratch, "out") == std::vector{1.0, 2.0});
    } else {
      CHECK(ending.err == doctest::Contains("did not finish writing this plan"));
    }
  });
  REQUIRE(run_program(run).code == 0);
  CHECK(results_in(scratch, "out") == std::vector{10.0, 20.0});
}

TEST_CASE("a run that is killed leaves no output of the run before beside one of its own") {
  const Scratch scratch;
  const auto run = [&](int step) {
    return Words{"run", counting_model(scratch, step), "-o", scratch.path("out")};
  };
  kill_at_every_step(run(1), run(10), [&] {
    const std::vector<double> results = results_in(scratch, "out");
    CHECK((results[0] == 0 || results[1] == 0 || results[1] == 2 * results[0]));
  });
}

TEST_CASE("a run that is killed while it removes an earlier model's outputs can be repeated") {
  const Scratch scratch;
  const auto run = [&](const char* name, std::string_view graph) {
    return Words{"run", scratch.write(name, model_text(graph)), "-o", scratch.path("out")};
  };
  const Words many =
      run("a.onnxtxt", "(float x) => (a, b, c) { a = Abs(x) b = Neg(x) c = Exp(x) }");
  const Words one = run("b.onnxtxt", "(float x) => (y) { y = Floor(x) }");
  kill_at_every_step(many, one, [&] {
    CHECK(run_program(one).code == 0);
    CHECK_FALSE(is_taken(scratch.path("out/output_2.pb")));
  });
}

}  // namespace opfit
