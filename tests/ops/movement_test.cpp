#include "ops/one_node.h"

namespace opfit {
namespace {

TEST_CASE("Reshape copies zeros and works out one extent") {
  CHECK(result("Reshape", {counting({2, 3, 2}), ints({0, -1})}) == counting({2, 6}));
  CHECK(result("Reshape<allowzero = 1>", {counting({2, 0}), ints({0, 5})}) == counting({0, 5}));
  CHECK(refusal("Reshape", {counting({6}), ints({4, -1})}) == "cannot reshape 6 to 4x-1");
  CHECK(refusal("Reshape", {counting({6}), ints({-1, -1})}) == "cannot reshape 6 to -1x-1");
}

TEST_CASE("axes come from an attribute or an input, and may be negative") {
  CHECK(result("Unsqueeze<axes = [-1, 0]>", {counting({2})}, 11) == counting({1, 2, 1}));
  CHECK(result("Squeeze", {counting({1, 2, 1}), ints({-1})}) == counting({1, 2}));
  CHECK(result("Squeeze", {counting({1, 2, 1})}) == counting({2}));
  CHECK(result("Flatten<axis = 2>", {counting({2, 3})}) == counting({6, 1}));
  CHECK(result("Shape<start = -2>", {counting({2, 3, 4})}) == ints({3, 4}));
  CHECK(refusal("Squeeze", {counting({2}), ints({0})}) == "cannot squeeze axis 0 of [2]");
  CHECK(refusal("Unsqueeze", {counting({2}), ints({0, -3})}) == "axis 0 is named twice");
}

TEST_CASE("Slice clamps its bounds in either direction") {
  const auto slice = [](std::int64_t start, std::int64_t end, std::int64_t step) {
    return result("Slice", {counting({5}), ints({start}), ints({end}), none(), ints({step})});
  };
  CHECK(slice(1, INT64_MAX, 2) == f32({2}, {1, 3}));
  CHECK(slice(-1, INT64_MIN, -2) == f32({3}, {4, 2, 0}));
  CHECK(slice(INT64_MAX, INT64_MIN, INT64_MIN) == f32({1}, {4}));
  CHECK(slice(3, 1, 1) == f32({0}, {}));
  CHECK(result("Slice<starts = [1], ends = [2], axes = [1]>", {counting({2, 3})}, 9) ==
        f32({2, 1}, {1, 4}));
  CHECK_THROWS_WITH(slice(0, 1, 0), "a step is zero");
}

TEST_CASE("Transpose, Expand and Tile") {
  CHECK(result("Transpose", {counting({2, 3})}) == f32({3, 2}, {0, 3, 1, 4, 2, 5}));
  CHECK(result("Expand", {counting({2, 1}), ints({1, 1, 2})}) == f32({1, 2, 2}, {0, 0, 1, 1}));
  CHECK(result("Tile", {counting({2, 1}), ints({2, 2})}) == f32({4, 2}, {0, 0, 1, 1, 0, 0, 1, 1}));
  CHECK(refusal("Transpose<perm = [0, 2]>", {counting({2, 3})}) ==
        "axis 2 is out of range for rank 2");
}

TEST_CASE("Concat and Split") {
  CHECK(result("Concat<axis = -1>", {counting({2, 1}), counting({2, 0}), counting({2, 2})}) ==
        f32({2, 3}, {0, 0, 1, 1, 2, 3}));
  CHECK(refusal("Concat<axis = 0>", {counting({1, 2}), counting({1, 3})}) ==
        "cannot join [1, 2] and [1, 3] along axis 0");
  CHECK(results("Split<num_outputs = 2>", {counting({5})}, 2)[1] == f32({2}, {3, 4}));
  CHECK(results("Split<split = [1, 4]>", {counting({5})}, 2, 11)[0] == f32({1}, {0}));
  CHECK_THROWS_WITH(results("Split", {counting({5})}, 2, 13),
                    "cannot split an extent of 5 into 2 outputs of [3, 3]");
}

TEST_CASE("Pad in each mode") {
  const Tensor x = f32({3}, {1, 2, 3});
  CHECK(result("Pad<pads = [1, 0], value = 9.0>", {x}, 10) == f32({4}, {9, 1, 2, 3}));
  CHECK(result("Pad", {x, ints({-1, 1})}) == f32({3}, {2, 3, 0}));
  CHECK(result(R"(Pad<mode = "edge">)", {x, ints({1, 1})}) == f32({5}, {1, 1, 2, 3, 3}));
  CHECK(result(R"(Pad<mode = "reflect">)", {x, ints({3, 1})}) == f32({7}, {2, 3, 2, 1, 2, 3, 2}));
  CHECK(result(R"(Pad<mode = "wrap">)", {x, ints({1, 1})}) == f32({5}, {3, 1, 2, 3, 1}));
}

TEST_CASE("DepthToSpace orders channels by its mode, and SpaceToDepth undoes the default") {
  const Tensor x = counting({1, 8, 1, 1});
  const Tensor spread = result("DepthToSpace<blocksize = 2>", {x});
  CHECK(spread == f32({1, 2, 2, 2}, {0, 2, 4, 6, 1, 3, 5, 7}));
  CHECK(result(R"(DepthToSpace<blocksize = 2, mode = "CRD">)", {x}) == counting({1, 2, 2, 2}));
  CHECK(result("SpaceToDepth<blocksize = 2>", {spread}) == x);
}

TEST_CASE("gathering counts negative indices from the end and refuses those outside") {
  const Tensor x = counting({2, 3});
  CHECK(result("Gather<axis = 1>", {x, i64({}, {-1})}) == f32({2}, {2, 5}));
  CHECK(result("GatherElements", {x, i64({1, 2}, {1, 0})}) == f32({1, 2}, {3, 1}));
  CHECK(result("GatherND<batch_dims = 1>", {x, i64({2, 1}, {2, 0})}) == f32({2}, {2, 3}));
  CHECK(refusal("Gather", {x, ints({2})}) == "index 2 is out of range for an extent of 2");
  CHECK(refusal("GatherND<batch_dims = -3>", {x, ints({0})}) ==
        "indices of [1] do not fit data of [2, 3] with batch_dims = -3");
}

TEST_CASE("scattering leaves its input as it was") {
  const Tensor x = counting({2, 2});
  CHECK(result("ScatterND", {x, i64({1, 1}, {1}), f32({1, 2}, {8, 9})}) ==
        f32({2, 2}, {0, 1, 8, 9}));
  CHECK(result(R"(ScatterElements<axis = 1, reduction = "add">)",
               {x, i64({1, 2}, {1, 1}), f32({1, 2}, {10, 20})}) == f32({2, 2}, {0, 31, 2, 3}));
  CHECK(x == counting({2, 2}));
}

TEST_CASE("NonZero, OneHot, Trilu and EyeLike") {
  CHECK(result("NonZero", {f32({2, 2}, {0, 5, 7, 0})}) == i64({2, 2}, {0, 1, 1, 0}));
  CHECK(result("OneHot<axis = 0>", {ints({-1, 0, 7}), i64({}, {2}), f32({2}, {3, 9})}) ==
        f32({2, 3}, {3, 9, 3, 9, 3, 3}));
  CHECK(result("Trilu<upper = 0>", {counting({2, 3})}) == f32({2, 3}, {0, 0, 0, 3, 4, 0}));
  CHECK(result("EyeLike<k = 1, dtype = 7>", {counting({2, 2})}) == i64({2, 2}, {0, 1, 0, 0}));
}

TEST_CASE("Range and ConstantOfShape") {
  CHECK(result("Range", {i64({}, {10}), i64({}, {3}), i64({}, {-3})}) == ints({10, 7, 4}));
  CHECK(result("Range", {real(1), real(0), real(1)}) == f32({0}, {}));
  CHECK(refusal("Range", {real(0), real(1), real(0)}) == "delta is zero");
  CHECK(result("ConstantOfShape<value = int64[1] {7}>", {ints({2})}) == ints({7, 7}));
  CHECK(refusal("ConstantOfShape", {ints({INT64_MAX, 2})}) ==
        "no tensor can have the shape 9223372036854775807x2");
}

}  // namespace
}  // namespace opfit
