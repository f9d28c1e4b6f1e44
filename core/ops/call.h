// What an operator is given, and the checks that operators share. Nothing in a Call is trusted.
#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/tensor.h"
#include "core/model/graph.h"
#include "core/ops/evaluate.h"

namespace opfit::ops {

using Outputs = std::vector<Tensor>;
using Integers = std::vector<std::int64_t>;

struct Call {
  const Node& node;
  Inputs inputs;

  // Throws if the input is left out.
  const Tensor& input(std::size_t index) const;
  const Tensor* optional(std::size_t index) const {
    return index < inputs.size() ? inputs[index] : nullptr;
  }
  bool wants_output(std::size_t index) const { return node.output(index) != kAbsent; }

  // Throws if the attribute is missing.
  std::int64_t required_integer(std::string_view attribute) const;
  // A list that older opsets hold in an attribute and newer ones in an input.
  std::optional<Integers> list(std::string_view attribute, std::size_t index) const;
  Integers required_list(std::string_view attribute, std::size_t index) const;
  // The `axis` attribute, counted from the front of the first input.
  std::int64_t axis(std::int64_t otherwise) const;
};

[[noreturn]] void throw_formatted(fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw_formatted(format.get(), fmt::make_format_args(arguments...));
}

// A text attribute, which is the first of `choices` if it is missing. Throws if it is none of them.
std::string_view choice(const Node& node, std::string_view attribute,
                        std::initializer_list<std::string_view> choices);

// "[1, -1, 4]".
std::string listed(std::span<const std::int64_t> values);

void require_same_type(const Tensor& first, const Tensor& second);
void require_float(const Tensor& tensor);
void require_type(const Tensor& tensor, DType type, std::string_view role);
void require_rank(const Tensor& tensor, std::int64_t rank, std::string_view role);
void require_rank_from(const Tensor& tensor, std::int64_t least, std::string_view role);
void require_shape(const Tensor& tensor, const Shape& shape, std::string_view role);

// Throws unless the sizes add up to `extent` and none is negative.
void require_parts(const Integers& sizes, std::int64_t extent);

// These throw if the tensor has another type or size than the name says.
Integers integers_of(const Tensor& tensor, std::string_view role);
Tensor scalar_of(const Tensor& tensor, std::string_view role);
std::int64_t integer_of(const Tensor& tensor, std::string_view role);
double real_of(const Tensor& tensor, std::string_view role);

// These count from the front, and throw if out of range or, for axes, repeated.
std::int64_t checked_axis(std::int64_t axis, std::int64_t rank);
Integers checked_axes(Integers axes, std::int64_t rank);
std::int64_t checked_index(std::int64_t index, std::int64_t extent);

// These throw on overflow.
std::int64_t checked_sum(std::int64_t first, std::int64_t second);
std::int64_t checked_product(std::int64_t first, std::int64_t second);

// 0, 1, ..., count - 1.
Integers first_integers(std::int64_t count);
// The extents of the axes from `begin` up to `end`, and their product.
Shape extents(const Shape& shape, std::int64_t begin, std::int64_t end);
std::int64_t volume(const Shape& shape, std::int64_t begin, std::int64_t end);
Shape joined(Shape front, const Shape& back);

// A tensor for a caller that writes every element, without the cost of zeroing it first.
Tensor unfilled(DType type, Shape shape);

}  // namespace opfit::ops
