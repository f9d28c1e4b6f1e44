// The tuned loops, against one element at a time, over sizes on both sides of their block sizes.
#include <array>
#include <random>

#include "core/ops/rearrange.h"
#include "ops/one_node.h"

namespace opfit {
namespace {

class Cases {
 public:
  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random_() % end); }

  Shape shape(std::int64_t rank) {
    Shape extents(rank);
    for (std::int64_t& extent : extents) extent = 1 + below(4);
    for (int large = 0; large < 2; ++large)
      extents[below(rank)] = 1 + below(below(3) == 0 ? 70 : 20);
    return extents;
  }

  // Whole numbers, so that sums are exact and there are ties.
  Tensor tensor(const Shape& extents, DType type = DType::kFloat32) {
    Shape values(*element_count(extents));
    for (std::int64_t& value : values) value = below(100) - 50;
    return ops::cast(Tensor::of(extents, values), type);
  }

  DType type() {
    return std::array{DType::kInt8, DType::kInt16, DType::kFloat32, DType::kInt64}[below(4)];
  }

  Shape permutation(std::int64_t count) {
    Shape order = ops::first_integers(count);
    for (std::int64_t i = 1; i < count; ++i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }

 private:
  std::mt19937 random_{7};
};

// Where the `index`th element of a view lies.
std::int64_t offset_of(std::int64_t index, const Shape& shape, const ops::Strides& strides) {
  std::int64_t offset = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    offset += index % shape[axis] * strides[axis];
  }
  return offset;
}

TEST_CASE("a strided copy holds its view: transposed, stepped, reversed or repeated") {
  Cases cases;
  for (int attempt = 0; attempt < 400; ++attempt) {
    const Tensor x = cases.tensor(cases.shape(1 + cases.below(4)), cases.type());
    const ops::Strides dense = ops::dense_strides(x.shape());
    Shape shape;
    ops::Strides strides;
    std::int64_t first = 0;
    for (const std::int64_t axis : cases.permutation(x.rank())) {
      const std::int64_t step = cases.below(3) == 0 ? cases.below(4) - 1 : 1;
      shape.push_back(step == 2 ? (x.shape()[axis] + 1) / 2 : x.shape()[axis]);
      strides.push_back(step * dense[axis]);
      if (step < 0) first += (x.shape()[axis] - 1) * dense[axis];
    }
    const Shape source = x.to_integers();
    Shape expected = ops::first_integers(*element_count(shape));
    for (std::int64_t& value : expected) value = source[first + offset_of(value, shape, strides)];
    CAPTURE(attempt);
    CHECK(ops::strided_copy(x, shape, strides, first).to_integers() == expected);
  }
}

TEST_CASE("padding keeps the input in the middle, and joining undoes splitting") {
  Cases cases;
  for (int attempt = 0; attempt < 60; ++attempt) {
    const Tensor x = cases.tensor(cases.shape(3), cases.type());
    const std::int64_t axis = cases.below(3);
    const Tensor padded = result("Pad", {x, ints({1, 2}), none(), ints({axis})});
    const std::vector<Tensor> parts = ops::split_up(padded, axis, {1, x.shape()[axis], 2});
    CAPTURE(attempt);
    CHECK(parts[1].to_integers() == x.to_integers());
    CHECK(parts[2].to_integers() == Shape(parts[2].size()));
    CHECK(ops::concatenated(parts, axis).to_integers() == padded.to_integers());
  }
}

TEST_CASE("a reduction over any axes is that of the elements that share a result") {
  Cases cases;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Tensor x = cases.tensor(cases.shape(3));
    const Shape axes = ops::extents(cases.permutation(3), 0, 1 + cases.below(3));
    const Tensor sums = result("ReduceSum", {x, ints(axes)});
    const ops::Strides strides = ops::broadcast_strides(sums.shape(), x.shape());
    Shape total(sums.size());
    Shape largest(sums.size(), INT64_MIN);
    std::int64_t index = 0;
    for (const std::int64_t value : x.to_integers()) {
      const std::int64_t at = offset_of(index++, x.shape(), strides);
      total[at] += value;
      largest[at] = std::max(largest[at], value);
    }
    CAPTURE(attempt);
    CHECK(sums.to_integers() == total);
    CHECK(result("ReduceMax", {x, ints(axes)}).to_integers() == largest);
  }
  Tensor spoiled = counting({40});
  spoiled.mutable_values<float>()[3] = NAN;
  CHECK(result("ReduceMin", {spoiled}) == f32({1}, {NAN}));
}

