#include "core/analysis/argument.h"

#include <algorithm>

namespace opfit {

std::optional<Tensor> Argument::tensor(std::int64_t most_elements) const {
  return analysis_->constants().find(value_, most_elements);
}

std::optional<std::vector<double>> Argument::numbers() const {
  return analysis_->constants().numbers(value_, kMostFoldedElements);
}

std::optional<std::vector<double>> Argument::reals() const {
  return is_real_ ? numbers() : std::nullopt;
}

std::optional<double> Argument::scalar() const {
  if (is_absent() || analysis_->type(value_).elements() != 1) return std::nullopt;
  const std::optional<std::vector<double>> values = reals();
  return values ? std::optional(values->front()) : std::nullopt;
}

std::optional<std::vector<double>> Argument::numbers_or(std::vector<double> if_absent) const {
  return is_absent() ? std::optional(std::move(if_absent)) : numbers();
}

std::optional<std::vector<double>> Argument::reals_or(std::vector<double> if_absent) const {
  return is_absent() ? std::optional(std::move(if_absent)) : reals();
}

std::optional<Shape> Argument::integers_or(Shape if_absent) const {
  if (is_absent()) return if_absent;
  const std::optional<Tensor> found = tensor();
  return found && is_integer(found->type()) ? std::optional(found->to_integers()) : std::nullopt;
}

std::optional<double> Argument::number_or(double if_absent) const {
  const std::optional<std::vector<double>> values = numbers_or({if_absent});
  return values && values->size() == 1 ? std::optional(values->front()) : std::nullopt;
}

bool Argument::is_zero() const {
  const std::optional<std::vector<double>> values = numbers_or({0});
  return values && std::ranges::count(*values, 0) == std::ssize(*values);
}

}  // namespace opfit
