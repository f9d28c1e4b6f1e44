// Broadcasting and strided access, without a template for each element type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "core/base/tensor.h"

namespace opfit::ops {

// For each axis, how many elements lie between neighbours.
using Strides = std::vector<std::int64_t>;

Strides dense_strides(const Shape& shape);
// These throw if the shapes do not broadcast: against each other, and one way.
Shape broadcast_shape(const Shape& first, const Shape& second);
Strides broadcast_strides(const Shape& from, const Shape& to);

// Visits the positions of a shape in row-major order, in runs that are as long as possible, and
// follows where each operand has its element for them:
//
//   for (Walk walk(shape, {strides}); walk.next();)
//     for (i = 0; i < walk.length(); ++i) y[walk.begin() + i] = x[walk.at(0, i)];
class Walk {
 public:
  static constexpr std::size_t kMostOperands = 3;

  Walk(const Shape& shape, std::initializer_list<Strides> operands);

  bool next();
  std::int64_t begin() const { return begin_; }
  std::int64_t length() const { return run_.extent; }
  std::int64_t step(std::size_t operand) const { return run_.strides[operand]; }
  std::int64_t at(std::size_t operand, std::int64_t index) const {
    return offsets_[operand] + (index * step(operand));
  }

 private:
  using PerOperand = std::array<std::int64_t, kMostOperands>;
  struct Axis {
    std::int64_t extent = 1;
    PerOperand strides{};
    std::int64_t position = 0;
  };

  void add_inner_axis(const Axis& inner);
  void advance();

  std::vector<Axis> outer_;
  Axis run_;
  PerOperand offsets_{};
  std::int64_t size_;
  std::int64_t begin_ = 0;
  bool started_ = false;
};

}  // namespace opfit::ops
