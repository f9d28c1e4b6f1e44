// An Argument is one input of a node: absent, constant, or computed at run time.
//
// A default stands in for an absent argument alone, and nothing stands in for a computed one: an
// empty result always means that no rule, rewrite or kernel may count on the elements.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/analysis/analysis.h"

namespace opfit {

class Argument {
 public:
  // `is_real` says that it holds floats that are no quantized tensor's.
  Argument(const Analysis& analysis, ValueId value, bool is_real = false)
      : analysis_(&analysis), value_(value), is_real_(is_real) {}

  bool is_absent() const { return value_ == kAbsent; }
  bool is_computed() const { return !is_absent() && !analysis_->constants().contains(value_); }

  // Of one that must be there. Empty too if opfit cannot compute it, or it is too large.
  std::optional<Tensor> tensor(std::int64_t most_elements = kMostFoldedElements) const;
  std::optional<std::vector<double>> numbers() const;
  // The same, but only if it is real.
  std::optional<std::vector<double>> reals() const;
  std::optional<double> scalar() const;

  // Of an optional one.
  std::optional<std::vector<double>> numbers_or(std::vector<double> if_absent) const;
  std::optional<std::vector<double>> reals_or(std::vector<double> if_absent) const;
  std::optional<Shape> integers_or(Shape if_absent) const;
  std::optional<double> number_or(double if_absent) const;

  // Whether it is known to hold nothing but zeros, which an absent one stands for.
  bool is_zero() const;

 private:
  const Analysis* analysis_;
  ValueId value_;
  bool is_real_;
};

}  // namespace opfit
