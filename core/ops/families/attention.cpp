// Attention in its fused forms. ONNX's own run through their function bodies.
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// The weights hold those of queries, keys and values side by side.
template <std::size_t kTypedAs>
Inference projected_types(const Signature& call) {
  const Shape sizes = call.node.integers("qkv_hidden_sizes");
  Dim hidden{call.dim(1, 1).size};
  if (hidden.size) *hidden.size /= 3;
  if (sizes.size() == 3 && sizes[2] >= 0) hidden = {sizes[2]};
  return {{Type{call.type(kTypedAs).element, Dims{call.dim(0, 0), call.dim(0, 1), hidden}}}};
}

Inference multi_head_types(const Signature& call) {
  const Dim hidden = call.rank(2) == 3 ? call.dim(2, -1) : Dim{};
  return {{Type{call.type(0).element, Dims{call.dim(0, 0), call.dim(0, 1), hidden}}}};
}

// Without keys, the first input holds queries, keys and values.
Inference group_query_types(const Signature& call) {
  return {{call.has(1) ? call.type(0) : with_last_dim(call.type(0), {})}};
}

Ranks attention_ranks(const Signature& call) { return {call.rank(0), Rank(4)}; }

Count with_past_keys(const Signature& call, std::size_t past, Count keys) {
  return call.has(past) ? count_sum(keys, call.type(past).extent(-2)) : keys;
}

// Each element of the queries, and each of the result, meets every key.
template <std::size_t kPast>
Count attention_macs(const Signature& call, const Type& result) {
  const bool has_packed_keys = call.rank(1) > 4;
  return count_product(count_sum(call.type(0).elements(), result.elements()),
                       with_past_keys(call, kPast, call.type(1).extent(has_packed_keys ? 1 : -2)));
}

// One matrix makes the queries, keys and values.
template <std::size_t kPast>
Count projected_macs(const Signature& call, const Type& /*result*/) {
  const Type& x = call.type(0);
  const Count columns = call.type(1).extent(-1);
  const Shape widths = call.node.integers("qkv_hidden_sizes");
  if (!columns) return std::nullopt;
  const double key_width = widths.size() == 3 ? static_cast<double>(widths[1]) : *columns / 3;
  const Count per_key =
      count_product(count_product(x.extent(0), x.extent(1)), *columns - key_width);
  return count_sum(count_product(x.elements(), columns),
                   count_product(per_key, with_past_keys(call, kPast, x.extent(1))));
}

Count uncounted_macs(const Signature& /*call*/, const Type& /*result*/) { return std::nullopt; }

}  // namespace

void add_attention_operators(Table& table) {
  constexpr OperandRoles kProjected{kData, kWeights, kBias, kData};
  table.add("Attention", kNoKernel,
            {.roles = {kData}, .ranks = attention_ranks, .macs = attention_macs<4>});
  table.add("LinearAttention", kNoKernel, {.roles = {kData}, .macs = uncounted_macs});
  table.add("RotaryEmbedding", kNoKernel, {.roles = {kData}});
  table.add("ai.onnx.preview", "FlexAttention", kNoKernel,
            {.roles = {kData}, .macs = uncounted_macs});
  table.add(kMicrosoft, "Attention", kNoKernel,
            {.roles = kProjected, .types = projected_types<0>, .macs = projected_macs<4>});
  table.add(kMicrosoft, "QAttention", kNoKernel,
            {.roles = kProjected, .types = projected_types<2>, .macs = projected_macs<8>});
  table.add(kMicrosoft, "MultiHeadAttention", kNoKernel,
            {.roles = {kData}, .types = multi_head_types, .macs = attention_macs<6>});
  table.add(kMicrosoft, "GroupQueryAttention", kNoKernel,
            {.roles = {kData}, .types = group_query_types, .macs = uncounted_macs});
  table.add(kMicrosoft, "RotaryEmbedding", kNoKernel, {.roles = {kData}, .types = typed_as_input});
}

}  // namespace opfit::ops
