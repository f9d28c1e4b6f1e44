// What onnxruntime still runs: operators that ONNX dropped, and its own forerunners of standard
// ones.
#include <algorithm>

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/evaluate.h"
#include "core/ops/infer.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

Tensor image_scaler(const Call& call) {
  require_rank(call.input(0), 4, "the input");
  const Tensor x = widened_float(call.input(0));
  Tensor y = multiply(x, cast(scalar(call.node.real("scale", 1)), x.type()));
  if (const auto* bias = call.node.find<std::vector<float>>("bias");
      bias != nullptr && !bias->empty()) {
    y = add(y, along_channels(cast(Tensor::of({std::ssize(*bias)}, *bias), x.type()), x));
  }
  return cast(y, call.input(0).type());
}

struct Cropping {
  std::int64_t first;
  std::optional<std::int64_t> count;  // empty if it depends on an unknown extent
};

// The border is left, top, right and bottom; a scale, if any, is the height and the width to keep.
Cropping crop_along(const Node& node, std::size_t axis, std::optional<std::int64_t> extent) {
  const Integers border = node.integers("border");
  const Integers scale = node.integers("scale");
  if (border.size() != 4 || (!scale.empty() && scale.size() != 2)) {
    fail("border must hold 4 numbers, and scale 2 or none");
  }
  const std::int64_t before = border[3 - axis];
  const std::int64_t after = border[5 - axis];
  const std::int64_t least = scale.empty() ? after : scale[axis - 2];
  if (std::min({before, after, least}) < 0 ||
      checked_sum(before, least) > extent.value_or(INT64_MAX)) {
    fail("the border {} and the scale {} do not fit the input", listed(border), listed(scale));
  }
  if (!scale.empty()) return {before, least};
  return {before, extent ? std::optional(*extent - before - after) : std::nullopt};
}

Tensor crop(const Call& call) {
  Tensor y = call.input(0);
  require_rank(y, 4, "the input");
  for (const std::int64_t axis : {2, 3}) {
    const Cropping kept = crop_along(call.node, axis, y.shape()[axis]);
    y = sliced(y, axis, kept.first, *kept.count);
  }
  return y;
}

// Before it was standard, two flags said what the axes say now.
Tensor mean_variance_normalization(const Call& call) {
  const Tensor x = widened_float(call.input(0));
  const Integers usual =
      call.node.integer("across_channels", 0) != 0 ? Integers{0, 1, 2, 3} : Integers{0, 2, 3};
  const auto* stated = call.node.find<Integers>("axes");
  const Attributes axes{{"axes", stated != nullptr ? *stated : usual}};
  const Tensor centred = subtract(x, result_of("ReduceMean", {&x}, axes));
  if (call.node.integer("normalize_variance", 1) == 0) return cast(centred, call.input(0).type());
  const Tensor squares = multiply(centred, centred);
  const Tensor variance = result_of("ReduceMean", {&squares}, axes);
  const Tensor deviation = add(result_of("Sqrt", {&variance}), cast(scalar(1e-9F), x.type()));
  return cast(divide(centred, deviation), call.input(0).type());
}

Tensor as_standard(const Call& call) {
  return result_of(traits_of(call.node).like, {call.inputs.begin(), call.inputs.end()},
                   call.node.attributes);
}

Tensor contrib_range(const Call& call) {
  const Tensor one = cast(scalar(1), call.input(0).type());
  const Tensor* delta = call.optional(2);
  return result_of("Range", {&call.input(0), &call.input(1), delta != nullptr ? delta : &one});
}

Tensor expand_dims(const Call& call) {
  Shape shape = call.input(0).shape();
  const std::int64_t axis = integer_of(call.input(1), "the axis");
  shape.insert(shape.begin() + checked_axis(axis, std::ssize(shape) + 1), 1);
  return call.input(0).reshaped(shape);
}

