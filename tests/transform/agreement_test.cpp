#include "transform/compare/agreement.h"

#include <doctest/doctest.h>

#include <cmath>

#include "transform/floats.h"

namespace opfit {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

TEST_CASE("agreement gives SQNR, cosine and largest error") {
  const Agreement found = agreement(floats({3, -4}), floats({3, -3.5}));
  CHECK(found.sqnr_db == doctest::Approx(20));
  CHECK(found.cosine == doctest::Approx(23 / (5 * std::sqrt(21.25))));
  CHECK(found.largest_error == 0.5);
  CHECK(found.largest_value == 4);
  CHECK(found.differing == 1);
}

TEST_CASE("agreement reaches the last element of a long tensor") {
  std::vector<float> ones(2500, 1);
  const Tensor reference = floats(ones);
  ones.back() = 1.5;
  CHECK(agreement(reference, floats(ones)).sqnr_db == doctest::Approx(40));
}

TEST_CASE("equal numbers agree exactly, whatever their types") {
  CHECK(agreement(floats({1, 2}), Tensor::of<std::int64_t>({2}, {1, 2})).is_exact());
  CHECK(agreement(floats({0, 0}), floats({0, 0})).is_exact());
  CHECK(agreement(floats({}), floats({})).is_exact());
  CHECK(agreement(Tensor(), Tensor()).is_exact());
  CHECK(agreement(floats({kInfinity, 1}), floats({kInfinity, 1})).is_exact());
}

TEST_CASE("integers differ even where a double cannot tell them apart") {
  constexpr std::int64_t kLarge = std::int64_t{1} << 60;
  const Agreement found = agreement(Tensor::of<std::int64_t>({1}, {kLarge}),
                                    Tensor::of<std::int64_t>({1}, {kLarge + 1}));
  CHECK_FALSE(found.is_exact());
  CHECK(found.largest_error == 1);
}

TEST_CASE("NaN equals nothing") {
  const Agreement found = agreement(floats({kNan, 3, -4}), floats({kNan, 3, -3.5}));
  CHECK(found.sqnr_db == -kInfinity);
  CHECK(found.nans == 1);
  CHECK(agreement(floats({kNan}), floats({kNan})).sqnr_db == -kInfinity);
  CHECK(agreement(floats({kNan, 1}), floats({1, 1})).sqnr_db == -kInfinity);
}

TEST_CASE("what cannot be measured fails every floor") {
  for (const Tensor& other : {floats({kNan, 1}), floats({-kInfinity, 1}), floats({1, 1}),
                              floats({kInfinity}), Tensor::sequence({}), Tensor()}) {
    const Agreement found = agreement(floats({kInfinity, 1}), other);
    CHECK(found.sqnr_db == -kInfinity);
    CHECK(found.largest_error == kInfinity);
    CHECK(found.unmatched == (found.same_shape ? 1 : 0));
  }
  const Agreement from_zeros = agreement(floats({0}), floats({1}));
  CHECK(from_zeros.sqnr_db == -kInfinity);
  CHECK(from_zeros.cosine == 0);
}

TEST_CASE("a sequence is measured as one tensor") {
  const Tensor reference = Tensor::sequence({floats({3}), floats({-4})});
  CHECK(agreement(reference, Tensor::sequence({floats({3}), floats({-3.5})})).sqnr_db ==
        doctest::Approx(20));
  CHECK_FALSE(agreement(reference, Tensor::sequence({floats({3})})).same_shape);
}

}  // namespace
}  // namespace opfit
