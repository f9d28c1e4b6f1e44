#include "core/kernels/matrix.h"

#include <algorithm>

#include "core/kernels/panel.h"

namespace opfit::kernels {

template <class T>
void multiply_matrices(const MatrixSizes& sizes, MatrixView<T> a, MatrixView<T> b, SumOf<T>* y) {
  Panel<T> panel;
  for (std::int64_t column = 0; column < sizes.columns; column += panel.kWidth) {
    panel.width = std::min(panel.kWidth, sizes.columns - column);
    for (std::int64_t first = 0; first < sizes.depth; first += panel.kDepth) {
      panel.depth = std::min(panel.kDepth, sizes.depth - first);
      for (std::int64_t k = 0; k < panel.depth; ++k) {
        for (std::int64_t j = 0; j < panel.width; ++j) {
          panel.cells[k][j] = b.at(first + k, column + j);
        }
      }
      multiply_add(a.from(0, first), sizes.rows, panel, y + column, sizes.columns);
    }
  }
}

template void multiply_matrices(const MatrixSizes&, MatrixView<float>, MatrixView<float>, float*);
template void multiply_matrices(const MatrixSizes&, MatrixView<double>, MatrixView<double>,
                                double*);
template void multiply_matrices(const MatrixSizes&, MatrixView<std::int16_t>,
                                MatrixView<std::int16_t>, std::int32_t*);
template void multiply_matrices(const MatrixSizes&, MatrixView<std::uint64_t>,
                                MatrixView<std::uint64_t>, std::uint64_t*);

}  // namespace opfit::kernels
