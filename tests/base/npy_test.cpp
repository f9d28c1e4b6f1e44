#include "core/base/npy.h"

#include <fmt/format.h>

#include <numeric>
#include <sstream>

#include "support/scratch.h"

namespace opfit {
namespace {

using doctest::Contains;
using Integers = std::vector<std::int64_t>;
using namespace std::string_literals;

std::string npy(const std::string& header, const std::string& elements, char version = 1) {
  std::string length(version == 1 ? 2 : 4, '\0');
  length[0] = static_cast<char>(header.size());
  return "\x93NUMPY"s + version + '\0' + length + header + elements;
}

std::string header(std::string_view type, std::string_view shape,
                   std::string_view order = "False") {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", type, order, shape);
}

std::string written(const Tensor& tensor) {
  std::ostringstream out;
  write_npy(out, tensor);
  return out.str();
}

std::string refusal(const std::string& bytes) {
  return error_of([&] { parse_npy(bytes); });
}

}  // namespace

TEST_CASE("a .npy file is written byte for byte as NumPy writes it") {
  std::string expected = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  expected.resize(117, ' ');
  CHECK(written(Tensor::of<std::int16_t>({2}, {1, 258})) == npy(expected + '\n', "\1\0\2\1"s));
}

TEST_CASE("every type and shape comes back from a .npy file") {
  unsigned next = 0;
  for (const std::string_view name : dtype_names()) {
    if (!is_numpy_type(dtype_named(name))) continue;
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{3}, Shape{2, 0, 3}, Shape{2, 1, 3}}) {
      Tensor tensor(dtype_named(name), shape);
      for (std::byte& byte : tensor.mutable_bytes()) {
        byte = static_cast<std::byte>((next += 37) % (name == "bool" ? 2 : 256));
      }
      const Tensor read = parse_npy(written(tensor));
      CHECK(read.type() == tensor.type());
      CHECK(read.shape() == shape);
      CHECK(std::ranges::equal(read.bytes(), tensor.bytes()));
    }
  }
}

TEST_CASE("a .npy file is read in any version, byte order and axis order") {
  for (const char version : {1, 2, 3}) {
    CHECK(parse_npy(npy(header(">i2", "(2,)"), "\0\1\1\2"s, version)).to_integers() ==
          Integers{1, 258});
  }
  std::string counting(12, '\0');
  std::iota(counting.begin(), counting.end(), '\0');
  CHECK(parse_npy(npy(header("|u1", "(2, 3, 2)", "True"), counting)).to_integers() ==
        Integers{0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11});
  CHECK(parse_npy(npy(header("|b1", "(2L,)"), "\xff\0"s)).to_integers() == Integers{1, 0});
  CHECK(parse_npy(npy(R"({"shape":(),"fortran_order":True,"descr":"i1"})", "\7")).to_integers() ==
        Integers{7});
}

TEST_CASE("what is not one array of numbers is refused for what it is") {
  CHECK(refusal("") == Contains("the file is empty"));
  CHECK(refusal("PK\3\4") == Contains("numpy.savez"));
  CHECK(refusal("\x80\4") == Contains("pickle"));
  CHECK(refusal("\x89PNG") == Contains("an image"));
  CHECK(refusal("1.0 2.0\n") == Contains("savetxt"));
  CHECK(refusal(npy(header("|O", "()"), "\x80\4")) == Contains("pickled Python objects"));
  CHECK(refusal(npy(header("<c8", "()"), "")) == Contains("NumPy's type 'c8'"));
  CHECK(refusal(npy("{'descr': [('a', '<f4')]}", "")) == Contains("named fields"));
  CHECK(refusal(npy(header("|u1", "(1,)"), "ab")) == Contains("goes on after its array"));
  CHECK(refusal(npy(header("|u1", "(1,)"), "a", 4)) == Contains("format 4"));
  for (const char* shape : {"(-1,)", "(9999999999, 9999999999)", "(a,)", "3"}) {
    CHECK(refusal(npy(header("<f4", shape), "")) == Contains("no valid 'shape'"));
  }
  CHECK(error_of([] { written(Tensor(DType::kBfloat16, {1})); }) == Contains("Write .pb files"));
}

TEST_CASE("a .npy file cut anywhere is refused") {
  const std::string whole = written(Tensor(DType::kFloat32, {2, 3}));
  for (std::size_t length = 6; length < whole.size(); ++length) {
    CHECK(refusal(whole.substr(0, length)) == Contains("cut short"));
  }
}

}  // namespace opfit
