#include "core/kernels/layers/convolve.h"

#include <cmath>

#include "core/kernels/convolution.h"
#include "kernels/random_data.h"

namespace opfit::kernels {
namespace {

struct Form {
  std::int64_t images = 1;
  std::int64_t groups = 1;
  std::int64_t inputs;
  std::int64_t outputs;
  WindowAxis height;
  WindowAxis width;
};

WindowAxis with_output(WindowAxis axis) {
  const std::int64_t span = ((axis.kernel - 1) * axis.dilation) + 1;
  axis.input = std::max(axis.input, span - axis.pad_begin - axis.pad_end);
  axis.output = ((axis.input + axis.pad_begin + axis.pad_end - span) / axis.stride) + 1;
  return axis;
}

WindowAxis any_axis(RandomData& random) {
  return with_output({.input = random.between(1, 13),
                      .kernel = random.one_of({1, 1, 2, 3, 3, 5}),
                      .stride = random.one_of({1, 1, 2, 3}),
                      .dilation = random.one_of({1, 1, 2, 3}),
                      .pad_begin = random.one_of({0, 0, 1, 4}),
                      .pad_end = random.one_of({0, 0, 1, 4})});
}

// One convolution with its data, by the reference and by the kernel sets.
class Case {
 public:
  Case(const Form& form, RandomData& random, bool in_floats)
      : form_(form),
        x_element_(in_floats ? Element::kFloat : random.byte_element()),
        w_element_(in_floats ? Element::kFloat : random.byte_element()),
        x_(random.elements(x_element_, x_count())),
        w_(random.elements(w_element_, channels() * filter_size())),
        x_zero_point_(random.zero_point(x_element_)) {
    const bool is_symmetric = w_element_ == Element::kInt8 && random.between(0, 1) == 0;
    for (std::int64_t channel = 0; channel < channels(); ++channel) {
      w_zero_points_.push_back(is_symmetric ? 0 : random.zero_point(w_element_));
      bias_.push_back(in_floats ? 0 : random.between(-9999, 9999));
    }
  }

  // So that each product is -255 * 255.
  void make_extreme() {
    x_element_ = w_element_ = Element::kUint8;
    std::fill_n(x_.bytes(), x_count(), std::byte{255});
    std::fill_n(w_.bytes(), channels() * filter_size(), std::byte{0});
    x_zero_point_ = 0;
    std::ranges::fill(w_zero_points_, 255);
  }

  Method method(const KernelSet& set) const { return PackedFilters(set, filters()).method; }

  void check_integers() const { CHECK((computed<std::int32_t>() == expected<std::int16_t>())); }

  void check_floats() const {
    CHECK(std::ranges::equal(computed<float>(), expected<float>(),
                             [](float a, float b) { return std::fabs(a - b) < 1e-4F; }));
  }

 private:
  std::int64_t channels() const { return form_.groups * form_.outputs; }
  std::int64_t filter_size() const {
    return form_.inputs * form_.height.kernel * form_.width.kernel;
  }
  std::int64_t x_count() const {
    return form_.images * form_.height.input * form_.width.input * form_.groups * form_.inputs;
  }
  std::int64_t y_pixels() const { return form_.height.output * form_.width.output; }

  Filters filters() const {
    return {.element = w_element_,
            .data = w_.bytes(),
            .groups = {form_.groups, form_.outputs * filter_size()},
            .outputs = {form_.outputs, filter_size()},
            .inputs = {form_.inputs, form_.height.kernel * form_.width.kernel},
            .height = {form_.height.kernel, form_.width.kernel},
            .width = {form_.width.kernel, 1},
            .is_dilated = form_.width.dilation > 1,
            .zero_points = w_zero_points_};
  }

  template <class T>
  std::vector<T> computed() const {
    Chain chain;
    chain.head();
    chain.finish();
    const Images x{x_element_,   x_.bytes(),  form_.images,
                   form_.height, form_.width, form_.groups * form_.inputs,
                   x_zero_point_};
    return on_every_machine<T>(
        form_.images * y_pixels() * channels(), [&](const Machine& machine, std::byte* y) {
          convolve(machine,
                   {x, PackedFilters(*machine.set, filters()), bias_, chain, {{}, y, channels()}});
        });
  }