Inference with_open_extents(Type type) {
  if (type.dims) std::ranges::fill(*type.dims, Dim{});
  return {{type}};
}

Inference crop_types(const Signature& call) {
  Dims dims = call.type(0).dims.value_or(Dims(4));
  if (dims.size() != 4) fail("its input must have rank 4");
  for (const std::size_t axis : {2, 3})
    dims[axis] = {crop_along(call.node, axis, dims[axis].size).count};
  return {{Type{call.type(0).element, dims}}};
}

Inference dynamic_slice_types(const Signature& call) {
  Type type = call.type(0);
  const std::optional<Shape> starts = call.integers(1);
  const auto axes = starts && !call.has(3) ? first_integers(std::ssize(*starts)) : call.integers(3);
  if (!type.dims || !axes) return with_open_extents(type);
  type.dims =
      sliced_dims(*type.dims, *axes, starts.value_or(Shape{}), call.integers(2).value_or(Shape{}));
  return {{type}};
}

// Unlike ONNX's GatherND, onnxruntime's takes int32 indices.
Inference gather_nd_types(const Signature& call) {
  Inference result = infer_namesake(call);
  if (call.type(1).element == DType::kInt32 && result.fault && result.fault->input == 1)
    result.fault.reset();
  return result;
}

Inference pad_types(const Signature& call) {
  Type type = call.type(0);
  const std::optional<Shape> pads = call.integers(1);
  if (!type.dims || !pads) return with_open_extents(type);
  const std::size_t rank = type.dims->size();
  if (pads->size() != 2 * rank) fail("it needs two pads for each axis");
  for (std::size_t axis = 0; axis < rank; ++axis) {
    Dim& dim = (*type.dims)[axis];
    const std::int64_t growth = checked_sum((*pads)[axis], (*pads)[rank + axis]);
    if (growth != 0) dim = dim.size ? Dim{checked_sum(*dim.size, growth)} : Dim{};
    if (dim.size.value_or(0) < 0) fail("it removes more than there is");
  }
  return {{type}};
}

Inference expand_dims_types(const Signature& call) {
  Type type = call.type(0);
  if (!type.dims) return {{type}};
  const Shape axis = call.integers(1).value_or(Shape{});
  if (axis.size() != 1) return {{Type{type.element, Dims(type.dims->size() + 1)}}};
  type.dims->insert(type.dims->begin() + checked_axis(axis[0], std::ssize(*type.dims) + 1), Dim{1});
  return {{type}};
}

Inference range_types(const Signature& call) { return {{Type{call.type(0).element, Dims(1)}}}; }

}  // namespace

void add_retired_operators(Table& table) {
  table.add("ImageScaler", image_scaler, {.types = typed_as_input});
  table.add("Crop", crop, {.types = crop_types});
  table.add("DynamicSlice", as_standard, {.like = "Slice", .types = dynamic_slice_types});
  table.add("MeanVarianceNormalization", mean_variance_normalization,
            {.properties = kMakesNegatives, .types = typed_as_input, .shape = shaped_as_input});
  table.add(kMicrosoft, "Trilu", as_standard, {.like = "Trilu", .types = infer_namesake});
  table.add(kMicrosoft, "GridSample", as_standard,
            {.properties = kTakesMaps | kReordersAxes,
             .roles = {kData},
             .like = "GridSample",
             .types = infer_namesake});
  table.add(kMicrosoft, "GatherND", as_standard,
            {.properties = kSelects | kReordersAxes, .like = "GatherND", .types = gather_nd_types});
  table.add(kMicrosoft, "Pad", as_standard, {.like = "Pad", .types = pad_types});
  table.add(kMicrosoft, "Range", contrib_range, {.roles = {kSetting}, .types = range_types});
  table.add(kMicrosoft, "ExpandDims", expand_dims,
            {.properties = kReordersAxes, .types = expand_dims_types});
}

}  // namespace opfit::ops
