#include "support/analysed.h"

namespace opfit {
namespace {

// Of y, which `nodes` make from inputs whose values come at run time.
std::string type_from(std::string_view nodes, int opset = 18) {
  const Analysed model(
      fmt::format(
          "(float[2,1,4] x, int64[1] one, int64[2] two, int64[4] four, int64[6] six, "
          "int64[N] some, int64 n, bool[2] flags, bool go, float[3] scales) => (y) {{ {} }}",
          nodes),
      {}, opset);
  return model.fault("y") != nullptr ? model.fault("y")->detail : model.type("y");
}

}  // namespace

TEST_CASE("operands that come at run time leave the rank known, where their length settles it") {
  CHECK(type_from("y = ReduceSum(x, some)") == "float32[?, 1, ?]");
  CHECK(type_from("y = ReduceMax<keepdims = 0>(x, two)") == "float32[?]");
  CHECK(type_from("y = ReduceMax<keepdims = 0>(x, some)") == "float32");
  CHECK(type_from("y = Unsqueeze(x, two)") == "float32[?, ?, ?, ?, ?]");
  CHECK(type_from("y = Squeeze(x, one)") == "float32[?, ?]");
  CHECK(type_from("y = Reshape(x, two)") == "float32[?, ?]");
  CHECK(type_from("y = Expand(x, four)") == "float32[?, 2, ?, 4]");
  CHECK(type_from("y = ConstantOfShape(two)") == "float32[?, ?]");
  for (const char* node :
       {"y = Slice(x, some, some, some)", "y = Pad(x, six)", "y = Tile(x, some)",
        "y, z = Split(x, two)", "y, z = TopK(x, one)", "y = Resize(x, , scales)"}) {
    CAPTURE(node);
    CHECK(std::ranges::count(type_from(node), ',') == 2);
  }
}

TEST_CASE("some operators give a rank whatever they are given") {
  const std::string unranked = "r = Reshape(x, some) ";
  CHECK(type_from(unranked + "y = Flatten(r)") == "float32[?, ?]");
  CHECK(type_from(unranked + "y = Reshape(r, four)") == "float32[?, ?, ?, ?]");
  CHECK(type_from(unranked + "y = Concat<axis = 0>(r, x)") == "float32[?, ?, ?]");
  CHECK(type_from(unranked + "y = Transpose<perm = [1, 0]>(r)") == "float32[?, ?]");
  CHECK(type_from(unranked + "y = ReduceMax<keepdims = 0>(r)") == "float32[]");
  CHECK(type_from("y = Compress(x, flags)", 9) == "float32[?]");
}

TEST_CASE("a loop's state keeps its rank while only its extents change") {
  const auto looping = [](std::string_view step) {
    return type_from(fmt::format(
        "y = Loop<body = b (i, c, s) => (d, t) {{ d = Identity(c) {} }}>(n, go, x)", step));
  };
  CHECK(looping("t = Relu(s)") == "float32[2, 1, 4]");
  CHECK(looping("t = Concat<axis = 0>(s, s)") == "float32[?, ?, ?]");
  CHECK(looping("t = Unsqueeze(s, one)") == "float32");
}

TEST_CASE("an old Slice may count from the back") {
  CHECK(type_from("y = Slice<starts = [-3], ends = [-1], axes = [-1]>(x)", 9) ==
        "float32[2, 1, 2]");
  CHECK(type_from("y = Slice<starts = [-1, 1], ends = [9, 0]>(x)", 9) == "float32[1, 0, 4]");
}

TEST_CASE("an operator that its opset defines only by a body has a shape") {
  CHECK(type_from("y = GreaterOrEqual(x, x)", 13) == "bool[2, 1, 4]");
  CHECK(type_from("r = Transpose<perm = [1, 0, 2]>(x)  y = LessOrEqual(x, r)", 12) ==
        "bool[2, 2, 4]");
}

TEST_CASE("onnxruntime's own operators have types") {
  CHECK(type_from("y = com.microsoft.Trilu(x)") == "float32[2, 1, 4]");
  CHECK(type_from("y = com.microsoft.Pad(x, six)") == "float32[?, ?, ?]");
  CHECK(type_from("y = com.microsoft.Range(n, n)") == "int64[?]");
  CHECK(type_from(ones("w", "float", "4,18") +
                  "y = com.microsoft.Attention<num_heads = 2>(x, w)") == "float32[2, 1, 6]");
  CHECK(type_from(ones("w", "int8", "1,4,20") + ones("r", "int8", "1,5,20") +
                  "y = com.microsoft.DynamicQuantizeLSTM<hidden_size = 5>(x, w, r)") ==
        "float32[2, 1, 1, 5]");
  CHECK(type_from("z, m, y = LayerNormalization<axis = 1>(x, x)", 12) == "float32[2, 1, 1]");
  CHECK(type_from("y = Affine(x)", 9) == "float32[2, 1, 4]");
  CHECK(type_from("y = Affine(x)", 10) == doctest::Contains("only below opset 10"));
}

}  // namespace opfit
