// The one loop behind Transpose, Slice, Split, Expand and Tile.
#include <algorithm>

#include "core/kernels/square.h"
#include "core/ops/rearrange.h"

namespace opfit::ops {
namespace {

using kernels::Square;

// With the distance between neighbours in the source and in the copy, in elements.
struct Axis {
  std::int64_t extent = 1;
  std::int64_t from = 0;
  std::int64_t to = 0;
};

// Without the axes of one element, and with neighbours joined where they can be. At least two.
std::vector<Axis> simplified(const Shape& shape, const Strides& strides) {
  const Strides dense = dense_strides(shape);
  std::vector<Axis> axes;
  for (std::size_t index = 0; index < shape.size(); ++index) {
    Axis axis{shape[index], strides[index], dense[index]};
    if (axis.extent == 1) continue;
    if (!axes.empty() && axes.back().from == axis.from * axis.extent) {
      axis.extent *= axes.back().extent;
      axes.pop_back();
    }
    axes.push_back(axis);
  }
  while (axes.size() < 2) axes.insert(axes.begin(), Axis{});
  return axes;
}

// The source is dense along `rows` and the copy along `columns`. Both hold a square; the last
// square of each overlaps the one before it. Tiles keep both sides in the second-level cache.
template <class T>
void transpose_plane(const T* from, Axis rows, Axis columns, T* to) {
  constexpr std::int64_t kSide = Square<T>::kSide;
  constexpr std::int64_t kTile = 256;
  for (std::int64_t left = 0; left < columns.extent; left += kTile) {
    for (std::int64_t top = 0; top < rows.extent; top += kTile) {
      for (std::int64_t j = left; j < std::min(left + kTile, columns.extent); j += kSide) {
        const std::int64_t column = std::min(j, columns.extent - kSide);
        for (std::int64_t i = top; i < std::min(top + kTile, rows.extent); i += kSide) {
          const std::int64_t row = std::min(i, rows.extent - kSide);
          Square<T>::transpose(from + (column * columns.from) + row, columns.from,
                               to + (row * rows.to) + column, rows.to);
        }
      }
    }
  }
}

// In stretches of `inner` that stay in the cache while `outer` goes round.
template <class T>
void copy_elements(const T* from, Axis outer, Axis inner, T* to) {
  constexpr std::int64_t kStretch = 512;
  for (std::int64_t first = 0; first < inner.extent; first += kStretch) {
    const std::int64_t end = std::min(first + kStretch, inner.extent);
    for (std::int64_t i = 0; i < outer.extent; ++i) {
      const T* source = from + (i * outer.from);
      T* target = to + (i * outer.to);
#pragma GCC unroll 4
      for (std::int64_t j = first; j < end; ++j) target[j * inner.to] = source[j * inner.from];
    }
  }
}

template <class T>
void copy_plane(const T* from, Axis rows, Axis columns, T* to) {
  constexpr std::int64_t kShort = 8;
  constexpr std::int64_t kWidth = sizeof(T);
  if (columns.from == 1) {
    copy_rows(reinterpret_cast<std::byte*>(to), rows.to * kWidth,
              reinterpret_cast<const std::byte*>(from), rows.from * kWidth, rows.extent,
              columns.extent * kWidth);
  } else if (rows.from == 1 && std::min(rows.extent, columns.extent) >= Square<T>::kSide) {
    transpose_plane(from, rows, columns, to);
  } else if (columns.extent < std::min(kShort, rows.extent)) {
    copy_elements(from, columns, rows, to);
  } else if (columns.from == 0) {
    for (std::int64_t i = 0; i < rows.extent; ++i) {
      std::fill_n(to + (i * rows.to), columns.extent, from[i * rows.from]);
    }
  } else {
    copy_elements(from, rows, columns, to);
  }
}

Axis taken_out(std::vector<Axis>& axes, std::vector<Axis>::iterator which) {
  const Axis axis = *which;
  axes.erase(which);
  return axis;
}

Walk walk_over(const std::vector<Axis>& axes) {
  Shape shape;
  Strides from;
  Strides to;
  for (const Axis& axis : axes) {
    shape.push_back(axis.extent);
    from.push_back(axis.from);
    to.push_back(axis.to);
  }
  return {shape, {from, to}};
}

}  // namespace

Tensor strided_copy(const Tensor& x, const Shape& shape, const Strides& strides,
                    std::int64_t first) {
  Tensor y = unfilled(x.type(), shape);
  if (y.size() == 0) return y;
  std::vector<Axis> axes = simplified(shape, strides);
  const Axis columns = taken_out(axes, axes.end() - 1);
  // The rows are the axis along which the source is dense, or else the next one out.
  const Axis rows =
      taken_out(axes, std::ranges::find(axes.begin(), axes.end() - 1, 1, &Axis::from));
  visit_width(x, [&]<class T>(std::type_identity<T>) {
    const T* from = x.values<T>().data() + first;
    T* to = y.mutable_values<T>().data();
    for (Walk walk = walk_over(axes); walk.next();) {
      for (std::int64_t i = 0; i < walk.length(); ++i) {
        copy_plane(from + walk.at(0, i), rows, columns, to + walk.at(1, i));
      }
    }
  });
  return y;
}

}  // namespace opfit::ops
