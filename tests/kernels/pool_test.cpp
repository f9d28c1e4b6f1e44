#include "core/kernels/layers/pool.h"

#include <cmath>

#include "core/kernels/layers/transpose.h"
#include "kernels/random_data.h"

namespace opfit::kernels {
namespace {

// Each window holds a pixel.
WindowAxis any_pooled_axis(RandomData& random) {
  WindowAxis axis{.kernel = random.between(1, 4),
                  .stride = random.between(1, 3),
                  .dilation = random.between(1, 2)};
  const std::int64_t span = ((axis.kernel - 1) * axis.dilation) + 1;
  axis.input = span + random.between(0, 12);
  axis.pad_begin = random.between(0, span - 1);
  axis.pad_end = random.between(0, span - 1);
  axis.output = ((axis.input + axis.pad_begin + axis.pad_end - span) / axis.stride) + 1;
  return axis;
}

// What `pool` gives for each channel of one image, less the zero point, as channels-last.
template <class Pool>
std::vector<float> by_the_reference(const Images& x, Pool pool) {
  std::vector<float> plane(x.height.input * x.width.input);
  std::vector<float> pooled(x.height.output * x.width.output);
  std::vector<float> y(pooled.size() * x.channels);
  for (std::int64_t channel = 0; channel < x.channels; ++channel) {
    for (std::int64_t pixel = 0; pixel < std::ssize(plane); ++pixel) {
      plane[pixel] = value_at(x.data, x.element, (pixel * x.channels) + channel) - x.zero_point;
    }
    pool(Geometry{WindowAxis{}, x.height, x.width}, plane.data(), pooled.data());
    for (std::size_t pixel = 0; pixel < pooled.size(); ++pixel) {
      y[(pixel * x.channels) + channel] = pooled[pixel];
    }
  }
  return y;
}

template <class Check>
void for_random_images(Check check) {
  for (unsigned seed = 0; seed < 36; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const Element element = seed % 3 == 0 ? Element::kFloat : random.byte_element();
    Images x{element,
             nullptr,
             1,
             any_pooled_axis(random),
             any_pooled_axis(random),
             random.between(1, 140),
             random.zero_point(element)};
    const Array<std::byte> data =
        random.elements(element, x.height.input * x.width.input * x.channels);
    x.data = data.bytes();
    check(x, random);
  }
}

TEST_CASE("a pool's largest values are the reference's") {
  for_random_images([](const Images& x, RandomData&) {
    const std::vector<float> expected =
        by_the_reference(x, [](const Geometry& geometry, const float* from, float* to) {
          max_pool(geometry, 1, from, to, nullptr);
        });
    const std::vector<std::byte> y = on_every_machine<std::byte>(
        std::ssize(expected) * x.element_bytes(),
        [&](const Machine& machine, std::byte* to) { pool_largest(machine, x, to); });
    std::int64_t index = 0;
    CHECK(std::ranges::all_of(expected, [&](float largest) {
      return value_at(y.data(), x.element, index++) - x.zero_point == largest;
    }));
  });
}

TEST_CASE("a pool's means are the reference's") {
  for_random_images([](const Images& x, RandomData& random) {
    const auto divisor = static_cast<Divisor>(random.between(0, 2));
    const std::vector<float> expected =
        by_the_reference(x, [&](const Geometry& geometry, const float* from, float* to) {
          average_pool(geometry, 1, divisor, from, to);
        });
    Chain chain;
    chain.head();
    chain.finish();
    const std::vector<float> y =
        on_every_machine<float>(std::ssize(expected), [&](const Machine& machine, std::byte* to) {
          pool_means(machine, x, 1, divisor, chain, {{}, to, x.channels});
        });
    CHECK(
        std::ranges::equal(y, expected, [](float a, float b) { return std::fabs(a - b) < 1e-6F; }));
  });
}

TEST_CASE("a transposition moves every element, whatever its width") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    Matrices x{nullptr, random.between(1, 2), random.one_of({1, 3, 16, 37, 150}),
               random.one_of({1, 3, 16, 37, 150}), std::int64_t{1} << (seed % 4)};
    const std::int64_t size = x.rows * x.columns;
    const std::int64_t bytes = x.count * size * x.element_bytes;
    const Array<std::byte> data = random.elements(Element::kUint8, bytes);
    x.data = data.bytes();
    std::vector<std::byte> expected(bytes);
    for (std::int64_t index = 0; index < x.count * size; ++index) {
      const std::int64_t to =
          (index / size * size) + (index % x.columns * x.rows) + (index % size / x.columns);
      std::copy_n(x.data + (index * x.element_bytes), x.element_bytes,
                  &expected[to * x.element_bytes]);
    }
    CHECK((on_every_machine<std::byte>(bytes, [&](const Machine& machine, std::byte* y) {
             transpose(machine, x, y);
           }) == expected));
  }
}

}  // namespace
}  // namespace opfit::kernels
