#include "core/analysis/inference/runtime_operators.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/analysis/inference/input_facts.h"
#include "core/analysis/inference/shape_rules.h"
#include "core/base/attempt.h"
#include "core/model/retired.h"
#include "core/ops/call.h"
#include "core/ops/families/retired.h"

namespace opfit {
namespace {

// The types of a node's first outputs.
using Results = std::vector<Type>;

Dim dim_at(const InputFacts& inputs, std::size_t index, std::int64_t axis) {
  const Dims* dims = dims_of(inputs, index);
  if (dims == nullptr) return {};
  return (*dims)[ops::checked_axis(axis, std::ssize(*dims))];
}

Dim stated_dim(const Node& node, std::string_view attribute) {
  const std::int64_t extent = node.integer(attribute, -1);
  if (extent < 0) throw Error::refusal(fmt::format("it lacks the attribute {}", attribute));
  return {extent};
}

Type with_open_extents(Type type) {
  if (type.dims) std::ranges::fill(*type.dims, Dim{});
  return type;
}

Type with_last_dim(Type type, const Dim& last) {
  if (type.dims && !type.dims->empty()) type.dims->back() = last;
  return type;
}

Results like_input(const Node& /*node*/, const InputFacts& inputs) { return {*inputs.type(0)}; }

Results cropped(const Node& node, const InputFacts& inputs) {
  Dims dims = inputs.type(0)->dims.value_or(Dims(4));
  if (dims.size() != 4) throw Error::refusal("its input must have rank 4");
  for (const std::size_t axis : {2, 3}) {
    dims[axis] = {ops::crop_along(node, axis, dims[axis].size).count};
  }
  return {{inputs.type(0)->element, dims}};
}

// The result, its mean if it has one, and the inverse of its deviation.
Results normalized(const Node& node, const InputFacts& inputs) {
  Type statistic{dtype_from_onnx(node.integer("stash_type", 1)), inputs.type(0)->dims};
  if (statistic.dims) {
    const std::int64_t axis =
        ops::checked_axis(node.integer("axis", -1), std::ssize(*statistic.dims));
    std::fill(statistic.dims->begin() + axis, statistic.dims->end(), Dim{1});
  }
  return {*inputs.type(0), statistic, statistic};
}

Results normalized_sum(const Node& /*node*/, const InputFacts& inputs) {
  const Type statistic = with_last_dim({DType::kFloat32, inputs.type(0)->dims}, {1});
  return {*inputs.type(0), statistic, statistic, *inputs.type(0)};
}

Results sliced_at_run_time(const Node& /*node*/, const InputFacts& inputs) {
  const Type& type = *inputs.type(0);
  const std::optional<Shape> starts = integers_at(inputs, 1);
  std::optional<Shape> axes = integers_at(inputs, 3);
  if (starts && !has_input(inputs, 3)) axes = ops::first_integers(std::ssize(*starts));
  if (!type.dims || !axes) return {with_open_extents(type)};
  return {{type.element, sliced_dims(*type.dims, *axes, starts.value_or(Shape{}),
                                     integers_at(inputs, 2).value_or(Shape{}))}};
}

Results padded(const Node& /*node*/, const InputFacts& inputs) {
  Type type = *inputs.type(0);
  const std::optional<Shape> pads = integers_at(inputs, 1);
  if (!type.dims || !pads) return {with_open_extents(type)};
  const std::size_t rank = type.dims->size();
  if (pads->size() != 2 * rank) throw Error::refusal("it needs two pads for each axis");
  for (std::size_t axis = 0; axis < rank; ++axis) {
    Dim& dim = (*type.dims)[axis];
    const std::int64_t growth = ops::checked_sum((*pads)[axis], (*pads)[rank + axis]);
    if (growth != 0) dim = dim.size ? Dim{ops::checked_sum(*dim.size, growth)} : Dim{};
    if (dim.size.value_or(0) < 0) throw Error::refusal("it removes more than there is");
  }
  return {type};
}

Results with_new_axis(const Node& /*node*/, const InputFacts& inputs) {
  Type type = *inputs.type(0);
  if (!type.dims) return {type};
  const Shape axis = integers_at(inputs, 1).value_or(Shape{});
  if (axis.size() != 1) return {{type.element, Dims(type.dims->size() + 1)}};
  type.dims->insert(type.dims->begin() + ops::checked_axis(axis[0], std::ssize(*type.dims) + 1),
                    Dim{1});
  return {type};
}

Results open_vector(const Node& /*node*/, const InputFacts& inputs) {
  return {{inputs.type(0)->element, Dims(1)}};
}

Results uniques(const Node& /*node*/, const InputFacts& inputs) {
  return {{inputs.type(0)->element, Dims(1)},
          {DType::kInt64, Dims{{inputs.type(0)->elements()}}},
          {DType::kInt64, Dims(1)}};
}

Results with_n_columns(const Node& node, const InputFacts& inputs) {
  return {with_last_dim(*inputs.type(0), stated_dim(node, "N"))};
}

Results halved(const Node& /*node*/, const InputFacts& inputs) {
  const Dim last = dim_at(inputs, 0, -1);
  return {with_last_dim(*inputs.type(0), last.size ? Dim{*last.size / 2} : Dim{})};
}

// The ids, their segments, and then the table of words.
Results embedded(const Node& /*node*/, const InputFacts& inputs) {
  const Type sum{type_at(inputs, 2).element,
                 Dims{dim_at(inputs, 0, 0), dim_at(inputs, 0, 1), dim_at(inputs, 2, 1)}};
  return {sum, {DType::kInt32, Dims{dim_at(inputs, 0, 0)}}, sum};
}

// The weights hold those of queries, keys and values side by side.
Results self_attention(const Node& node, const InputFacts& inputs) {
  const Shape sizes = node.integers("qkv_hidden_sizes");
  const Dim all = dim_at(inputs, 1, 1);
  const Dim hidden = sizes.size() == 3 && sizes[2] >= 0 ? Dim{sizes[2]}
                     : all.size                         ? Dim{*all.size / 3}
                                                        : Dim{};
  const DType element = type_at(inputs, node.op == "QAttention" ? 2 : 0).element;
  return {{element, Dims{dim_at(inputs, 0, 0), dim_at(inputs, 0, 1), hidden}}};
}

Results multi_head_attention(const Node& /*node*/, const InputFacts& inputs) {
  const Dims* values = dims_of(inputs, 2);
  const Dim hidden = values != nullptr && values->size() == 3 ? values->back() : Dim{};
  return {{inputs.type(0)->element, Dims{dim_at(inputs, 0, 0), dim_at(inputs, 0, 1), hidden}}};
}

// Without keys, the first input holds queries, keys and values.
Results group_query_attention(const Node& /*node*/, const InputFacts& inputs) {
  return {has_input(inputs, 1) ? *inputs.type(0) : with_last_dim(*inputs.type(0), {})};
}

Results quantized_lstm(const Node& node, const InputFacts& inputs) {
  const Dim directions{node.text("direction", "") == "bidirectional" ? 2 : 1};
  const Dim batch = dim_at(inputs, 0, 1);
  const Dim hidden = dim_at(inputs, 2, 1);
  const Type state{DType::kFloat32, Dims{directions, batch, hidden}};
  return {{DType::kFloat32, Dims{dim_at(inputs, 0, 0), directions, batch, hidden}}, state, state};
}

struct RuntimeRule {
  std::string_view op;
  Results (*results)(const Node&, const InputFacts&);
};

// The other operators that is_runtime_extra knows keep their input's type.
constexpr auto kExtraRules = std::to_array<RuntimeRule>({
    {"Crop", cropped},
    {"DynamicSlice", sliced_at_run_time},
    {"LayerNormalization", normalized},
    {"SimplifiedLayerNormalization", normalized},
});

constexpr auto kContribRules = std::to_array<RuntimeRule>({
    {"Attention", self_attention},
    {"BiasAdd", like_input},
    {"BiasGelu", like_input},
    {"BiasSoftmax", like_input},
    {"BiasSplitGelu", halved},
    {"DynamicQuantizeLSTM", quantized_lstm},
    {"EmbedLayerNormalization", embedded},
    {"ExpandDims", with_new_axis},
    {"FastGelu", like_input},
    {"Gelu", like_input},
    {"GroupNorm", like_input},
    {"GroupQueryAttention", group_query_attention},
    {"Inverse", like_input},
    {"MatMulBnb4", with_n_columns},
    {"MatMulNBits", with_n_columns},
    {"MultiHeadAttention", multi_head_attention},
    {"Pad", padded},
    {"QAttention", self_attention},
    {"QuickGelu", like_input},
    {"Range", open_vector},
    {"RotaryEmbedding", like_input},
    {"SkipLayerNormalization", normalized_sum},
    {"SkipSimplifiedLayerNormalization", normalized_sum},
    {"Unique", uniques},
});

std::optional<RuntimeRule> runtime_rule(const Node& node) {
  if (is_runtime_extra(node)) {
    const auto* rule = std::ranges::find(kExtraRules, node.op, &RuntimeRule::op);
    return rule != kExtraRules.end() ? *rule : RuntimeRule{node.op, like_input};
  }
  if (node.domain != "com.microsoft") return std::nullopt;
  const auto* rule = std::ranges::find(kContribRules, node.op, &RuntimeRule::op);
  return rule != kContribRules.end() ? std::optional(*rule) : std::nullopt;
}

}  // namespace

std::optional<Inference> infer_runtime_operator(const Node& node, const InputFacts& inputs) {
  const std::optional<RuntimeRule> rule = runtime_rule(node);
  if (!rule) return std::nullopt;
  if (!has_input(inputs, 0)) return Inference::invalid(node, "it lacks an input");
  Inference result;
  if (const auto refusal = refusal_of([&] { result.outputs = rule->results(node, inputs); }))
    result.fault = Fault{refusal->what()};
  result.outputs.resize(node.outputs.size());
  if (is_retired_operator(node.op) && node.opset >= kRetiredAt) {
    result.fault = Fault{fmt::format("ONNX retired {}, and runtimes take it only below opset {}",
                                     node.op, kRetiredAt)};
  }
  return result;
}

}  // namespace opfit