TEST_CASE("TopK is the start of a stable sort") {
  Cases cases;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const Tensor x = cases.tensor({1 + cases.below(300)}, cases.type());
    const std::int64_t largest = cases.below(2);
    const Shape values = x.to_integers();
    Shape order = ops::first_integers(x.size());
    std::ranges::stable_sort(order, {}, [&](auto at) { return values[at] * (1 - (2 * largest)); });
    order.resize(1 + cases.below(1 + cases.below(x.size())));
    CHECK(results(fmt::format("TopK<largest = {}>", largest), {x, ints({std::ssize(order)})},
                  2)[1] == ints(order));
  }
  CHECK(results("TopK", {f32({4}, {-0.0, INFINITY, 0, -NAN}), ints({4})}, 2)[1] ==
        ints({3, 1, 0, 2}));
}

TEST_CASE("Softmax in float is within a few last places of Softmax in double") {
  Cases cases;
  for (int attempt = 0; attempt < 30; ++attempt) {
    const Tensor x = result("Mul", {cases.tensor(cases.shape(3)), real(0.75)});
    const std::string node = fmt::format("Softmax<axis = {}>", cases.below(3));
    const Tensor ratio = result("Div", {ops::cast(result(node, {x}), DType::kFloat64),
                                        result(node, {ops::cast(x, DType::kFloat64)})});
    CHECK(ratio == Near{ops::expanded(f64({}, {1}), x.shape()), 4e-7});
  }
  CHECK(result("Softmax", {f32({2, 2}, {-INFINITY, 3, NAN, 0})}).to_integers() ==
        Shape{0, 1, 0, 0});
  CHECK(result("IsNaN", {result("Softmax", {f32({2}, {NAN, 0})})}) == bools({2}, {true, true}));
}

TEST_CASE("a box is suppressed by any kept box, however many there are") {
  constexpr std::int64_t kApart = 40;
  std::vector<float> corners;
  for (std::int64_t box = 0; box < 2 * kApart; ++box) {
    const auto left = static_cast<float>(3 * (box % kApart));
    corners.insert(corners.end(), {0, left, 1, left + (box < kApart ? 1.0F : 1.5F)});
  }
  const Tensor equal_scores(DType::kFloat32, {1, 1, 2 * kApart});
  const auto kept = [&](float most) {
    const Tensor rows = result("NonMaxSuppression", {f32({1, 2 * kApart, 4}, corners), equal_scores,
                                                     ints({99}), real(most)});
    return ops::sliced(rows, 1, 2, 1).to_integers();
  };
  CHECK(kept(0.6) == ops::first_integers(kApart));
  CHECK(kept(0.7) == ops::first_integers(2 * kApart));
}

TEST_CASE("blended bytes are the blended floats, rounded, along any axis") {
  Cases cases;
  for (int attempt = 0; attempt < 30; ++attempt) {
    const Tensor x = cases.tensor(cases.shape(2), DType::kInt8);
    const Tensor sizes = ints(cases.shape(2));
    const std::string_view node = R"(Resize<mode = "linear">)";
    const Tensor floats = result(node, {ops::cast(x, DType::kFloat32), none(), none(), sizes});
    CHECK(ops::cast(floats, DType::kFloat64) ==
          Near{result(node, {ops::cast(x, DType::kFloat64), none(), none(), sizes}), 1e-4});
    CHECK(result(node, {x, none(), none(), sizes}).to_integers() ==
          result("Round", {floats}).to_integers());
  }
}

TEST_CASE("every half float, and every tie between two, converts as the compiler has it") {
  Tensor halves(DType::kFloat16, {1 << 16});
  std::uint16_t next = 0;
  for (std::uint16_t& bits : halves.mutable_values<std::uint16_t>()) bits = next++;
  const auto are_same = [](const Tensor& a, const Tensor& b) {
    return std::ranges::equal(a.to_doubles(), b.to_doubles(), [](double x, double y) {
      return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
    });
  };
  const Tensor floats = ops::cast(halves, DType::kFloat32);
  CHECK(are_same(floats, halves));
  for (const std::uint32_t nudge : {0U, 0xfffU, 0x1000U, 0x1001U, 0x2000U, 0x800000U}) {
    Tensor nudged = ops::copy_of(floats);
    for (std::uint32_t& bits : nudged.mutable_values<std::uint32_t>()) bits += nudge;
    CHECK(are_same(ops::cast(nudged, DType::kFloat16),
                   ops::cast(ops::cast(nudged, DType::kFloat64), DType::kFloat16)));
  }
}

TEST_CASE("a transposition spans several tiles and stretches") {
  for (const Shape& shape : {Shape{259, 530}, Shape{3, 1100}, Shape{1100, 3}}) {
    Shape expected = ops::first_integers(*element_count(shape));
    for (std::int64_t& value : expected)
      value = offset_of(value, {shape[1], shape[0]}, {1, shape[1]});
    CHECK(result("Transpose", {counting(shape)}).to_integers() == expected);
  }
}

}  // namespace
}  // namespace opfit
