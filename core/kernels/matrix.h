// The reference matrix product.
//
// 8-bit operands come as int16 with their zero point subtracted, and sum in int32. That serves
// every mix of signs and of zero points exactly, and makes padding a plain zero.
#pragma once

#include <cstdint>
#include <type_traits>

namespace opfit::kernels {

template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, std::int16_t>, std::int32_t, T>;

template <class T>
struct MatrixView {
  const T* data;
  std::int64_t row_stride;
  std::int64_t column_stride;

  const T& at(std::int64_t row, std::int64_t column) const {
    return data[(row * row_stride) + (column * column_stride)];
  }
  MatrixView from(std::int64_t row, std::int64_t column) const {
    return {&at(row, column), row_stride, column_stride};
  }
};

struct MatrixSizes {
  std::int64_t rows;
  std::int64_t depth;
  std::int64_t columns;
};

// y += a * b, where y is dense. T is float, double, int16 or uint64. Integers wrap.
template <class T>
void multiply_matrices(const MatrixSizes& sizes, MatrixView<T> a, MatrixView<T> b, SumOf<T>* y);

}  // namespace opfit::kernels
