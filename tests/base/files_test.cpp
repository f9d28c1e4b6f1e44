#include <fcntl.h>
#include <unistd.h>

#include <thread>

#include "core/base/job_files.h"
#include "core/base/text_file.h"
#include "support/scratch.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;

void write_new(std::ostream& out) { out << "new"; }

void write_file(const fs::path& path, const FileWriter& write) {
  JobFiles files;
  files.add(path, write);
  files.commit();
}

}  // namespace

TEST_CASE("a failure part-way leaves earlier files whole and adds none") {
  const Scratch scratch;
  scratch.write("out/a", "old");
  CHECK_THROWS_AS(
      [&] {
        JobFiles files;
        files.claim_folder(scratch.path("out"));
        files.add_to_folder("a", [](std::ostream& out) { out << "new"; });
        files.add_to_folder("b", [](std::ostream&) { throw Error("no"); });
        files.commit();
      }(),
      Error);
  CHECK(scratch.list("out") == std::set<std::string>{"a"});
  CHECK(scratch.read("out/a") == "old");
}

TEST_CASE("if the last file cannot be moved into place, the others are moved back") {
  const Scratch scratch;
  scratch.write("out/a", "old");
  {
    JobFiles files;
    files.claim_folder(scratch.path("out"));
    for (const char* name : {"a", "b", "c"}) files.add_to_folder(name, write_new);
    scratch.write("out/c/mine", "");
    CHECK(error_of([&] { files.commit(); }) == Contains("out/c: cannot write there"));
  }
  CHECK(scratch.list("out") == std::set<std::string>{"a", "c"});
  CHECK(scratch.read("out/a") == "old");
}

TEST_CASE("files in several folders, and an index with its stand-in, are moved back too") {
  const Scratch scratch;
  for (const char* name : {"one/a", "set/index", "set/stale"}) scratch.write(name, "old");
  {
    JobFiles files;
    files.claim_folder(scratch.path("set"));
    files.add(scratch.path("one/a"), write_new);
    files.add(scratch.path("made/b"), write_new);
    files.remove_from_folder("stale");
    files.add_index("index", write_new, write_new);
    files.add(scratch.path("one/c"), write_new);
    scratch.write("one/c/mine", "");
    CHECK(error_of([&] { files.commit(); }) == Contains("one/c: cannot write there"));
  }
  CHECK(scratch.list() == std::set<std::string>{"one", "set"});
  CHECK(scratch.list("one") == std::set<std::string>{"a", "c"});
  CHECK(scratch.list("set") == std::set<std::string>{"index", "stale"});
  CHECK(scratch.read("one/a") + scratch.read("set/index") == "oldold");
}

TEST_CASE("a file that the job has read is not replaced or removed, under any name") {
  const Scratch scratch;
  const std::string read = scratch.write("in/read", "old");
  fs::create_symlink(read, scratch.path("in/soft"));
  fs::create_hard_link(read, scratch.path("in/hard"));
  JobFiles files;
  read_text_file(read, 100);
  files.claim_folder(scratch.path("in/../in"));
  for (const std::string name : {"read", "soft", "hard"}) {
    const Contains refusal("a file that this command reads");
    CHECK(error_of([&] { files.add(scratch.path("in/" + name), write_new); }) == refusal);
    CHECK(error_of([&] { files.add_to_folder(name, write_new); }) == refusal);
    CHECK(error_of([&] { files.remove_from_folder(name); }) == refusal);
  }
}

TEST_CASE("two spellings of one place take one file") {
  const Scratch scratch;
  JobFiles files;
  files.add(scratch.path("new/a"), write_new);
  CHECK(error_of([&] { files.add(scratch.path("new/../new/a"), write_new); }) ==
        Contains("two files would go to one place"));
}

TEST_CASE("updates side by side each start from the one before") {
  const Scratch scratch;
  const std::string file = scratch.write("tally", "");
  constexpr std::size_t kThreads = 4;
  constexpr std::size_t kUpdates = 25;
  {
    std::vector<std::jthread> threads(kThreads);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        for (std::size_t turn = 0; turn < kUpdates; ++turn) {
          JobFiles files;
          files.update(file, [&](std::ostream& out) { out << read_file(file, 1000) << '|'; });
          files.commit();
        }
      });
    }
  }
  CHECK(scratch.read("tally").size() == kThreads * kUpdates);
  CHECK(scratch.list() == std::set<std::string>{"tally"});
}

