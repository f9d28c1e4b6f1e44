#include "core/ops/signature.h"

#include <algorithm>

#include "core/ops/call.h"
#include "core/ops/products.h"
#include "core/ops/window.h"

namespace opfit::ops {
namespace {

Dim output_channels(const Signature& call, const Dims& input, const Dims& weights) {
  const std::int64_t group = call.node.integer("group", 1);
  if (group < 1 || group > (1 << 30)) fail("group is {}", group);
  const bool transposed = call.traits.has(kTransposed);
  const auto times_group = [group](const Dim& dim) {
    const auto product = dim.size ? element_count(Shape{*dim.size, group}) : std::nullopt;
    return Dim{product};
  };
  const Dim expected = transposed ? weights[0] : times_group(weights[1]);
  if (input[1].size && expected.size && input[1].size != expected.size) {
    fail("its input has {} channels, but its weights {} expect {}", *input[1].size,
         to_string(weights), *expected.size);
  }
  return transposed ? times_group(weights[1]) : weights[0];
}

std::int64_t clamped_bound(std::int64_t at, std::int64_t extent) {
  return std::clamp<std::int64_t>(at < 0 ? at + extent : at, 0, extent);
}

}  // namespace

const Type& Signature::type(std::size_t index) const {
  static const Type kLeftOut;
  return has(index) ? *inputs.type(index) : kLeftOut;
}

Dim Signature::dim(std::size_t index, std::int64_t axis) const {
  return rank(index) ? (*dims(index))[checked_axis(axis, *rank(index))] : Dim{};
}

Rank Signature::rank(std::size_t index) const {
  return dims(index) != nullptr ? Rank(std::ssize(*dims(index))) : std::nullopt;
}

std::optional<Tensor> Signature::constant(std::size_t index) const {
  return has(index) ? inputs.constant(index) : std::nullopt;
}

std::optional<Shape> Signature::integers(std::size_t index) const {
  const std::optional<Tensor> value = constant(index);
  return value ? std::optional(value->to_integers()) : std::nullopt;
}

Type with_last_dim(Type type, const Dim& last) {
  if (type.dims && !type.dims->empty()) type.dims->back() = last;
  return type;
}

std::pair<std::int64_t, std::int64_t> measured_axes(const Node& node, std::int64_t rank) {
  const std::int64_t begin = clamped_bound(node.integer("start", 0), rank);
  return {begin, std::max(begin, clamped_bound(node.integer("end", rank), rank))};
}

Dims sliced_dims(Dims dims, const Shape& axes, const Shape& starts, const Shape& ends) {
  const bool has_bounds = starts.size() == axes.size() && ends.size() == axes.size();
  for (std::size_t index = 0; index < axes.size(); ++index) {
    Dim& dim = dims[checked_axis(axes[index], std::ssize(dims))];
    if (!has_bounds || !dim.size) {
      dim = {};
      continue;
    }
    const std::int64_t first = clamped_bound(starts[index], *dim.size);
    dim = {std::max(first, clamped_bound(ends[index], *dim.size)) - first};
  }
  return dims;
}

std::optional<Dims> window_shape(const Signature& call) {
  const Dims* weights = call.traits.is(kConvolution) ? call.dims(1) : nullptr;
  const Dims* known = call.dims(0);
  const std::size_t kernel_rank = call.node.integers("kernel_shape").size();
  if (known == nullptr && weights == nullptr && kernel_rank == 0) return std::nullopt;
  Dims dims =
      known != nullptr ? *known : Dims(weights != nullptr ? weights->size() : kernel_rank + 2);
  if (dims.size() < 3) {
    fail("its input is {}, but needs a batch, channels and a size", to_string(dims));
  }
  if (weights != nullptr && weights->size() != dims.size()) {
    fail("its input {} and its weights {} differ in rank", to_string(dims), to_string(*weights));
  }
  const std::optional<Window> window = window_of(call.traits, call.node, dims, weights);
  if (call.traits.is(kConvolution)) {
    dims[1] = weights != nullptr ? output_channels(call, dims, *weights) : Dim{};
  }
  for (std::size_t axis = 2; axis < dims.size(); ++axis) {
    dims[axis] = window && dims[axis].size ? Dim{window->output[axis - 2]} : Dim{};
  }
  return dims;
}

Inference layer_normalization_types(const Signature& call) {
  Type statistic{dtype_from_onnx(call.node.integer("stash_type", 1)), call.type(0).dims};
  if (statistic.dims) {
    const std::int64_t axis = checked_axis(call.node.integer("axis", -1), *call.rank(0));
    std::fill(statistic.dims->begin() + axis, statistic.dims->end(), Dim{1});
  }
  return {{call.type(0), statistic, statistic}};
}

Count convolution_macs(const Signature& call, const Type& result) {
  const Dims* weights = call.dims(1);
  if (weights == nullptr || weights->empty()) return std::nullopt;
  const Type filter{DType::kUnknown, Dims(weights->begin() + 1, weights->end())};
  return count_product((call.traits.has(kTransposed) ? call.type(0) : result).elements(),
                       filter.elements());
}

Count matrix_macs(const Signature& call, const Type& result) {
  return count_product(result.elements(), call.type(0).extent(depth_axis(call.node)));
}

}  // namespace opfit::ops
