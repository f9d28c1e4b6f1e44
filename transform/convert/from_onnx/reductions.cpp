// Operators that work along some axes: reductions, rankings and norms.
#include <algorithm>
#include <limits>

#include "core/ops/call.h"
#include "transform/convert/from_onnx/rules.h"
#include "transform/convert/from_onnx/weights.h"

namespace opfit::conversion::from_onnx {
namespace {

Shape axes_from(std::int64_t first, std::int64_t rank) {
  return ops::extents(ops::first_integers(rank), first, rank);
}

Held reduction_over(Translator& from, const Held& x, const Shape& axes) {
  LiteAssembly& out = from.out;
  const std::string_view op = from.layer().op;
  const auto sum = [&](const Held& terms) { return out.reduced("SUM", terms, axes); };
  const bool are_truths = x.format.type == DType::kBool;
  if (op == "ReduceMean" || op == "GlobalAveragePool")
    return out.reduced("MEAN", x, axes, from.wanted());
  if (op == "ReduceSum") return out.reduced("SUM", x, axes, from.wanted());
  if (op == "ReduceProd") return out.reduced("REDUCE_PROD", x, axes);
  if (op == "ReduceMax" || op == "GlobalMaxPool")
    return out.reduced(are_truths ? "REDUCE_ANY" : "REDUCE_MAX", x, axes);
  if (op == "ReduceMin") return out.reduced(are_truths ? "REDUCE_ALL" : "REDUCE_MIN", x, axes);
  if (op == "ReduceL1") return sum(out.unary("ABS", x));
  if (op == "ReduceSumSquare") return sum(out.binary("MUL", x, x));
  if (!x.format.is_real()) refuse(from.layer().op + " of integers");
  if (op == "ReduceL2") return out.unary("SQRT", sum(out.binary("MUL", x, x)));
  if (op == "ReduceLogSum") return out.unary("LOG", sum(x));
  const Held most = out.reduced("REDUCE_MAX", x, axes);
  return out.binary("ADD", out.unary("LOG", sum(out.unary("EXP", out.binary("SUB", x, most)))),
                    most);
}

Held reduction(Translator& from) {
  const Held x = from.input(0);
  Shape axes = ops::checked_axes(from.list("axes", 1), x.rank());
  if (axes.empty() && from.node().integer("noop_with_empty_axes", 0) == 0)
    axes = axes_from(0, x.rank());
  if (axes.empty()) {
    return reshaped(reduction_over(from, with_rank(x, x.rank() + 1), {0}), from.shape());
  }
  // Those are the height and the width of a tensor that has its channels last already.
  if (!std::ranges::is_permutation(axes, Shape{1, 2})) from.favour_channels_last();
  return reshaped(reduction_over(from, x, axes), from.shape());
}

Held global_pool(Translator& from) {
  const Held x = from.feature_map();
  from.out.favour(channels_last(x.rank()));
  return reduction_over(from, x, axes_from(2, x.rank()));
}

// For an operator that works along its last axis.
Order order_ending_in(Translator& from, const Held& x, std::int64_t axis) {
  return ending_in(axis, from.out.order_for({x}));
}

Held along_last_axis(Translator& from, std::string_view op, const Held& x, std::int64_t axis,
                     Attributes options = {}) {
  LiteAssembly& out = from.out;
  const Order order = order_ending_in(from, x, axis);
  const Held y =
      out.unary(op, out.settled(out.transposed(x, order)), from.wanted(), std::move(options));
  return out.transposed(y, inverse(order));
}

Held softmax(Translator& from) {
  constexpr int kFirstWithOneAxis = 13;
  const Node& node = from.node();
  const Held x = from.input(0);
  const bool flattens = node.integer("opset", node.opset) < kFirstWithOneAxis;
  const std::int64_t axis = from.axis(
      flattens && node.domain.empty() ? std::min<std::int64_t>(1, x.rank() - 1) : -1, x.rank());
  Shape shape = x.shape();
  if (flattens && ops::volume(shape, axis + 1, x.rank()) > 1)
    shape = ops::joined(ops::extents(shape, 0, axis), {ops::volume(shape, axis, x.rank())});
  const Held rows = reshaped(x, shape);
  return reshaped(from.layer().op == "Softmax"
                      ? along_last_axis(from, "SOFTMAX", rows, axis, {{"beta", 1.0F}})
                      : along_last_axis(from, "LOG_SOFTMAX", rows, axis),
                  x.shape());
}

Held arg_extreme(Translator& from) {
  LiteAssembly& out = from.out;
  const std::string_view op = from.layer().op == "ArgMax" ? "ARG_MAX" : "ARG_MIN";
  if (from.node().integer("select_last_index", 0) != 0)
    refuse(from.layer().op + " with select_last_index");
  const Held x = out.taken_by(op, from.input(0));
  const std::int64_t axis = from.axis(0, x.rank());
  from.favour_channels_last();
  const Order order = out.order_for({x});
  const std::int64_t place = place_of(axis, order);
  Shape kept = permuted(x.shape(), order);
  Shape shape = kept;
  kept[place] = 1;
  shape.erase(shape.begin() + place);
  const Held y = out.add(op, {out.transposed(x, order), reshaped(out.int32s({place}), {})},
                         {shape, {DType::kInt64}}, {{"output_type", std::string("INT64")}});
  return reshaped(out.transposed(reshaped(y, kept), inverse(order)), from.shape());
}

Held top_k(Translator& from) {
  LiteAssembly& out = from.out;
  const bool is_least = from.node().integer("largest", 1) == 0;
  const Held x =
      is_least ? out.unary("NEG", from.input(0)) : out.taken_by("TOPK_V2", from.input(0));
  const Order order = order_ending_in(from, x, from.axis(-1, x.rank()));
  const Shape shape = permuted(from.shape(), order);
  const Helds found = out.add_giving(
      "TOPK_V2", {out.transposed(x, order), reshaped(out.int32s({shape.back()}), {})},
      {{shape, x.format}, {shape, {DType::kInt32}}});
  from.give(out.transposed(out.as(found[1], {DType::kInt64}), inverse(order)), 1);
  return out.transposed(is_least ? out.unary("NEG", found[0]) : found[0], inverse(order));
}

Held running_sum(Translator& from) {
  LiteAssembly& out = from.out;
  const Held given = from.input(0);
  const Held x = out.taken_by("CUMSUM", given);
  const Order order = out.order_for({x});
  const std::int64_t axis =
      ops::checked_axis(static_cast<std::int64_t>(from.number(1, 0)), x.rank());
  const Held y = out.add(
      "CUMSUM", {out.transposed(x, order), reshaped(out.int32s({place_of(axis, order)}), {})},
      {permuted(x.shape(), order), x.format},
      {{"exclusive", from.node().integer("exclusive", 0)},
       {"reverse", from.node().integer("reverse", 0)}});
  return out.transposed(given.format.is_real() ? y : out.as(y, given.format), inverse(order));
}

Held unit_vectors(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const std::int64_t axis = from.axis(-1, x.rank());
  const bool is_euclidean = from.node().integer("p", 2) == 2;
  // The float kernel leaves vectors under 1e-6 too short.
  if (is_euclidean && x.rank() <= 4 && x.format.is_quantized() && from.wanted().is_quantized())
    return along_last_axis(from, "L2_NORMALIZATION", x, axis);
  Held norm =
      out.reduced("SUM", is_euclidean ? out.binary("MUL", x, x) : out.unary("ABS", x), {axis});
  if (is_euclidean) norm = out.unary("SQRT", norm);
  return out.binary("DIV", x, out.binary("MAXIMUM", norm, std::numeric_limits<float>::min()));
}

// As a pool along the channels. LiteRT's kernels for its own operator disagree on the window.
Held local_response(Translator& from) {
  LiteAssembly& out = from.out;
  const Node& node = from.node();
  const std::int64_t size = node.integer("size", 1);
  const Order order = channels_last(from.input(0).rank());
  const Held x = out.settled(out.transposed(out.as_floats(from.input(0)), order));
  out.favour({});
  const std::int64_t channels = x.shape().back();
  const Held squares = reshaped(out.binary("MUL", x, x), {1, x.size() / channels, channels, 1});
  const Held means =
      out.add("AVERAGE_POOL_2D",
              {out.padded(out.settled(squares), {0, 0, (size - 1) / 2, 0}, {0, 0, size / 2, 0})},
              {squares.shape()},
              {{"padding", "VALID"},
               {"stride_h", 1},
               {"stride_w", 1},
               {"filter_height", 1},
               {"filter_width", size}});
  const Held base =
      out.binary("ADD", out.binary("MUL", means, node.real("alpha", 1e-4F)), node.real("bias", 1));
  const Held factors = out.binary("POW", base, -node.real("beta", 0.75F));
  return out.transposed(out.binary("MUL", x, reshaped(factors, x.shape())), inverse(order));
}

Held by_channel(const Held& values, const Held& x) {
  return reshaped(values, ops::joined({values.size()}, Shape(x.rank() - 2, 1)));
}

Held inverse_root(Translator& from, const Held& variance) {
  return from.out.unary("RSQRT",
                        from.out.binary("ADD", variance, from.node().real("epsilon", 1e-5F)));
}

Held batch_norm(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  if (from.node().integer("training_mode", 0) != 0 || from.node().integer("spatial", 1) == 0 ||
      x.rank() < 2)
    refuse("BatchNormalization in training, or not by channel");
  if (auto affine = affine_of(from, from.layer(), from.layer().inputs[0].value, x.shape(), 1)) {
    absorb_affine_layers(from, *affine, 1);
    return scaled_by_channel(out, x, affine->gains, affine->shifts, from.wanted());
  }
  const Held gain = out.binary("MUL", inverse_root(from, from.input(4)), from.input(1));
  const Held centred = out.binary("SUB", x, by_channel(from.input(3), x));
  return out.binary("ADD", out.binary("MUL", centred, by_channel(gain, x)),
                    by_channel(from.input(2), x));
}

// Its steps have no formats, so it is in floats.
Held standardized(Translator& from, const Held& given, const Shape& axes) {
  LiteAssembly& out = from.out;
  const Held x = out.as_floats(given);
  const Held mean = out.reduced("MEAN", x, axes);
  const Held variance = out.reduced("MEAN", out.binary("SQUARED_DIFFERENCE", x, mean), axes);
  return out.binary("MUL", out.binary("SUB", x, mean), inverse_root(from, variance));
}

Held layer_norm(Translator& from) {
  const Held x = from.input(0);
  const Held y = from.out.binary(
      "MUL", standardized(from, x, axes_from(from.axis(-1, x.rank()), x.rank())), from.input(1));
  return from.has(2) ? from.out.binary("ADD", y, from.input(2)) : y;
}

Held instance_norm(Translator& from) {
  const Held x = from.input(0);
  const Held y = from.out.binary("MUL", standardized(from, x, axes_from(2, x.rank())),
                                 by_channel(from.input(1), x));
  return from.out.binary("ADD", y, by_channel(from.input(2), x));
}

}  // namespace

void add_reduction_rules(Rules& rules) {
  for (const std::string_view op :
       {"ReduceMean", "ReduceSum", "ReduceProd", "ReduceMax", "ReduceMin", "ReduceL1", "ReduceL2",
        "ReduceSumSquare", "ReduceLogSum", "ReduceLogSumExp"})
    rules.emplace(op, reduction);
  rules.insert({{"ArgMax", arg_extreme},
                {"ArgMin", arg_extreme},
                {"BatchNormalization", batch_norm},
                {"CumSum", running_sum},
                {"GlobalAveragePool", global_pool},
                {"GlobalMaxPool", global_pool},
                {"InstanceNormalization", instance_norm},
                {"LRN", local_response},
                {"LayerNormalization", layer_norm},
                {"LogSoftmax", softmax},
                {"LpNormalization", unit_vectors},
                {"Softmax", softmax},
                {"TopK", top_k}});
}

}  // namespace opfit::conversion::from_onnx