TEST_CASE("a file that is replaced passes on its permissions, and nothing else stays") {
  const Scratch scratch;
  const auto mode = fs::perms::owner_all | fs::perms::group_write;
  fs::permissions(scratch.write("a", "old"), mode);
  {
    JobFiles files;
    files.claim_folder(scratch.path(""));
    for (const char* name : {"a", "b"}) files.add_to_folder(name, write_new);
    files.commit();
  }
  CHECK(scratch.list() == std::set<std::string>{"a", "b"});
  CHECK(scratch.read("a") == "new");
  CHECK(fs::status(scratch.path("a")).permissions() == mode);
}

TEST_CASE("one file is written at the end of its links, even if nothing is there yet") {
  const Scratch scratch;
  fs::create_symlink("real/file", scratch.path("second"));
  fs::create_symlink("second", scratch.path("first"));
  for (const char* text : {"old", "new"}) {
    write_file(scratch.path("first"), [&](std::ostream& out) { out << text; });
    CHECK(scratch.read("real/file") == text);
  }
  CHECK(fs::is_symlink(scratch.path("first")));
  fs::create_symlink("loop", scratch.path("loop"));
  CHECK(error_of([&] { write_file(scratch.path("loop"), write_new); }) == Contains("symbolic"));
}

TEST_CASE("a link in a folder of results does not lead a write out of it") {
  const Scratch scratch;
  JobFiles files;
  files.claim_folder(scratch.path("out"));
  fs::create_symlink(scratch.write("mine", "old"), scratch.path("out/a"));
  files.add_to_folder("a", write_new);
  files.commit();
  CHECK(scratch.read("out/a") == "new");
  CHECK(scratch.read("mine") == "old");
}

TEST_CASE("the file of an open descriptor is added to") {
  const Scratch scratch;
  const int descriptor = ::open(scratch.write("log", "old ").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(descriptor), write_new);
  ::close(descriptor);
  CHECK(scratch.read("log") == "old new");
}

TEST_CASE("folders that were made for output that never came are removed") {
  const Scratch scratch;
  {
    JobFiles files;
    files.claim_folder(scratch.path("a/b/c"));
  }
  CHECK(scratch.list().empty());
}

TEST_CASE("a file in the folder's place is refused and kept") {
  const Scratch scratch;
  const std::string file = scratch.write("out", "mine");
  CHECK(error_of([&] {
          JobFiles files;
          files.claim_folder(file);
        }) == Contains("cannot write"));
  CHECK(scratch.read("out") == "mine");
}

TEST_CASE("a full disk is an error") {
  CHECK(error_of([] { write_file("/dev/full", [](std::ostream& out) { out << "x"; }); }) ==
        Contains("No space"));
}

TEST_CASE("text is read as UTF-8 with plain line ends, or refused") {
  using namespace std::string_view_literals;
  const Scratch scratch;
  const auto read = [&](std::string_view bytes) {
    return read_text_file(scratch.write("a", bytes), 100);
  };
  CHECK(read("\xef\xbb\xbfx\r\ny\rz\n\r\n") == "x\ny\nz\n\n");
  CHECK(read("\xff\xfe\xe9\0\r\0\n\0\x3d\xd8\x00\xde"sv) == "é\n\U0001F600");
  CHECK(read("\xfe\xff\0\xe9"sv) == "é");
  for (const std::string_view bytes : {"x\0y\0"sv, "\xff\xfe\x3d\xd8"sv, "\xff\xfe\0\0x\0\0\0"sv})
    CHECK(error_of([&] { read(bytes); }) == Contains("save it as UTF-8"));
  CHECK(error_of([&] { read("x\r\n<<<<<<< ours"); }) == Contains("a:2: the file holds a merge"));
}

TEST_CASE("a space from a web page is read as it looks, unless it may be part of a name") {
  const Scratch scratch;
  const auto read = [&](std::string_view bytes) {
    return read_text_file(scratch.write("a", bytes), 100);
  };
  CHECK(read("\u00a0\u00a0-\u00a0key:\u00a0[x,\u00a0y]\u00a0") == "  - key: [x, y] ");
  CHECK(read("\u2003\u200bkey:\u202f[x\u200b,\ufeffy]") == " key: [x,y]");
  CHECK(read("it's:\u00a0'a'\u00a0\u00a0#") == "it's: 'a'  #");
  for (const char* name : {"file: my\u00a0net", "\"x\\\":\u00a0y\"", "- 'a\u00a0(1)'", "à\u00a0b"})
    CHECK(read(name) == name);
}

TEST_CASE("a relative path may not leave its folder") {
  CHECK(stays_inside("a/../b.bin"));
  CHECK_FALSE(stays_inside("a/../../b.bin"));
  CHECK_FALSE(stays_inside("/b.bin"));
  CHECK_FALSE(stays_inside(""));
}

}  // namespace opfit
