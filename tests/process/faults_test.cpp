#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>

#include "process/child.h"
#include "support/capped.h"
#include "support/scratch.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

constexpr const char* kModel = R"(<ir_version: 10, opset_import: ["" : 17]>
  g (float[1,8,4,4] x) => (y) { a = Add(x, x)  b = Erf(a)  y = Add(b, b) })";

// Each writes into `folder`, which need not exist.
std::vector<Words> writing_commands(const Scratch& scratch, const std::string& folder) {
  const std::string model = scratch.write("my modèl.onnxtxt", kModel);
  const std::string chip = scratch.write("my chìp.yaml", "schema: 1\nname: chip\nops: [Add]");
  const auto in = [&](const char* name) { return scratch.path(folder + "/" + name); };
  return {{"inspect", model, "-t", chip, "-o", in("r.html")},
          {"check", model, "-t", chip, "-o", in("r.sarif")},
          {"check", model, "-t", chip, "--baseline", in("b.json"), "--update-baseline"},
          {"check", model, "-t", chip, "--policy", in("p.yaml"), "--init"},
          {"partition", model, "-t", chip, "-o", in("")},
          {"run", model, "-o", in("")},
          {"run", model, "-o", in("y.npy")},
          {"fix", model, "-t", chip, "-o", in("fixed.onnx")},
          {"compare", model, model, "-o", in("c.json")},
          {"targets", "import", scratch.write("my òps.txt", "Add"), "-o", in("chip.yaml")}};
}

// With each file's number, so that one which is replaced by its like counts as changed.
std::map<std::string, std::string> contents_of(const Scratch& scratch) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : fs::recursive_directory_iterator(scratch.path(""))) {
    struct stat status{};
    REQUIRE(::stat(entry.path().c_str(), &status) == 0);
    contents[entry.path()] =
        entry.is_directory() ? "" : fmt::format("{} {}", status.st_ino, scratch.read(entry.path()));
  }
  return contents;
}

std::uintmax_t largest_file_in(const fs::path& folder) {
  std::uintmax_t largest = 0;
  for (const auto& entry : fs::directory_iterator(folder))
    largest = std::max(largest, entry.file_size());
  return largest;
}

// `fail` gets each command and a size that its last byte passes: once where it has written before,
// and once where it must make folders. Nothing may change.
void check_every_command(const std::function<void(const Words&, rlim_t)>& fail) {
  const Scratch scratch;
  for (const Words& words : writing_commands(scratch, "new földer/out")) {
    INFO(fmt::format("{}", fmt::join(words, " ")));
    REQUIRE(run_program(words).code == 0);
    const rlim_t too_small = largest_file_in(scratch.path("new földer/out")) - 1;
    const auto check_unchanged = [&] {
      const auto before = contents_of(scratch);
      fail(words, too_small);
      CHECK((contents_of(scratch) == before));
    };
    const bool replaces_files = words.back() != "--init" && words.front() != "targets";
    if (replaces_files) check_unchanged();
    fs::remove_all(scratch.path("new földer"));
    check_unchanged();
  }
}

// So that a signal arrives in the middle of a write, with no race.
template <int kSignal>
void signal_at_size(rlim_t size) {
  std::signal(SIGXFSZ, [](int) { std::raise(kSignal); });
  set_limit(RLIMIT_FSIZE, size);
}

template <int kSignal>
void check_interrupt(const Words& words, rlim_t size) {
  const Ending ending = run_forked(words, [&] { signal_at_size<kSignal>(size); });
  CHECK(ending.signal == kSignal);
  CHECK(ending.err == Contains("opfit: interrupted"));
}

void close_the_pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) return;
  ::close(ends[0]);
  redirect_output(ends[1]);
}

}  // namespace

TEST_CASE("a write that runs out of room changes nothing") {
  check_every_command([](const Words& words, rlim_t size) {
    const Ending ending = run_program(words, [&] { set_limit(RLIMIT_FSIZE, size); });
    CHECK(ending.code == 2);
    CHECK(ending.err == Contains("cannot write there: File too large"));
  });
}

TEST_CASE("an interrupt in the middle of a write changes nothing") {
  check_every_command([](const Words& words, rlim_t size) {
    check_interrupt<SIGINT>(words, size);
    check_interrupt<SIGTERM>(words, size);
    check_interrupt<SIGHUP>(words, size);
  });
}

TEST_CASE("a read-only folder is refused by name") {
  const Scratch scratch;
  fs::create_directory(scratch.path("locked"));
  fs::permissions(scratch.path("locked"), fs::perms::owner_read | fs::perms::owner_exec);
  for (const char* folder : {"locked", "locked/new"}) {
    for (const Words& words : writing_commands(scratch, folder)) {
      const Ending ending = run_forked(words, drop_privileges);
      CHECK(ending.code == 2);
      CHECK(ending.err == Contains(scratch.path(folder).c_str()));
      CHECK(ending.err == Contains("cannot write there: Permission denied"));
    }
  }
  CHECK(scratch.list("locked").empty());
}

