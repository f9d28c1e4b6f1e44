#include "transform/convert/assembly.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "core/base/text.h"
#include "core/base/transformed.h"
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"

namespace opfit::conversion {
namespace {

// The shape in which the runs are stored.
Shape stored_runs(const Arrangement& arrangement) {
  const Arrangement::Runs& runs = arrangement.runs();
  return permuted(transformed(runs, &Arrangement::Run::size), by_stride(runs));
}

// Where the scales of a tensor of shape `stored` lie in an arrangement of it; -1 if along no axis.
std::int64_t scaled_axis(const Quantization& scales, const Shape& stored, const Arrangement& now) {
  const Arrangement::Runs run{
      {stored[scales.axis], ops::volume(stored, scales.axis + 1, std::ssize(stored))}};
  const auto axes = now.runs_by_axis().value_or(std::vector<Arrangement::Runs>{});
  const auto found = std::ranges::find(axes, run);
  return found == axes.end() ? -1 : found - axes.begin();
}

Shape common_shape(const Helds& operands) {
  Shape shape;
  for (const Held& x : operands) {
    if (x.rank() > std::ssize(shape)) shape.insert(shape.begin(), x.rank() - shape.size(), 1);
    for (std::int64_t back = 1; back <= x.rank(); ++back) {
      if (x.shape().end()[-back] != 1) shape.end()[-back] = x.shape().end()[-back];
    }
  }
  return shape;
}

// Joins the neighbouring axes that each operand either has in full or lacks.
void join_axes(Helds& operands) {
  const Shape whole = common_shape(operands);
  std::vector<Shape> shapes(operands.size());
  std::vector<bool> before;
  for (std::size_t axis = 0; axis < whole.size(); ++axis) {
    if (whole[axis] == 1) continue;
    const auto extent = [&](const Held& x) { return x.rank() == 0 ? 1 : x.shape()[axis]; };
    const auto lacks = transformed(operands, [&](const Held& x) { return extent(x) == 1; });
    for (std::size_t at = 0; at < operands.size(); ++at) {
      if (lacks != before) shapes[at].push_back(1);
      shapes[at].back() *= extent(operands[at]);
    }
    before = lacks;
  }
  for (std::size_t at = 0; at < operands.size(); ++at)
    operands[at] = reshaped(operands[at], shapes[at]);
}

}  // namespace

Held reshaped(Held x, Shape shape) {
  if (element_count(shape) != x.size())
    refuse(fmt::format("a tensor of {} as one of {}", to_string(x.shape()), to_string(shape)));
  x.arrangement = x.arrangement.reshaped(std::move(shape));
  return x;
}

Held with_rank(const Held& x, std::int64_t rank) {
  return reshaped(x, ops::joined(Shape(std::max<std::int64_t>(rank - x.rank(), 0), 1), x.shape()));
}

void Assembly::work_on(OriginPtr origin, std::string name) {
  origin_ = std::move(origin);
  name_ = std::move(name);
  first_own_ = tensors_.size();
  favoured_.clear();
}

Held Assembly::add_tensor(Slot slot) {
  tensors_.push_back(std::move(slot));
  return holder_of({tensors_.size() - 1});
}

Held Assembly::holder_of(const Held& x) const {
  return {x.tensor, tensors_[x.tensor].format, Arrangement(tensors_[x.tensor].shape)};
}

Held Assembly::input(std::string name, Shape shape, Format format) {
  inputs_.push_back(tensors_.size());
  return add_tensor({std::move(name), std::move(shape), std::move(format)});
}

Held Assembly::stand_in(Shape shape, Format format) {
  return add_tensor({name_, std::move(shape), std::move(format)});
}

void Assembly::name(const Held& x, std::string name) {
  if (x.tensor >= first_own_) tensors_[x.tensor].name = std::move(name);
}

void Assembly::output(const Held& x, const std::string& name) {
  Held own = settled(x);
  const bool is_an_end =
      std::ranges::count(inputs_, own.tensor) + std::ranges::count(outputs_, own.tensor) > 0;
  if (is_constant(own) || (is_an_end && tensors_[own.tensor].name != name))
    own = add_reshape(own, own.shape());
  tensors_[own.tensor].name = name;
  outputs_.push_back(own.tensor);
}

Held Assembly::constant(Tensor elements, QuantizationPtr quantization) {
  return add_tensor({name_ + "/constant",
                     elements.shape(),
                     {elements.type(), std::move(quantization)},
                     elements});
}

Held Assembly::numbers(DType type, Shape shape, const std::vector<double>& values) {
  return constant(ops::cast(Tensor::of<double>(std::move(shape), values), type));
}

Tensor Assembly::reals(const Held& x) {
  const Held own = settled(x);
  Tensor stored = elements(own);
  if (!own.format.is_quantized()) return stored;
  if (bit_width(stored.type()) <= 32) return ops::dequantize({stored, own.format.numbers()});
  return ops::cast(Tensor::of(stored.shape(), ops::real_values({stored, own.format.numbers()})),
                   DType::kFloat32);
}

Held Assembly::transposed(const Held& x, const Order& order) {
  if (std::optional<Arrangement> turned = x.arrangement.transposed(order))
    return {x.tensor, x.format, std::move(*turned)};
  return transposed(settled(x), order);
}

Held Assembly::settled_constant(const Held& x) {
  const Slot slot = tensors_[x.tensor];
  Tensor stored = *slot.elements;
  QuantizationPtr quantization = slot.format.quantization;
  if (slot.format.is_per_axis()) {
    Quantization turned = *quantization;
    turned.axis = scaled_axis(turned, slot.shape, x.arrangement);
    if (turned.axis < 0) stored = reals(holder_of(x));
    quantization = turned.axis < 0 ? nullptr : std::make_shared<Quantization>(std::move(turned));
  }
  if (!x.arrangement.is_plain()) {
    stored = ops::transposed(stored.reshaped(stored_runs(x.arrangement)),
                             inverse(by_stride(x.arrangement.runs())));
  }
  Held result = constant(stored.reshaped(x.shape()), std::move(quantization));
  tensors_.back().name = slot.name;
  return result;
}

Held Assembly::moved(const Held& x) {
  const Held holder = holder_of(x);
  if (x.arrangement.is_plain()) return add_reshape(holder, x.shape());
  const Order order = x.arrangement.nearest_order(holder.shape());
  if (x.arrangement.transposed(order) == holder.arrangement)
    return add_transpose(holder, inverse(order));
  Shape runs = stored_runs(x.arrangement);
  Order back = inverse(by_stride(x.arrangement.runs()));
  // Accelerators like a batch of 1.
  if (runs.size() < 4) {
    runs.insert(runs.begin(), 1);
    for (std::int64_t& axis : back) ++axis;
    back.insert(back.begin(), 0);
  }
  return settled(reshaped(add_transpose(settled(reshaped(holder, runs)), back), x.shape()));
}

Held Assembly::settled(const Held& x) {
  if (x.is_absent() || x.arrangement == holder_of(x).arrangement) return x;
  const std::pair key{x.tensor, x.arrangement};
  if (const auto known = settled_.find(key); known != settled_.end()) return known->second;
  return settled_[key] = is_constant(x) ? settled_constant(x) : moved(x);
}

std::int64_t Assembly::cost_of(const Held& x, const Order& order) const {
  const std::optional<Arrangement> turned = x.arrangement.transposed(order);
  const bool is_free =
      is_constant(x) || (turned && (turned->is_plain() || settled_.contains({x.tensor, *turned})));
  return is_free ? 0 : x.size();
}

Order Assembly::order_for(const Helds& operands) const {
  if (std::ssize(favoured_) == operands[0].rank()) return favoured_;
  Order best = ops::first_integers(operands[0].rank());
  std::optional<std::pair<std::int64_t, std::int64_t>> least;
  for (const Held& model : operands) {
    if (is_constant(model)) continue;
    const Order order = model.arrangement.nearest_order(tensors_[model.tensor].shape);
    std::pair<std::int64_t, std::int64_t> cost{0, -model.size()};
    for (const Held& x : operands) cost.first += cost_of(x, order);
    if (least && cost >= *least) continue;
    least = cost;
    best = order;
  }
  return best;
}

void Assembly::follow_with_weights(Held& x, Held& weights) {
  const auto axes = x.arrangement.runs_by_axis();
  if (!axes || !is_constant(weights)) return;
  for (Held* factor : {&x, &weights}) {
    const std::int64_t last = factor->rank() - 1;
    Order order = ops::first_integers(last);
    for (const std::int64_t run : by_stride(axes->back())) order.push_back(last + run);
    const Shape split = ops::joined(ops::extents(factor->shape(), 0, last),
                                    transformed(axes->back(), &Arrangement::Run::size));
    *factor = reshaped(transposed(reshaped(*factor, split), order), factor->shape());
  }
}

Helds Assembly::add_giving(std::string_view op, const Helds& inputs,
                           const std::vector<Result>& results, Attributes attributes) {
  Step step{std::string(op), {}, {}, std::move(attributes), origin_};
  for (const Held& x : inputs) step.inputs.push_back(settled(x).tensor);
  Helds made;
  for (const Result& result : results) {
    made.push_back(add_tensor({name_ + "/" + to_lower(op), result.shape, result.format}));
    step.outputs.push_back(made.back().tensor);
  }
  steps_.push_back(std::move(step));
  return made;
}

Held Assembly::add(std::string_view op, const Helds& inputs, Result result, Attributes attributes) {
  return add_giving(op, inputs, {std::move(result)}, std::move(attributes))[0];
}

Held Assembly::mapped(std::string_view op, Helds inputs, Format format, Attributes attributes) {
  const Arrangement arrangement = inputs[0].arrangement;
  inputs[0] = holder_of(inputs[0]);
  Held y = add(op, inputs, {inputs[0].shape(), std::move(format)}, std::move(attributes));
  y.arrangement = arrangement;
  return y;
}

Held Assembly::broadcast(std::string_view op, Helds inputs, Format format, Attributes attributes) {
  const Shape shape = common_shape(inputs);
  const auto is_scalar = [&](const Held& x) { return is_constant(x) && x.size() == 1; };
  for (Held& x : inputs) x = is_scalar(x) ? reshaped(x, {}) : x;
  const Held first = inputs[0];
  if (std::ranges::all_of(inputs | std::views::drop(1), [&](const Held& x) {
        return is_scalar(x) || (x.tensor == first.tensor && x.arrangement == first.arrangement);
      })) {
    for (Held& x : inputs | std::views::drop(1)) x = is_scalar(x) ? x : holder_of(x);
    return reshaped(mapped(op, inputs, std::move(format), std::move(attributes)), shape);
  }
  const std::int64_t rank = std::ssize(shape);
  const Order order =
      order_for(transformed(inputs, [&](const Held& x) { return with_rank(x, rank); }));
  const auto has_all = [&](const Held& x) { return x.shape() == shape; };
  const bool is_too_deep = rank > 4 && !std::ranges::all_of(inputs, has_all);
  for (Held& x : inputs) {
    if (!is_scalar(x) && (is_too_deep || !std::ranges::is_sorted(order)))
      x = transposed(with_rank(x, rank), order);
  }
  if (is_too_deep && rank > broadcast_rank(op)) join_axes(inputs);
  const Shape own = common_shape(inputs);
  if (is_too_deep && std::ssize(own) > broadcast_rank(op))
    refuse(fmt::format("broadcasting over {} axes", own.size()));
  const Held y = add(op, inputs, {own, std::move(format)}, std::move(attributes));
  return transposed(reshaped(y, permuted(shape, order)), inverse(order));
}

std::vector<bool> Assembly::tidy_up() {
  std::vector<bool> is_used(tensors_.size());
  const auto use = [&](const std::vector<TensorId>& ids) {
    for (const TensorId id : ids) {
      if (id != kAbsent) is_used[id] = true;
    }
  };
  use(inputs_);
  use(outputs_);
  std::vector<Step> needed;
  for (Step& step : std::views::reverse(steps_)) {
    if (std::ranges::none_of(step.outputs, [&](TensorId id) { return is_used[id]; })) continue;
    use(step.inputs);
    use(step.outputs);
    needed.push_back(std::move(step));
  }
  steps_.assign(std::move_iterator(needed.rbegin()), std::move_iterator(needed.rend()));

  std::unordered_map<std::string, int> copies;
  std::vector<bool> is_named(tensors_.size());
  const auto claim = [&](TensorId id) {
    if (is_named[id] || !is_used[id]) return;
    is_named[id] = true;
    const std::string wish = tensors_[id].name;
    while (!copies.emplace(tensors_[id].name, 1).second)
      tensors_[id].name = fmt::format("{}_{}", wish, ++copies[wish]);
  };
  std::ranges::for_each(inputs_, claim);
  std::ranges::for_each(outputs_, claim);
  for (TensorId id = 0; id < tensors_.size(); ++id) claim(id);
  return is_used;
}

}  // namespace opfit::conversion
