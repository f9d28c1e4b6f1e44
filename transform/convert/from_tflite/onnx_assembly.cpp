#include "transform/convert/from_tflite/onnx_assembly.h"

#include <fmt/format.h>

#include <unordered_set>

#include "core/base/transformed.h"
#include "core/model/edit.h"
#include "core/model/load.h"
#include "core/ops/call.h"
#include "core/ops/cast.h"

namespace opfit::conversion::from_tflite {
namespace {

// A step that only changes the format.
constexpr std::string_view kRounding = "Rounding";
// The domain of a step that takes and gives integers as they are stored.
constexpr std::string_view kAsStored = "stored";
constexpr int kFirstWithInt16 = 21;

}  // namespace

Held OnnxAssembly::int64s(const Shape& values) { return constant(ops::vector_of(values)); }

Held OnnxAssembly::scalar_for(const Held& x, double value) {
  return numbers(unrounded(x.format).type, {}, {value});
}

Held OnnxAssembly::as(const Held& x, const Format& format) {
  if (x.format == format) return x;
  if (x.format.is_quantized() || format.is_quantized()) return mapped(kRounding, {x}, format);
  return relabelled(x, format);
}

Held OnnxAssembly::relabelled(const Held& x, const Format& format) {
  if (x.format == format) return x;
  if (is_constant(x)) return constant(ops::cast(elements(x), format.type), format.quantization);
  const Held y =
      x.format.type == format.type
          ? mapped("Identity", {x}, format)
          : mapped("Cast", {x}, format, {{"to", static_cast<std::int64_t>(format.type)}});
  steps_.back().domain = kAsStored;
  return y;
}

Held OnnxAssembly::add_transpose(const Held& x, const Order& order) {
  return add("Transpose", {x}, {permuted(x.shape(), order), x.format}, {{"perm", order}});
}

Held OnnxAssembly::add_reshape(const Held& x, const Shape& shape) {
  Attributes attributes;
  if (x.size() == 0) attributes.emplace_back("allowzero", std::int64_t{1});
  return add("Reshape", {x, int64s(shape)}, {shape, x.format}, std::move(attributes));
}

Held OnnxAssembly::sliced(const Held& x, const Shape& begins, const Shape& sizes,
                          const Shape& steps) {
  const Order order = order_for({x});
  std::vector<Shape> settings(4);  // starts, ends, axes and steps
  for (std::int64_t place = 0; place < x.rank(); ++place) {
    const std::int64_t axis = order[place];
    if (sizes[axis] == x.shape()[axis] && steps[axis] > 0) continue;
    const std::int64_t end = begins[axis] + (sizes[axis] * steps[axis]);
    settings[0].push_back(begins[axis]);
    settings[1].push_back(end < 0 ? INT32_MIN : end);
    settings[2].push_back(place);
    settings[3].push_back(steps[axis]);
  }
  if (settings[0].empty()) return x;
  Helds inputs{transposed(x, order)};
  for (const Shape& setting : settings) inputs.push_back(int64s(setting));
  return transposed(add("Slice", inputs, {permuted(sizes, order), x.format}), inverse(order));
}

// Turns the steps into an Edit.
class OnnxAssembly::Writer {
 public:
  explicit Writer(OnnxAssembly& assembly)
      : assembly_(assembly),
        tensors_(assembly.tensors_),
        reals_(tensors_.size()),
        settings_(tensors_.size()) {}

  Edit edit() && {
    const std::vector<bool> is_used = assembly_.tidy_up();
    for (TensorId id = 0; id < tensors_.size(); ++id) {
      if (!is_used[id]) continue;
      names_.insert(tensors_[id].name);
      if (tensors_[id].elements)
        edit_.constants.emplace_back(tensors_[id].name, *tensors_[id].elements);
    }
    const auto port = [&](TensorId id) {
      return NamedType{tensors_[id].name, Type::of(tensors_[id].format.type, tensors_[id].shape)};
    };
    edit_.inputs = transformed(assembly_.inputs_, port);
    edit_.outputs = transformed(assembly_.outputs_, port);
    for (const Step& step : assembly_.steps_) write(step);
    return std::move(edit_);
  }

