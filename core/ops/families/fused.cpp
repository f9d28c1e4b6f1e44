// What onnxruntime's optimizer and weight quantizers leave, as the standard operators that it
// joins.

#include <utility>

#include "core/base/text.h"
#include "core/ops/arithmetic.h"
#include "core/ops/cast.h"
#include "core/ops/evaluate.h"
#include "core/ops/infer.h"
#include "core/ops/products.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// `y` plus the input at `index`, if there is one.
Tensor plus_input(const Tensor& y, const Call& call, std::size_t index) {
  const Tensor* term = call.optional(index);
  return term == nullptr ? y : add(y, expanded(cast(*term, y.type()), y.shape()));
}

Tensor activated(const Node& node, const Tensor& y, Attributes parameters) {
  const std::string_view op = node.text("activation", "");
  if (op.empty()) return y;
  if (!traits_of(op).is(kUnary)) {
    fail("opfit does not run {} with the activation '{}'", node.op, op);
  }
  return result_of(op, {&y}, std::move(parameters));
}

// FusedConv lists them without names.
Attributes listed_parameters(const Node& node) {
  const std::string_view op = node.text("activation", "");
  const std::size_t needed = is_one_of(op, {"Clip", "HardSigmoid"}) ? 2 : op == "LeakyRelu" ? 1 : 0;
  if (needed == 0) return {};
  const auto* values = node.find<std::vector<float>>("activation_params");
  if (values == nullptr || values->size() < needed) fail("the activation {} lacks a parameter", op);
  Attributes parameters{{op == "Clip" ? "min" : "alpha", (*values)[0]}};
  if (needed > 1) parameters.emplace_back(op == "Clip" ? "max" : "beta", (*values)[1]);
  return parameters;
}

Operands first_three(const Call& call) {
  return {&call.input(0), &call.input(1), call.optional(2)};
}

Tensor fused_conv(const Call& call) {
  const Tensor y = plus_input(result_of("Conv", first_three(call), call.node.attributes), call, 3);
  return activated(call.node, y, listed_parameters(call.node));
}

Tensor fused_gemm(const Call& call) {
  constexpr std::string_view kPrefix = "activation_";
  Attributes parameters;
  for (const auto& [name, value] : call.node.attributes) {
    if (name.starts_with(kPrefix)) parameters.emplace_back(name.substr(kPrefix.size()), value);
  }
  if (call.node.text("activation", "") == "Clip")
    fail("onnxruntime defines no FusedGemm with Clip");
  return activated(call.node, result_of("Gemm", first_three(call), call.node.attributes),
                   std::move(parameters));
}

Tensor turned_factor(const Call& call, std::size_t index) {
  const Tensor x = widened_float(call.input(index));
  return transposed(x, factor_axes(call.node, index, x.rank()));
}

Tensor fused_mat_mul(const Call& call) {
  const Tensor y = matrix_product(turned_factor(call, 0), turned_factor(call, 1));
  return cast(multiply(y, cast(scalar(call.node.real("alpha", 1)), y.type())),
              call.input(0).type());
}

Tensor nhwc_max_pool(const Call& call) {
  require_rank_from(call.input(0), 3, "the input");
  const std::int64_t last = call.input(0).rank() - 1;
  const Tensor x = with_axis_moved(call.input(0), last, 1);
  return with_axis_moved(result_of("MaxPool", {&x}, call.node.attributes), 1, last);
}

Tensor contrib_gelu(const Call& call) {
  const Tensor x = plus_input(widened_float(call.input(0)), call, 1);
  const std::string approximation = call.node.op == "FastGelu" ? "tanh" : "none";
  return cast(result_of("Gelu", {&x}, {{"approximate", approximation}}), call.input(0).type());
}

Tensor quick_gelu(const Call& call) {
  return result_of("Swish", {&call.input(0)}, {{"alpha", call.node.real("alpha", 1.702F)}});
}

Outputs skip_layer_normalization(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor sum = cast(plus_input(plus_input(widened_float(x), call, 1), call, 4), x.type());
  Outputs outputs = results_of("LayerNormalization", {&sum, &call.input(2), call.optional(3)},
                               {{"epsilon", call.node.real("epsilon", 1e-12F)}}, 3);
  outputs.push_back(sum);
  return outputs;
}

// The result, and the inverse of the root mean square.
Outputs normalized_by_squares(const Tensor& given, const Tensor& gain, std::int64_t axis,
                              float epsilon) {
  const Tensor x = widened_float(given);
  const Integers axes = extents(first_integers(x.rank()), axis, x.rank());
  const Tensor squares = multiply(x, x);
  const Tensor mean =
      add(result_of("ReduceMean", {&squares}, {{"axes", axes}}), cast(scalar(epsilon), x.type()));
  const Tensor root = result_of("Sqrt", {&mean});
  const Tensor scale = expanded(cast(gain, x.type()), x.shape());
  return {cast(multiply(divide(x, root), scale), given.type()), result_of("Reciprocal", {&root})};
}