  // The index in channels-first of element `index` in channels-last.
  static std::int64_t planar(std::int64_t index, std::int64_t pixels, std::int64_t depth) {
    return (index / (pixels * depth) * pixels * depth) + (index % depth * pixels) +
           (index / depth % pixels);
  }

  template <class T>
  std::vector<SumOf<T>> expected() const {
    std::vector<T> x(x_count());
    for (std::int64_t index = 0; index < x_count(); ++index) {
      x[planar(index, form_.height.input * form_.width.input, form_.groups * form_.inputs)] =
          value_at(x_.bytes(), x_element_, index) - x_zero_point_;
    }
    std::vector<T> w(channels() * filter_size());
    for (std::int64_t index = 0; index < std::ssize(w); ++index) {
      w[index] = value_at(w_.bytes(), w_element_, index) - w_zero_points_[index / filter_size()];
    }
    std::vector<SumOf<T>> y(form_.images * channels() * y_pixels());
    convolve(Convolution{form_.images,
                         form_.groups,
                         form_.inputs,
                         form_.outputs,
                         {WindowAxis{}, form_.height, form_.width}},
             x.data(), w.data(), y.data());
    std::vector<SumOf<T>> result(y.size());
    for (std::int64_t index = 0; index < std::ssize(y); ++index) {
      result[index] = y[planar(index, y_pixels(), channels())] + bias_[index % channels()];
    }
    return result;
  }

  Form form_;
  Element x_element_;
  Element w_element_;
  Array<std::byte> x_;
  Array<std::byte> w_;
  std::int32_t x_zero_point_;
  std::vector<std::int32_t> w_zero_points_;
  std::vector<std::int32_t> bias_;
};

template <class MakeForm>
void check_forms(unsigned seeds, MakeForm make_form) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomData random(seed);
    const Form form = make_form(random);
    Case(form, random, false).check_integers();
    if (seed % 4 == 0) Case(form, random, true).check_floats();
  }
}

TEST_CASE("dense convolutions are exact over odd sizes, strides, dilations and paddings") {
  check_forms(120, [](RandomData& random) {
    return Form{random.between(1, 2),  random.one_of({1, 1, 3}),
                random.between(1, 11), random.one_of({1, 7, 16, 21, 35, 50, 70}),
                any_axis(random),      any_axis(random)};
  });
}

TEST_CASE("matrix products are exact at sizes around the tiles' and the blocks'") {
  check_forms(60, [](RandomData& random) {
    const std::int64_t rows = random.one_of({random.between(1, 14), 47, 49, 73, 200});
    return Form{1,
                1,
                random.one_of({random.between(1, 70), random.between(1, 70), 512}),
                random.between(1, 200),
                with_output({.input = rows}),
                {}};
  });
}

TEST_CASE("depthwise convolutions are exact") {
  check_forms(60, [](RandomData& random) {
    return Form{
        random.between(1, 2), random.one_of({2, 9, 16, 33, 64, 100, 131}), 1, 1, any_axis(random),
        any_axis(random)};
  });
}

TEST_CASE("3x3 convolutions are exact, by Winograd's method where a set has it") {
  check_forms(20, [](RandomData& random) {
    const auto axis = [&] {
      return with_output({.input = random.between(5, 22),
                          .kernel = 3,
                          .pad_begin = random.between(0, 2),
                          .pad_end = random.between(0, 1)});
    };
    return Form{1,
                random.one_of({1, 1, 2}),
                random.one_of({16, 18, 22}),
                random.one_of({16, 32, 80}),
                axis(),
                axis()};
  });
}

TEST_CASE("the largest sums are exact on either side of the limit of Winograd's method") {
  RandomData random(0);
  const WindowAxis axis = with_output({.input = 7, .kernel = 3});
  for (const std::int64_t inputs : {916, 920}) {
    Case largest({.inputs = inputs, .outputs = 16, .height = axis, .width = axis}, random, false);
    largest.make_extreme();
    CHECK(largest.method(kScalarSet) == (inputs == 916 ? Method::kWinograd : Method::kDense));
    largest.check_integers();
  }
}

}  // namespace
}  // namespace opfit::kernels