 private:
  std::string fresh(const std::string& stem, std::string_view ending) {
    std::string name = fmt::format("{}_{}", stem, ending);
    while (!names_.insert(name).second) name += '_';
    return name;
  }

  void add(std::string op, std::vector<std::string> inputs, std::vector<std::string> outputs,
           Attributes attributes) {
    edit_.nodes.push_back({.name = outputs[0],
                           .op = std::move(op),
                           .inputs = std::move(inputs),
                           .outputs = std::move(outputs),
                           .attributes = std::move(attributes),
                           .origin = origin_});
  }

  // To or from the format of `id`.
  void convert(std::string op, TensorId id, const std::string& from, const std::string& to) {
    const Slot& slot = tensors_[id];
    const Quantization& stated = *slot.format.quantization;
    const Shape shape = slot.format.is_per_axis() ? Shape{std::ssize(stated.scales)} : Shape{};
    auto& [scale, zero_point] = settings_[id];
    if (scale.empty()) {
      edit_.constants.emplace_back(scale = fresh(slot.name, "scale"),
                                   Tensor::of(shape, stated.scales));
      edit_.constants.emplace_back(
          zero_point = fresh(slot.name, "zero_point"),
          ops::cast(Tensor::of(shape, stated.zero_points), slot.format.type));
    }
    if (slot.format.type == DType::kInt16) assembly_.need_opset(kFirstWithInt16);
    add(std::move(op), {from, scale, zero_point}, {to},
        shape.empty() ? Attributes{} : Attributes{{"axis", stated.axis}});
  }

  std::string real(TensorId id) {
    const Slot& slot = tensors_[id];
    if (!slot.format.is_quantized()) return slot.name;
    if (reals_[id].empty())
      convert("DequantizeLinear", id, slot.name, reals_[id] = fresh(slot.name, "dequantized"));
    return reals_[id];
  }

  void write(const Step& step) {
    origin_ = step.origin ? step.origin : std::make_shared<const Origin>(Origin{.op = step.op});
    const Slot& result = tensors_[step.outputs[0]];
    if (step.op == kRounding) {
      const TensorId x = step.inputs[0];
      if (result.format.is_quantized())
        return convert("QuantizeLinear", step.outputs[0], real(x), result.name);
      return convert("DequantizeLinear", x, tensors_[x].name, result.name);
    }
    const bool is_real = step.domain != kAsStored;
    const auto inputs = transformed(step.inputs, [&](TensorId id) {
      return id == kAbsent ? "" : is_real ? real(id) : tensors_[id].name;
    });
    const auto outputs = transformed(step.outputs, [&](TensorId id) {
      const Slot& slot = tensors_[id];
      return is_real && slot.format.is_quantized() ? fresh(slot.name, "QuantizeLinear_Input")
                                                   : slot.name;
    });
    add(step.op, inputs, outputs, step.attributes);
    for (std::size_t at = 0; at < outputs.size(); ++at) {
      const std::string& name = tensors_[step.outputs[at]].name;
      if (outputs[at] != name) convert("QuantizeLinear", step.outputs[at], outputs[at], name);
    }
  }

  OnnxAssembly& assembly_;
  const std::vector<Slot>& tensors_;
  Edit edit_{.is_excerpt = true};
  OriginPtr origin_;
  std::unordered_set<std::string> names_;
  std::vector<std::string> reals_;
  std::vector<std::pair<std::string, std::string>> settings_;
};

Translation OnnxAssembly::finish() && {
  const Edit edit = Writer(*this).edit();
  const Graph blank = parse_model(fmt::format(
      R"(<ir_version: {}, opset_import: ["" : {}], producer_name: "opfit">
         main () => (float blank) {{ blank = Constant<value_float = 0.0>() }})",
      opset_ >= kFirstWithInt16 ? 10 : 9, opset_));
  return {edited(blank, edit), std::move(remarks_)};
}

}  // namespace opfit::conversion::from_tflite
