// What onnxruntime still runs: operators that ONNX dropped, and its own forerunners of standard
// ones.
#include "core/ops/families/retired.h"

#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/composition.h"
#include "core/ops/rearrange.h"
#include "core/ops/spatial.h"
#include "core/ops/table.h"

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

Tensor as_standard(const Call& call, std::string_view op) {
  return result_of(op, {call.inputs.begin(), call.inputs.end()}, call.node.attributes);
}

Tensor dynamic_slice(const Call& call) { return as_standard(call, "Slice"); }
Tensor copy_between_devices(const Call& call) { return call.input(0); }
Tensor standard_namesake(const Call& call) { return as_standard(call, call.node.op); }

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

}  // namespace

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

void add_retired_operators(Table& table) {
  table.add("ImageScaler", image_scaler);
  table.add("Crop", crop);
  table.add("DynamicSlice", dynamic_slice);
  table.add("MeanVarianceNormalization", mean_variance_normalization);
  table.add("MemcpyFromHost", copy_between_devices);
  table.add("MemcpyToHost", copy_between_devices);
  for (const std::string_view op : {"Trilu", "GridSample", "GatherND", "Pad"}) {
    table.add(op, standard_namesake, kMicrosoft);
  }
  table.add("Range", contrib_range, kMicrosoft);
  table.add("ExpandDims", expand_dims, kMicrosoft);
}

}  // namespace opfit::ops
