#include "base/output_files.h"
#include "support/scratch.h"

namespace opfit {

using doctest::Contains;

TEST_CASE("a failure part-way leaves earlier files whole and adds none") {
  const Scratch scratch;
  scratch.write("out/a", "old");
  CHECK_THROWS_AS(
      [&] {
        OutputFolder folder(scratch.path("out"));
        folder.add("a", [](std::ostream& out) { out << "new"; });
        folder.add("b", [](std::ostream&) { throw Error("no"); });
        folder.commit();
      }(),
      Error);
  CHECK(scratch.list("out") == std::set<std::string>{"a"});
  CHECK(scratch.read("out/a") == "old");
}

TEST_CASE("folders that were made for output that never came are removed") {
  const Scratch scratch;
  {
    const OutputFolder folder(scratch.path("a/b/c"));
  }
  CHECK(scratch.list().empty());
}

TEST_CASE("a file in the folder's place is refused and kept") {
  const Scratch scratch;
  const std::string file = scratch.write("out", "mine");
  CHECK(error_of([&] { const OutputFolder folder(file); }) == Contains("cannot write"));
  CHECK(scratch.read("out") == "mine");
}

TEST_CASE("a full disk is an error") {
  CHECK(error_of([] { write_file("/dev/full", [](std::ostream& out) { out << "x"; }); }) ==
        Contains("No space"));
}

TEST_CASE("a relative path may not leave its folder") {
  CHECK(stays_inside("a/../b.bin"));
  CHECK_FALSE(stays_inside("a/../../b.bin"));
  CHECK_FALSE(stays_inside("/b.bin"));
  CHECK_FALSE(stays_inside(""));
}

}  // namespace opfit