Outputs simplified_layer_normalization(const Call& call) {
  const Outputs results = normalized_by_squares(call.input(0), call.input(1), call.axis(-1),
                                                call.node.real("epsilon", 1e-5F));
  return {results[0], cast(results[1], dtype_from_onnx(call.node.integer("stash_type", 1)))};
}

Outputs skip_simplified_layer_normalization(const Call& call) {
  const Tensor& x = call.input(0);
  if (call.wants_output(1)) fail("opfit does not compute a mean for {}", call.node.op);
  const Tensor sum = plus_input(plus_input(widened_float(x), call, 1), call, 3);
  const Outputs results = normalized_by_squares(sum, call.input(2), checked_axis(-1, x.rank()),
                                                call.node.real("epsilon", 1e-12F));
  return {cast(results[0], x.type()), {}, cast(results[1], DType::kFloat32), cast(sum, x.type())};
}

// `operands` are those of MatMulInteger.
Tensor real_product(const Operands& operands, const Tensor& a_scale, const Tensor& b_scale) {
  const Tensor sums = cast(result_of("MatMulInteger", operands), DType::kFloat32);
  const Tensor scale = multiply(cast(a_scale, DType::kFloat32), cast(b_scale, DType::kFloat32));
  if (a_scale.size() != 1) fail("opfit needs one scale for all of the first factor");
  return multiply(sums, expanded(scale.size() == 1 ? scale.reshaped({}) : scale, sums.shape()));
}

Tensor mat_mul_integer_to_float(const Call& call) {
  require_float(call.input(2));
  const Tensor y =
      real_product({&call.input(0), &call.input(1), call.optional(4), call.optional(5)},
                   call.input(2), call.input(3));
  return cast(plus_input(y, call, 6), call.input(2).type());
}

Tensor dynamic_quantize_mat_mul(const Call& call) {
  const Outputs a = results_of("DynamicQuantizeLinear", {&call.input(0)}, {}, 3);
  return plus_input(
      real_product({a.data(), &call.input(1), &a[2], call.optional(3)}, a[1], call.input(2)), call,
      4);
}

// `count` numbers from each of `rows` rows of bytes. The first is in the low bits.
Tensor unpacked(const Tensor& packed, std::int64_t rows, std::int64_t count, std::int64_t bits) {
  require_type(packed, DType::kUint8, "packed numbers");
  const std::int64_t row_bytes = checked_sum(checked_product(count, bits), 7) / 8;
  const std::uint8_t* from = packed.reshaped({rows, row_bytes}).values<std::uint8_t>().data();
  Tensor y(DType::kFloat32, {rows, count});
  float* to = y.mutable_values<float>().data();
  for (std::int64_t row = 0; row < rows; ++row, from += row_bytes) {
    for (std::int64_t bit = 0; bit < count * bits; bit += bits) {
      *to++ = static_cast<float>((from[bit / 8] >> (bit % 8)) & ((1 << bits) - 1));
    }
  }
  return y;
}

Tensor block_zero_points(const Tensor* given, const Shape& blocks, std::int64_t bits) {
  if (given == nullptr) return scalar(static_cast<float>(1 << (bits - 1)));
  if (is_float(given->type())) return cast(*given, DType::kFloat32).reshaped(blocks);
  return unpacked(*given, blocks[0], blocks[1], bits).reshaped(blocks);
}

Tensor mat_mul_n_bits(const Call& call) {
  const std::int64_t depth = call.required_integer("K");
  const std::int64_t columns = call.required_integer("N");
  const std::int64_t block = call.required_integer("block_size");
  const std::int64_t bits = call.node.integer("bits", 4);
  if (bits != 2 && bits != 4 && bits != 8) fail("bits is {}, but opfit takes 2, 4 or 8", bits);
  if (depth < 1 || columns < 1 || block < 8 || block % 8 != 0) {
    fail("K, N and block_size cannot be {}, {} and {}", depth, columns, block);
  }
  if (call.optional(4) != nullptr) fail("opfit does not run MatMulNBits with g_idx");
  const Shape blocks{columns, ((depth - 1) / block) + 1, 1};
  const Tensor stored = unpacked(call.input(1), columns, checked_product(blocks[1], block), bits);
  const Tensor centred = subtract(stored.reshaped({columns, blocks[1], block}),
                                  block_zero_points(call.optional(3), blocks, bits));
  const Tensor real = multiply(centred, cast(call.input(2), DType::kFloat32).reshaped(blocks));
  const Tensor weights = transposed(sliced(real.reshaped(stored.shape()), 1, 0, depth), {1, 0});
  const Tensor a = widened_float(call.input(0));
  return cast(plus_input(matrix_product(a, cast(weights, a.type())), call, 5),
              call.input(0).type());
}

Inference fused_mat_mul_types(const Signature& call) {
  std::vector<std::optional<Type>> operands = main_operands(call);
  for (const std::size_t index : {0, 1}) {
    const Shape order = factor_axes(call.node, index, call.rank(index).value_or(0));
    for (std::size_t axis = 0; axis < order.size(); ++axis)
      (*operands[index]->dims)[axis] = call.dim(index, order[axis]);
  }
  return infer_like(call, std::move(operands), call.type(0).element);
}