TEST_CASE("a read-only file is not replaced") {
  const Scratch scratch;
  const Words inspect = writing_commands(scratch, "out").front();
  fs::permissions(scratch.write("out/r.html", "mine"), fs::perms::owner_read);
  CHECK(run_forked(inspect, drop_privileges).err == Contains("r.html: cannot write there: Perm"));
  CHECK(scratch.read("out/r.html") == "mine");
}

TEST_CASE("a lock file that another user's job left does not stop this one") {
  const Scratch scratch;
  const std::string model = scratch.write("m.onnxtxt", kModel);
  fs::permissions(scratch.write("out/.opfit-lock", ""), fs::perms::owner_read);
  CHECK(run_forked({"run", model, "-o", scratch.path("out")}, drop_privileges).code == 0);
  CHECK_FALSE(fs::exists(scratch.path("out/.opfit-lock")));
}

TEST_CASE("standard output that is full or closed is an error, with its cause") {
  const Scratch scratch;
  const std::string model = scratch.write("m.onnxtxt", kModel);
  for (const Words& words :
       std::vector<Words>{{"--help"},
                          {"targets", "show", "kv260"},
                          {"inspect", model, "-t", "rpi5", "--format", "html"},
                          {"check", model, "-t", "rpi5", "--nodes", "-o", scratch.path("r.json")},
                          {"run", model}}) {
    INFO(words.front());
    const auto expect = [&](const std::function<void()>& prepare, const std::string& cause) {
      const Ending ending = run_program(words, prepare);
      CHECK(ending.code == 2);
      CHECK(ending.err.starts_with("opfit: cannot write to standard output: " + cause));
    };
    expect(close_the_pipe, "Broken pipe");
    expect([] { redirect_output(::open("/dev/full", O_WRONLY)); }, "No space left");
    expect([] { ::close(STDOUT_FILENO); }, "Bad file descriptor");
  }
}

TEST_CASE("threads that cannot be started end the job as undone, not as a failed check") {
  if (kIsSanitized) return;  // it needs more addresses than the limit allows
  const Ending ending =
      run_program({"run", source_file("tests/api/shared_layers.onnxtxt"), "--threads", "256"},
                  [] { set_limit(RLIMIT_AS, 400 << 20); });
  CHECK(ending.code == 2);
  CHECK(ending.err == Contains("--threads"));
}

TEST_CASE("a closed pipe leaves the files whole") {
  const Scratch scratch;
  const std::vector<Words> commands = writing_commands(scratch, "out");
  const Words& partition =
      *std::ranges::find(commands, "partition", [](const Words& words) { return words.front(); });
  CHECK(run_program(partition, close_the_pipe).code == 2);
  CHECK(scratch.list("out").size() == 4);
  CHECK(run_program({"run", scratch.path("out")}).code == 0);
}

TEST_CASE("a check whose text cannot be printed leaves the baseline") {
  const Scratch scratch;
  const Ending ending = run_program({"check", scratch.write("m.onnxtxt", kModel), "-t", "rpi5",
                                     "--baseline", scratch.path("b.json"), "--update-baseline"},
                                    [] { redirect_output(::open("/dev/full", O_WRONLY)); });
  CHECK(ending.code == 2);
  CHECK(scratch.list() == std::set<std::string>{"m.onnxtxt"});
}

TEST_CASE("a path to standard output adds to its file, and a model cannot go there") {
  const Scratch scratch;
  const std::string model = scratch.write("m.onnxtxt", kModel);
  const std::string list = scratch.write("ops.txt", "Add");
  for (const std::string& output : Words{"-", "/dev/stdout", "/dev/fd/1", scratch.path("log")}) {
    INFO(output);
    const std::string log = scratch.write("log", "earlier\n");
    const auto append = [&] { redirect_output(::open(log.c_str(), O_WRONLY | O_APPEND)); };
    CHECK(run_program({"fix", model, "-t", "rpi5", "-o", output}, append).err ==
          Contains("cannot share standard output"));
    CHECK(run_program({"inspect", model, "-t", "rpi5", "-o", output}, append).code == 0);
    CHECK(run_program({"targets", "import", list, "-o", output}, append).code == 0);
    CHECK(scratch.read("log").starts_with("earlier\nm.onnxtxt on rpi5"));
    CHECK(scratch.read("log") == Contains("schema: 1"));
  }
}

}  // namespace opfit
