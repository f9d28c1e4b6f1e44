#include "executor/planning/product_kernel.h"

#include <algorithm>
#include <utility>

#include "executor/planning/byte_formats.h"
#include "executor/planning/windows.h"
#include "kernels/layers/convolve.h"
#include "ops/rearrange.h"
#include "ops/walk.h"

namespace opfit::executor {
namespace {

Shape kernel_of(const Shape& weights) { return ops::extents(weights, 2, std::ssize(weights)); }

std::optional<ProductForm> convolution_form(ProductKind kind, const Node& node,
                                            const Shape& weights) {
  const std::int64_t groups = node.integer("group", 1);
  if (weights.size() < 3 || weights.size() > 4 || groups < 1 || weights[0] % groups != 0) return {};
  const Shape declared = node.integers("kernel_shape");
  if (!declared.empty() && declared != kernel_of(weights)) return {};
  const std::int64_t width = weights.size() == 4 ? weights[3] : 1;
  const std::int64_t taps = weights[2] * width;
  const Shape dilations = node.integers("dilations");
  kernels::Filters filters{.groups = {groups, weights[0] / groups * weights[1] * taps},
                           .outputs = {weights[0] / groups, weights[1] * taps},
                           .inputs = {weights[1], taps},
                           .height = {weights[2], width},
                           .width = {width, 1},
                           .is_dilated = width > 1 && dilations.size() == 2 && dilations[1] != 1};
  if (kind == ProductKind::kConv) return ProductForm{kind, &node, weights, 0, filters};
  // It is a convolution of the spread-out input with the window turned round.
  std::swap(filters.outputs, filters.inputs);
  filters.height.stride *= -1;
  filters.width.stride *= -1;
  return ProductForm{kind, &node, weights, 1, filters, taps - 1};
}

ProductForm matrix_form(ProductKind kind, const Node& node, const Shape& weights) {
  const std::int64_t last = std::ssize(weights) - 1;
  kernels::Filters filters{.outputs = {weights[last], 1},
                           .inputs = {weights[last - 1], weights[last]}};
  const bool is_transposed = kind == ProductKind::kGemm && node.integer("transB", 0) != 0;
  if (is_transposed) std::swap(filters.outputs, filters.inputs);
  return {kind, &node, weights, is_transposed ? 0 : last, filters};
}

void spread(kernels::WindowAxis& axis, std::int64_t& spacing) {
  spacing = std::exchange(axis.stride, 1);
  axis.pad_begin = ((axis.kernel - 1) * axis.dilation) - axis.pad_begin;
}

}  // namespace

std::optional<ProductForm> ProductForm::of(std::string_view op, const Node& node,
                                           const Shape& weights) {
  if (weights.size() < 2 || std::ranges::count(weights, 0) > 0) return {};
  if (op == "Conv") return convolution_form(ProductKind::kConv, node, weights);
  if (op == "ConvTranspose") return convolution_form(ProductKind::kConvTranspose, node, weights);
  if (op == "Gemm" && weights.size() == 2) return matrix_form(ProductKind::kGemm, node, weights);
  if (op == "MatMul") return matrix_form(ProductKind::kMatMul, node, weights);
  return {};
}

ProductKernel::ProductKernel(ProductForm form, Integers integers)
    : form_(std::move(form)), integers_(std::move(integers)) {}

std::shared_ptr<const kernels::PackedFilters> ProductKernel::packed(const kernels::KernelSet& set,
                                                                    const Tensor& weights,
                                                                    std::int64_t matrix) const {
  ops::require_shape(weights, form_.weights, "the weights");
  kernels::Filters filters = form_.filters;
  const std::int64_t first = form_.first_weight + (matrix * form_.outputs() * form_.terms());
  filters.element = *element_of(weights.type());
  filters.data = weights.bytes().data() + (first * weights.element_bytes());
  filters.zero_points = integers_.weight_zero_points;
  return std::make_shared<const kernels::PackedFilters>(set, filters);
}

void ProductKernel::pack(const kernels::KernelSet& set, const Tensor& weights) {
  packed_ = packed(set, weights, 0);
}

void ProductKernel::operator()(const FusedRun& run) const {
  form_.is_convolution() ? convolve(run) : multiply(run);
}

void ProductKernel::sum(const FusedRun& run, kernels::Images x, const kernels::ChainData& data,
                        std::int64_t matrix, std::int64_t first_row) const {
  const kernels::Machine& machine = run.workspace.machine();
  const Tensor* zero_point = run.inputs[2];
  x.zero_point = zero_point == nullptr
                     ? integers_.x_zero_point
                     : static_cast<std::int32_t>(ops::integer_of(*zero_point, "the zero point"));
  const auto filters = packed_ ? packed_ : packed(*machine.set, *run.inputs[1], matrix);
  kernels::convolve(machine, {x, *filters, integers_.bias, run.chain, data, first_row});
}

void ProductKernel::convolve(const FusedRun& run) const {
  const Tensor& x = *run.inputs[0];
  ops::require_rank(x, std::ssize(form_.weights), "the input");
  if (x.shape().back() != form_.filters.groups.size * form_.filters.inputs.size) {
    ops::fail("weights of {} with group = {} do not fit an input of {} channels",
              ops::listed(form_.weights), form_.filters.groups.size, x.shape().back());
  }
  const bool is_transposed = form_.kind == ProductKind::kConvTranspose;
  const ops::Window window = (is_transposed ? ops::transposed_window : ops::sliding_window)(
      *form_.node, kernel_of(form_.weights), extents_of_image(x));
  const Shape shape = result_shape(x, window, form_.outputs());
  const kernels::ChainData data = run.make_result(shape);
  if (std::ranges::count(shape, 0) > 0) return;
  kernels::Images images = images_of(x, window);
  if (is_transposed) {
    spread(images.height, images.row_spacing);
    spread(images.width, images.column_spacing);
  }
  sum(run, images, data, 0, 0);
}

void ProductKernel::multiply(const FusedRun& run) const {
  Tensor x = *run.inputs[0];
  if (form_.kind == ProductKind::kGemm) {
    ops::require_rank(x, 2, "the first factor");
    if (form_.node->integer("transA", 0) != 0) x = ops::transposed(x, {1, 0});
  }
  ops::require_rank_from(x, 2, "the first factor");
  const std::int64_t depth = form_.terms();
  const std::int64_t rows = x.shape()[x.rank() - 2];
  if (x.shape().back() != depth) {
    ops::fail("cannot multiply a {}x{} matrix by a {}x{} one", rows, x.shape().back(), depth,
              form_.outputs());
  }
  const Shape x_batch = ops::extents(x.shape(), 0, x.rank() - 2);
  const Shape weights_batch = ops::extents(form_.weights, 0, std::ssize(form_.weights) - 2);
  const Shape batch = ops::broadcast_shape(x_batch, weights_batch);
  const kernels::ChainData data = run.make_result(ops::joined(batch, {rows, form_.outputs()}));
  if (x.size() == 0) return;
  const auto rows_of_x = [&](std::int64_t first, std::int64_t count) {
    return kernels::Images{.element = *element_of(x.type()),
                           .data = x.bytes().data() + (first * depth * x.element_bytes()),
                           .count = count,
                           .channels = depth};
  };
  if (weights_batch.empty()) {
    sum(run, rows_of_x(0, x.size() / depth), data, 0, 0);
    return;
  }
  ops::Walk walk(batch, {ops::broadcast_strides(x_batch, batch),
                         ops::broadcast_strides(weights_batch, batch)});
  for (std::int64_t done = 0; walk.next();) {
    for (std::int64_t index = 0; index < walk.length(); ++index, done += rows) {
      sum(run, rows_of_x(walk.at(0, index) * rows, rows), data, walk.at(1, index), done);
    }
  }
}

}  // namespace opfit::executor
