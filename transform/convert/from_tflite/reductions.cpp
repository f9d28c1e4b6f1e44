// Operators that work along some axes.
#include <algorithm>

#include "core/base/sort_unique.h"
#include "core/ops/call.h"
#include "transform/convert/from_tflite/rules.h"

namespace opfit::conversion::from_tflite {
namespace {

// Keeps the axes.
Held reduced(OnnxAssembly& out, std::string_view op, const Held& x, const Shape& axes,
             const Format& format) {
  const Order order = out.order_for({x});
  Shape shape = permuted(x.shape(), order);
  Shape places;
  for (const std::int64_t axis : axes)
    places.push_back(place_of(ops::checked_axis(axis, x.rank()), order));
  sort_unique(places);
  for (const std::int64_t place : places) shape[place] = 1;
  return out.transposed(
      out.add(op, {out.transposed(x, order), out.int64s(places)}, {shape, format}), inverse(order));
}

Held reduction(LiteNode& from) {
  OnnxAssembly& out = from.out;
  const std::string_view op = from.node().op;
  const Shape axes = from.integers(1);
  Held x = from.input(0);
  if (axes.empty() || x.rank() == 0) return x;
  if (op == "REDUCE_ANY" || op == "REDUCE_ALL")
    return reduced(out, op == "REDUCE_ANY" ? "ReduceMax" : "ReduceMin", out.as(x, {DType::kInt32}),
                   axes, {DType::kInt32});
  if (op == "REDUCE_MAX" || op == "REDUCE_MIN")
    return reduced(out, op == "REDUCE_MAX" ? "ReduceMax" : "ReduceMin", from.copied(0), axes,
                   from.format());
  return reduced(out,
                 op == "MEAN"  ? "ReduceMean"
                 : op == "SUM" ? "ReduceSum"
                               : "ReduceProd",
                 x, axes, from.format());
}

// For an operator that has an `axis`, and keeps it.
Helds along(OnnxAssembly& out, std::string_view op, Helds inputs, std::int64_t axis,
            std::vector<Assembly::Result> results, Attributes attributes = {}) {
  const Order order = out.order_for({inputs[0]});
  inputs[0] = out.transposed(inputs[0], order);
  for (Assembly::Result& result : results) result.shape = permuted(result.shape, order);
  attributes.emplace_back("axis", place_of(axis, order));
  Helds made = out.add_giving(op, inputs, results, std::move(attributes));
  for (Held& y : made) y = out.transposed(y, inverse(order));
  return made;
}

Held over_last_axis(LiteNode& from) {
  const Node& node = from.node();
  Held x = from.input(0);
  if (const float beta = node.real("beta", node.op == "SOFTMAX" ? 0 : 1); beta != 1)
    x = from.out.broadcast("Mul", {x, from.out.scalar_for(x, beta)}, {});
  const std::string_view op = node.op == "SOFTMAX"       ? "Softmax"
                              : node.op == "LOG_SOFTMAX" ? "LogSoftmax"
                                                         : "LpNormalization";
  return along(from.out, op, {x}, x.rank() - 1, {{x.shape(), from.format()}})[0];
}

Held arg_extreme(LiteNode& from) {
  Held x = from.input(0);
  if (x.format.type == DType::kBool) x = from.out.as(x, {DType::kInt32});
  const std::int64_t axis = from.axis(1, x.rank());
  Shape shape = x.shape();
  shape[axis] = 1;
  return along(from.out, from.node().op == "ARG_MAX" ? "ArgMax" : "ArgMin", {x}, axis,
               {{shape, {DType::kInt64}}})[0];
}

Held top_k(LiteNode& from) {
  const Held x = from.copied(0);
  const Helds found = along(from.out, "TopK", {x, from.out.int64s(from.integers(1))}, x.rank() - 1,
                            {{from.shape(), x.format}, {from.shape(), {DType::kInt64}}});
  from.give(found[1], 1);
  return found[0];
}

Held running_sum(LiteNode& from) {
  const Held x = from.input(0);
  return from.out.add("CumSum", {x, reshaped(from.out.int64s({from.axis(1, x.rank())}), {})},
                      {x.shape(), from.format()},
                      {{"exclusive", from.node().integer("exclusive", 0)},
                       {"reverse", from.node().integer("reverse", 0)}});
}

}  // namespace

void add_reductions(Rules& rules) {
  rules.insert({{"ARG_MAX", arg_extreme},
                {"ARG_MIN", arg_extreme},
                {"CUMSUM", running_sum},
                {"L2_NORMALIZATION", over_last_axis},
                {"LOG_SOFTMAX", over_last_axis},
                {"MEAN", reduction},
                {"REDUCE_ALL", reduction},
                {"REDUCE_ANY", reduction},
                {"REDUCE_MAX", reduction},
                {"REDUCE_MIN", reduction},
                {"REDUCE_PROD", reduction},
                {"SOFTMAX", over_last_axis},
                {"SUM", reduction},
                {"TOPK_V2", top_k}});
}

}  // namespace opfit::conversion::from_tflite
