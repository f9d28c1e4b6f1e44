// Resize. ONNX has many ways to say where a cell comes from, so it is the cells that are compared
// with what TFLite's operators would give.
#include <algorithm>
#include <array>

#include "core/base/transformed.h"
#include "core/ops/call.h"
#include "transform/convert/from_onnx/rules.h"
#include "transform/convert/grid.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr auto kGrids = std::to_array<Grid>({{false, false}, {false, true}, {true, false}});

// For each axis.
std::vector<Cells> cells_of(Translator& from, const Held& x) {
  const Node& node = from.node();
  if (ops::crops(node) || node.text("keep_aspect_ratio_policy", "stretch") != "stretch")
    refuse("Resize that crops, or keeps the aspect ratio");
  const std::size_t index = ops::scales_input(node);
  std::vector<double> scales =
      from.has(index) ? from.setting(index).to_doubles() : std::vector<double>();
  if (const auto* listed = node.find<std::vector<float>>("scales"))
    scales.assign(listed->begin(), listed->end());
  Shape named = ops::checked_axes(node.integers("axes"), x.rank());
  if (named.empty()) named = ops::first_integers(x.rank());
  const bool aligns_corners = node.text("coordinate_transformation_mode", "") == "align_corners";
  std::vector<Cells> cells(x.rank());
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    ops::ResizedAxis resized{x.shape()[axis], from.shape()[axis]};
    resized.exact_output = static_cast<float>(resized.output);
    resized.scale = resized.exact_output / static_cast<float>(resized.input);
    if (const auto at = static_cast<std::size_t>(place_of(axis, named)); at < scales.size()) {
      resized.scale = static_cast<float>(scales[at]);
      if (!aligns_corners) resized.exact_output = resized.scale * static_cast<float>(resized.input);
    }
    if (resized.scale != 1 || resized.output != resized.input)
      cells[axis] = ops::resampling_taps(node, resized);
  }
  return cells;
}

Held resampled(LiteAssembly& out, const Held& x, std::int64_t axis, const Cells& cells,
               bool is_nearest) {
  if (is_nearest)
    return out.gathered(
        x, axis, out.int32s(transformed(cells, [](const auto& taps) { return taps[0].index; })));
  const std::int64_t extent = x.shape()[axis];
  std::vector<double> weights(cells.size() * extent);
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (const ops::Tap& tap : cells[cell]) weights[(cell * extent) + tap.index] += tap.weight;
  }
  const Order order = ending_in(axis, ops::first_integers(x.rank()));
  const Held matrix = out.numbers(DType::kFloat32, {std::ssize(cells), extent}, weights);
  return out.transposed(dense(out, out.transposed(x, order), matrix, {}), inverse(order));
}

// Absent unless one of TFLite's grids gives those cells.
Held by_operator(Translator& from, const Held& x, const std::vector<Cells>& cells,
                 bool is_nearest) {
  LiteAssembly& out = from.out;
  // The height and the width are the last two axes, or the two before the last.
  const std::int64_t width =
      x.rank() == 4 && cells[3].empty() && !cells[1].empty() ? 2 : x.rank() - 1;
  const auto is_fit = [&](const Grid& grid) {
    for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
      const bool is_spatial = axis == width || (x.rank() == 4 && axis == width - 1);
      if (!cells[axis].empty() &&
          !(is_spatial && grid.gives(cells[axis], is_nearest, x.shape()[axis])))
        return false;
    }
    return true;
  };
  const std::string_view stated = from.node().text("coordinate_transformation_mode", "half_pixel");
  const auto* grid = std::ranges::find_if(
      kGrids, [&](const Grid& one) { return one.name() == stated && is_fit(one); });
  if (grid == kGrids.end()) grid = std::ranges::find_if(kGrids, is_fit);
  if (grid == kGrids.end() || (x.rank() != 3 && x.rank() != 4)) return {};
  const Order order =
      x.rank() == 4 && width == 2 ? ops::first_integers(4) : channels_last(x.rank());
  const auto as_map = [&](Shape shape) {
    if (shape.size() == 3) shape.insert(shape.begin() + 1, 1);
    return shape;
  };
  const Shape result = permuted(from.shape(), order);
  const Shape shape = as_map(result);
  const Held y = out.add(is_nearest ? "RESIZE_NEAREST_NEIGHBOR" : "RESIZE_BILINEAR",
                         {reshaped(out.transposed(x, order), as_map(permuted(x.shape(), order))),
                          out.int32s({shape[1], shape[2]})},
                         {shape, x.format},
                         {{"align_corners", std::int64_t{grid->aligns_corners}},
                          {"half_pixel_centers", std::int64_t{grid->has_half_pixels}}});
  return out.transposed(reshaped(y, result), inverse(order));
}

Held resize(Translator& from) {
  const std::string_view mode = from.node().text("mode", "nearest");
  const bool is_nearest = mode == "nearest";
  Held x = from.data();
  const bool are_integers = is_integer(from.type());
  if (are_integers && !is_nearest && !x.format.is_quantized())
    refuse("interpolating plain integers");
  if (!are_integers && !is_nearest && !from.wanted().is_quantized()) x = from.out.as_floats(x);
  const std::vector<Cells> cells = cells_of(from, x);
  if (std::ranges::all_of(cells, &Cells::empty)) return x;
  if (mode != "cubic" && x.format.is_real()) {
    if (const Held y = by_operator(from, x, cells, is_nearest); !y.is_absent()) return y;
  }
  const Format format = x.format;
  for (std::int64_t axis = 0; axis < x.rank(); ++axis) {
    if (!cells[axis].empty()) x = resampled(from.out, x, axis, cells[axis], is_nearest);
  }
  return are_integers ? from.out.as(x, format) : x;
}

}  // namespace

void add_resize_rules(Rules& rules) { rules.emplace("Resize", resize); }

}  // namespace opfit::conversion::from_onnx
