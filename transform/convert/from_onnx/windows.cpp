#include "transform/convert/from_onnx/windows.h"

#include <algorithm>
#include <ranges>

#include "core/ops/call.h"

namespace opfit::conversion::from_onnx {

LiteWindow::LiteWindow(const Translator& from, const Held& x, const Held& weights)
    : input(ops::extents(x.shape(), 2, x.rank())), is_a_row(x.rank() == 3) {
  const Shape sizes = weights.is_absent() ? from.node().integers("kernel_shape")
                                          : ops::extents(weights.shape(), 2, weights.rank());
  static_cast<ops::Window&>(*this) = from.layer().traits->has(ops::kTransposed)
                                         ? ops::transposed_window(from.node(), sizes, input)
                                         : ops::sliding_window(from.node(), sizes, input);
  if (!is_a_row) return;
  for (Shape* ones : {&kernel, &strides, &dilations, &output, &input})
    ones->insert(ones->begin(), 1);
  for (Shape* zeros : {&pads_begin, &pads_end}) zeros->insert(zeros->begin(), 0);
}

std::int64_t LiteWindow::overhang(std::size_t axis) const {
  const std::int64_t covered = ((output[axis] - 1) * strides[axis]) + reach(axis);
  return std::max<std::int64_t>(covered - pads_begin[axis] - input[axis], 0);
}

bool LiteWindow::is_valid() const {
  return std::ranges::all_of(std::views::iota(std::size_t{0}, axes()), [&](std::size_t axis) {
    return pads_begin[axis] == 0 && overhang(axis) == 0;
  });
}

bool LiteWindow::is_same() const {
  return std::ranges::all_of(std::views::iota(std::size_t{0}, axes()), [&](std::size_t axis) {
    const std::int64_t total = ((output[axis] - 1) * strides[axis]) + reach(axis) - input[axis];
    return output[axis] == (input[axis] + strides[axis] - 1) / strides[axis] &&
           pads_begin[axis] == std::max<std::int64_t>(total, 0) / 2;
  });
}

Held LiteWindow::entering(LiteAssembly& out, const Held& x) const {
  Shape shape = x.shape();
  if (is_a_row) shape.insert(shape.begin() + 2, 1);
  return out.transposed(reshaped(x, shape), channels_last(std::ssize(shape)));
}

Held LiteWindow::leaving(LiteAssembly& out, const Held& y) const {
  const Held map = out.transposed(y, inverse(channels_last(y.rank())));
  return is_a_row ? reshaped(map, {map.shape()[0], map.shape()[1], map.shape()[3]}) : map;
}

Held LiteWindow::padded(LiteAssembly& out, const Held& x, double value) const {
  Shape before(x.rank());
  Shape after(x.rank());
  for (std::size_t axis = 0; axis < axes(); ++axis) {
    before[axis + 1] = pads_begin[axis];
    after[axis + 1] = overhang(axis);
  }
  out.favour({});
  return out.padded(out.settled(x), before, after, value);
}

Shape LiteWindow::result_shape(const Held& x, std::int64_t channels) const {
  return ops::joined(ops::joined({x.shape()[0]}, output), {channels});
}

Attributes LiteWindow::options(bool is_same) const {
  Attributes stated{{"padding", std::string(is_same ? "SAME" : "VALID")},
                    {"stride_h", strides.end()[-2]},
                    {"stride_w", strides.back()}};
  if (axes() == 3) stated.emplace_back("stride_d", strides[0]);
  return stated;
}

}  // namespace opfit::conversion::from_onnx
