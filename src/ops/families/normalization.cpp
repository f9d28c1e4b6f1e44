// Operators that rescale values by statistics of them or of their neighbours.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/arithmetic.h"
#include "ops/cast.h"
#include "ops/rearrange.h"
#include "ops/spatial.h"
#include "ops/table.h"

namespace opfit::ops {
namespace {

// `x` in its wide type, after `change` has rewritten each run of `length` elements.
template <class Change>
Tensor with_rows_changed(const Tensor& x, std::int64_t length, Change change) {
  Tensor y = copy_of(widened_float(x));
  if (y.size() == 0) return y;
  std::vector<double> row(length);
  visit_float(y.type(), [&]<class T>(std::type_identity<T>) {
    for (std::int64_t first = 0; first < y.size(); first += length) {
      const std::span<T> values = y.mutable_values<T>().subspan(first, length);
      std::ranges::copy(values, row.begin());
      change(row);
      std::ranges::copy(row, values.begin());
    }
  });
  return y;
}

template <bool kLogarithm>
void softmax_row(std::vector<double>& row) {
  const double peak = std::ranges::max(row);
  double total = 0;
  for (double& value : row) {
    const double weight = std::exp(value - peak);
    total += weight;
    value = kLogarithm ? value - peak : weight;
  }
  const double log_total = std::log(total);
  for (double& value : row) value = kLogarithm ? value - log_total : value / total;
}

template <bool kLogarithm>
Tensor softmax(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t last = x.rank() - 1;
  // Before opset 13, all axes from `axis` on count as one.
  const bool flattens = call.node.opset < 13;
  const std::int64_t axis = call.axis(flattens ? std::min<std::int64_t>(1, last) : -1);
  const std::int64_t moved_to = flattens ? axis : last;
  const Tensor rows = with_axis_moved(x, axis, moved_to);
  const Tensor y =
      with_rows_changed(rows, volume(rows.shape(), moved_to, x.rank()), softmax_row<kLogarithm>);
  return with_axis_moved(cast(y, x.type()), moved_to, axis);
}

struct Standardized {
  Tensor values;  // in the wide type
  std::vector<double> means;
  std::vector<double> inverse_deviations;
};

// To mean 0 and variance 1 over the axes from `axis` on.
Standardized standardized(const Call& call, std::int64_t axis) {
  const Tensor& x = call.input(0);
  const double epsilon = call.node.real("epsilon", 1e-5F);
  Standardized result;
  result.values = with_rows_changed(x, volume(x.shape(), axis, x.rank()), [&](auto& row) {
    const auto count = static_cast<double>(row.size());
    const double mean = std::accumulate(row.begin(), row.end(), 0.0) / count;
    for (double& value : row) value -= mean;
    const double variance = std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / count;
    const double inverse = 1 / std::sqrt(variance + epsilon);
    for (double& value : row) value *= inverse;
    result.means.push_back(mean);
    result.inverse_deviations.push_back(inverse);
  });
  return result;
}

// wide * scale + shift, in the type and shape of `x`.
Tensor affine(const Tensor& x, const Tensor& wide, const Tensor& scale, const Tensor& shift) {
  const Tensor y = add(multiply(wide, cast(scale, wide.type())), cast(shift, wide.type()));
  require_shape(y, x.shape(), "the scaled and shifted input");
  return cast(y, x.type());
}

Outputs layer_normalization(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(-1);
  Standardized standard = standardized(call, axis);
  const Tensor* shift = call.optional(2);
  Outputs outputs{
      affine(x, standard.values, call.input(1), shift != nullptr ? *shift : scalar(0.0F))};
  const Shape shape = joined(extents(x.shape(), 0, axis), Shape(x.rank() - axis, 1));
  const DType stash = dtype_from_onnx(call.node.integer("stash_type", 1));
  for (std::vector<double>* statistic : {&standard.means, &standard.inverse_deviations}) {
    statistic->resize(volume(shape, 0, axis), std::nan(""));  // empty rows have none
    outputs.push_back(cast(Tensor::of(shape, *statistic), stash));
  }
  return outputs;
}

Tensor instance_normalization(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor scale = along_channels(call.input(1), x);
  return affine(x, standardized(call, 2).values, scale, along_channels(call.input(2), x));
}

Tensor batch_normalization(const Call& call) {
  if (call.node.integer("training_mode", 0) != 0) {
    fail("opfit does not run BatchNormalization in training mode");
  }
  const Tensor& given = call.input(0);
  const Tensor x = given.rank() == 1 ? given.reshaped({given.size(), 1}) : given;
  const bool per_channel = call.node.integer("spatial", 1) != 0;
  const auto parameter = [&](std::size_t index) {
    const Tensor values = cast(call.input(index), DType::kFloat64);
    return per_channel ? along_channels(values, x) : values;
  };
  std::vector<double> deviations = parameter(4).to_doubles();
  for (double& value : deviations) value = std::sqrt(value + call.node.real("epsilon", 1e-5F));
  const Tensor scale = divide(parameter(1), Tensor::of(parameter(4).shape(), deviations));
  const Tensor shift = subtract(parameter(2), multiply(parameter(3), scale));
  return affine(x, widened_float(x), scale, shift).reshaped(given.shape());
}

Tensor local_response_normalization(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  const std::int64_t size = call.required_integer("size");
  if (size < 1) fail("size is {}, but must be positive", size);
  const double alpha = call.node.real("alpha", 1e-4F) / static_cast<double>(size);
  const double beta = call.node.real("beta", 0.75F);
  const double bias = call.node.real("bias", 1);
  const std::int64_t channels = x.shape()[1];
  const std::int64_t last = x.rank() - 1;
  const Tensor y = with_rows_changed(with_axis_moved(x, 1, last), channels, [&](auto& row) {
    const std::vector<double> before = row;
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      const auto begin = before.begin() + std::max<std::int64_t>(channel - ((size - 1) / 2), 0);
      const auto end = before.begin() + std::min(channel + (size / 2) + 1, channels);
      row[channel] /= std::pow(bias + (alpha * std::inner_product(begin, end, begin, 0.0)), beta);
    }
  });
  return with_axis_moved(cast(y, x.type()), last, 1);
}

}  // namespace

void add_normalization_operators(Table& table) {
  table.add("Softmax", &softmax<false>);
  table.add("LogSoftmax", &softmax<true>);
  table.add("LayerNormalization", layer_normalization);
  table.add("InstanceNormalization", instance_normalization);
  table.add("BatchNormalization", batch_normalization);
  table.add("LRN", local_response_normalization);
}

}  // namespace opfit::ops