Inference float_product_types(const Signature& call) {
  return infer_like(call, main_operands(call), DType::kFloat32);
}

Inference integer_16_product_types(const Signature& call) {
  const bool is_unsigned =
      call.type(0).element == DType::kUint16 && call.type(1).element == DType::kUint16;
  return infer_like(call, main_operands(call), is_unsigned ? DType::kUint32 : DType::kInt32);
}

Inference packed_product_types(const Signature& call) {
  const std::int64_t columns = call.node.integer("N", -1);
  if (columns < 0) fail("it lacks the attribute N");
  return {{with_last_dim(call.type(0), {columns})}};
}

Inference halved_types(const Signature& call) {
  const Dim last = call.dim(0, -1);
  return {{with_last_dim(call.type(0), last.size ? Dim{*last.size / 2} : Dim{})}};
}

Inference skip_types(const Signature& call) {
  const Type statistic = with_last_dim({DType::kFloat32, call.type(0).dims}, {1});
  return {{call.type(0), statistic, statistic, call.type(0)}};
}

// The ids, their segments, and then the table of words.
Inference embedding_types(const Signature& call) {
  const Type sum{call.type(2).element, Dims{call.dim(0, 0), call.dim(0, 1), call.dim(2, 1)}};
  return {{sum, Type{DType::kInt32, Dims{call.dim(0, 0)}}, sum}};
}

}  // namespace

void add_fused_operators(Table& table) {
  const auto add = [&](std::string_view name, Kernel kernel, const Traits& traits) {
    table.add(kMicrosoft, name, kernel, traits);
  };
  const auto like = [](std::string_view op, Family family, OperandRoles roles,
                       TypeRule types = infer_variant<>) {
    return Traits{.family = family, .roles = roles, .like = op, .types = types};
  };
  const auto mat_mul = [&](OperandRoles roles, TypeRule types) {
    return like("MatMul", kMatrixProduct, roles, types);
  };
  const auto normalization = [](OperandRoles roles, TypeRule types) {
    return Traits{.properties = kMakesNegatives, .roles = roles, .types = types};
  };
  constexpr OperandRoles kWithTerm{kData, kWeights, kBias, kData};
  constexpr OperandRoles kWithScales{kData, kWeights, kSetting};
  constexpr Traits kBiased{.roles = {kData, kBias, kData}, .types = typed_as_input};
  add("FusedConv", fused_conv, like("Conv", kConvolution, kWithTerm));
  add("FusedGemm", fused_gemm, like("Gemm", kMatrixProduct, kWithTerm));
  add("FusedMatMul", fused_mat_mul, mat_mul(kWithTerm, fused_mat_mul_types));
  add("TransposeMatMul", fused_mat_mul, mat_mul(kWithTerm, fused_mat_mul_types));
  add("FusedMatMulActivation", kNoKernel, mat_mul(kWithTerm, fused_mat_mul_types));
  add("GemmFastGelu", kNoKernel, mat_mul(kWithTerm, infer_variant<>));
  add("MatMulIntegerToFloat", mat_mul_integer_to_float,
      mat_mul({kData, kWeights, kSetting, kSetting, kSetting, kSetting, kBias}, infer_variant<2>));
  add("DynamicQuantizeMatMul", dynamic_quantize_mat_mul,
      mat_mul({kData, kWeights, kSetting, kSetting, kBias}, float_product_types));
  add("MatMulInteger16", kNoKernel, mat_mul(kWithScales, integer_16_product_types));
  add("MatMulNBits", mat_mul_n_bits,
      mat_mul({kData, kWeights, kSetting, kSetting, kSetting, kBias}, packed_product_types));
  add("MatMulBnb4", kNoKernel, mat_mul(kWithScales, packed_product_types));
  add("NhwcMaxPool", nhwc_max_pool,
      {.family = kPool, .properties = kChannelsLast, .like = "MaxPool", .types = infer_variant<>});
  add("MaxpoolWithMask", kNoKernel, like("MaxPool", kPool, {kData, kSetting}));
  add("Gelu", contrib_gelu, {.family = kUnary, .types = typed_as_input});
  add("QuickGelu", quick_gelu, {.family = kUnary, .types = typed_as_input});
  add("BiasGelu", contrib_gelu, kBiased);
  add("FastGelu", contrib_gelu, kBiased);
  add("BiasAdd", kNoKernel, kBiased);
  add("BiasSoftmax", kNoKernel, kBiased);
  add("BiasSplitGelu", kNoKernel, {.roles = {kData, kBias}, .types = halved_types});
  add("SkipLayerNormalization", skip_layer_normalization,
      normalization({kData, kData, kWeights, kBias}, skip_types));
  add("SkipSimplifiedLayerNormalization", skip_simplified_layer_normalization,
      normalization({kData, kData, kWeights, kBias}, skip_types));
  add("EmbedLayerNormalization", kNoKernel,
      normalization({kSetting, kSetting, kWeights, kWeights, kWeights, kWeights, kBias, kSetting},
                    embedding_types));
  table.add("SimplifiedLayerNormalization", simplified_layer_normalization,
            normalization({kData, kWeights}, layer_normalization_types));
}

}  // namespace opfit::ops
