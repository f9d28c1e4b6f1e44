#include "support/models.h"
#include "support/scratch.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;
using doctest::Contains;
using namespace std::string_view_literals;

constexpr std::string_view kOneAndTwo = "\0\0\x80\x3f\0\0\0\x40"sv;

std::string model_reading(std::string_view location, std::string_view more = "") {
  return model_text(
      fmt::format(R"((float[2] x) => (y) <float[2] w = ["location": "{}"{}]> {{ y = Add(x, w) }})",
                  location, more));
}

std::vector<double> weights_in(const std::string& path) {
  const Graph graph = load_model(path);
  return graph.value(graph.find_value("w")).stored->read().to_doubles();
}

// The model goes into model/, beside a file of weights that it may not read.
struct Folders : Scratch {
  Folders() {
    write("private.bin", kOneAndTwo);
    write("model/data/w.bin", kOneAndTwo);
  }
  std::string reading(std::string_view location, std::string_view more = "") const {
    return error_of([&] { load_model(write("model/m.onnxtxt", model_reading(location, more))); });
  }
};

}  // namespace

TEST_CASE("external data is read at its offset") {
  const Scratch scratch;
  scratch.write("w.bin", "..." + std::string(kOneAndTwo));
  CHECK(weights_in(scratch.write("m.onnxtxt", model_reading("w.bin", R"(, "offset": "3")"))) ==
        std::vector<double>{1, 2});
}

TEST_CASE("without a length, external data is as long as its shape says") {
  const Scratch scratch;
  scratch.write("w.bin", std::string(kOneAndTwo) + "the next tensor");
  for (const char* more : {"", R"(, "length": "0")", R"(, "checksum": "da39")"}) {
    CHECK(weights_in(scratch.write("m.onnxtxt", model_reading("w.bin", more))) ==
          std::vector<double>{1, 2});
  }
  CHECK(error_of([&] { load_model(scratch.write("m.onnxtxt", model_reading(""))); }) ==
        Contains("names no file"));
}

TEST_CASE_FIXTURE(Folders, "external data must be a file, and hold the range that is named") {
  CHECK(reading("data/w.bin") == "no error");
  CHECK(reading("gone.bin") == Contains("'gone.bin' is missing"));
  CHECK(reading("data") == Contains("'data' is missing"));
  CHECK(reading("data/w.bin", R"(, "offset": "9")") == Contains("truncated"));
  CHECK(reading("data/w.bin", R"(, "offset": "1", "length": "8")") == Contains("truncated"));
  CHECK(reading("data/w.bin", R"(, "offset": "4", "length": "18446744073709551614")") ==
        Contains("truncated"));
  CHECK(reading("data/w.bin", R"(, "offset": "-1")") == Contains("has the offset '-1'"));
}

TEST_CASE_FIXTURE(Folders, "no path or link leads external data out of the model's folder") {
  for (const std::string& location : {std::string("../private.bin"),
                                      std::string("data/../../private.bin"), path("private.bin")}) {
    CHECK(reading(location) == Contains("outside the model's folder"));
  }
  fs::create_symlink("../private.bin", path("model/link.bin"));
  fs::create_directory_symlink("..", path("model/up"));
  fs::create_directory_symlink(".", path("model/here"));
  for (const char* location : {"link.bin", "up/private.bin", "here/../private.bin"}) {
    CHECK(reading(location) == Contains("is a link out of the model's folder"));
  }
  CHECK(reading("here/data/w.bin") == "no error");
}

TEST_CASE_FIXTURE(Folders, "a model and its data may be links into one folder, as in a cache") {
  write("blobs/1a", model_reading("w.bin"));
  write("blobs/2b", kOneAndTwo);
  fs::create_directories(path("snapshots/v1"));
  fs::create_symlink("../../blobs/1a", path("snapshots/v1/model.onnx"));
  fs::create_symlink("../../blobs/2b", path("snapshots/v1/w.bin"));
  CHECK(weights_in(path("snapshots/v1/model.onnx")) == std::vector<double>{1, 2});

  fs::remove(path("snapshots/v1/w.bin"));
  fs::create_symlink("../../private.bin", path("snapshots/v1/w.bin"));
  CHECK(error_of([&] { load_model(path("snapshots/v1/model.onnx")); }) == Contains("a link out"));
}

}  // namespace opfit
