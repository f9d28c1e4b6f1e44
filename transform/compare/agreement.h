#pragma once

#include <cstdint>
#include <limits>

#include "core/base/tensor.h"

namespace opfit {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

// How close a tensor is to a reference. No figure is ever NaN, so `sqnr_db >= floor` is a safe
// test. The defaults are those of equal tensors.
struct Agreement {
  // 10 log10(sum of reference² / sum of difference²). -infinity if only the reference is all zeros.
  double sqnr_db = kInfinity;
  double cosine = 1;  // 0 if just one tensor is all zeros
  double largest_error = 0;
  double largest_value = 0;    // the reference's largest finite magnitude
  std::int64_t unmatched = 0;  // elements that are NaN or infinite in one, and not so in the other
  bool same_shape = true;
  std::int64_t differing = 0;  // elements, with the unmatched ones
  std::int64_t nans = 0;       // elements that are NaN in both
  std::int64_t reference_nans = 0;
  bool is_blank = false;  // they are equal, but only in being empty or infinite throughout

  bool is_exact() const { return sqnr_db == kInfinity; }
  // Whether the SQNR, cosine and error come from the elements, and are not just the worst possible.
  bool is_measured() const { return same_shape && unmatched == 0 && nans == 0; }
};

// Elements are compared as numbers, whatever their types; those of a type without arithmetic, such
// as float8, only match if their bits do. Sequences are compared item by item, as one tensor.
//
// Empty tensors of one shape are equal, and so is an infinity that both have in one place. NaN
// equals nothing. With different shapes, any NaN or any unmatched element, the SQNR is -infinity,
// the cosine 0 and the largest error infinite.
Agreement agreement(const Tensor& reference, const Tensor& other);

// A NaN equals nothing, so a reference that holds one shows nothing.
bool has_nan(const Tensor& tensor);

}  // namespace opfit
