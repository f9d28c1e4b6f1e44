#include "core/analysis/inference/infer.h"

#include <algorithm>
#include <utility>

#include "core/analysis/geometry.h"
#include "core/analysis/inference/input_facts.h"
#include "core/analysis/inference/ranks.h"
#include "core/analysis/inference/runtime_operators.h"
#include "core/analysis/inference/shape_rules.h"
#include "core/base/attempt.h"
#include "core/base/text.h"
#include "core/model/guards.h"
#include "core/ops/quantized_form.h"

namespace opfit {
namespace {

// Some of a node's inputs, as the float operator that it stands for would see them.
class FloatOperands final : public InputFacts {
 public:
  FloatOperands(const InputFacts& inputs, const std::vector<std::size_t>& indices) {
    for (const std::size_t index : indices) {
      types.emplace_back();
      if (!has_input(inputs, index)) continue;
      types.back() = *inputs.type(index);
      if (types.back()->element != DType::kBool) types.back()->element = DType::kFloat32;
    }
  }

  std::size_t size() const override { return types.size(); }
  const Type* type(std::size_t index) const override {
    return types[index] ? &*types[index] : nullptr;
  }
  std::optional<Tensor> constant(std::size_t /*index*/) const override { return std::nullopt; }
  const Dims* partial_value(std::size_t /*index*/) const override { return nullptr; }

  Dims* dims(std::size_t index) {
    return index < size() && types[index] && types[index]->dims ? &*types[index]->dims : nullptr;
  }

  std::vector<std::optional<Type>> types;
};

// Our own rule goes first, because it also rejects what would crash onnx's.
template <class Standard>
Inference with_own_shape(std::string_view op, const Node& node, const InputFacts& inputs,
                         Standard standard) {
  std::optional<Dims> dims;
  const std::optional<Error> refusal = refusal_of([&] {
    reject_malformed(node, inputs);
    dims = own_shape(op, node, inputs);
  });
  if (refusal) {
    Inference failed = Inference::invalid(node, refusal->what());
    if (node.op != "ConvInteger") failed.outputs[0].element = type_at(inputs, 0).element;
    return failed;
  }
  Inference result = standard();
  for (Type& output : result.outputs) {
    if (dims) output.dims = dims;
  }
  if (!result.fault) complete_ranks(op, node, inputs, result.outputs);
  return result;
}

Inference infer_like(std::string_view op, const Node& node, FloatOperands operands, DType element) {
  Dims* image = is_channels_last(node) ? operands.dims(0) : nullptr;
  if (image != nullptr) *image = to_channels_first(*image);
  Inference result =
      with_own_shape(op, node, operands, [&] { return infer_as(op, node, operands); });
  Type& output = result.outputs[0];
  output.element = element;
  if (is_channels_last(node) && output.dims) output.dims = to_channels_last(*output.dims);
  return result;
}

// Operands with a scale are 8-bit: of their zero point's type and, but for weights, all alike.
std::optional<Fault> operand_fault(const ops::QuantizedForm& form, const InputFacts& inputs) {
  DType common = DType::kUnknown;
  for (const ops::OperandSlots& slots : form.inputs) {
    const DType seen = type_at(inputs, slots.data).element;
    if (slots.scale == kAbsent || seen == DType::kUnknown) continue;
    const DType wanted =
        common != DType::kUnknown ? common : type_at(inputs, slots.zero_point).element;
    const auto expected =
        is_8_bit_integer(wanted) ? std::vector{wanted} : std::vector{DType::kUint8, DType::kInt8};
    if (std::ranges::count(expected, seen) == 0) {
      return Fault{
          "its input " + std::to_string(slots.data) + " cannot be " + std::string(name_of(seen)),
          Fault::Kind::kType, slots.data, expected};
    }
    if (form.op != "Gemm" && form.op != "Conv") common = seen;
  }
  return std::nullopt;
}

ops::FormatInputs as_format_inputs(const InputFacts& inputs) {
  const auto type = [&inputs](std::size_t index) {
    return has_input(inputs, index) ? std::optional(inputs.type(index)->element) : std::nullopt;
  };
  const auto value = [&inputs](std::size_t index) {
    return has_input(inputs, index) ? inputs.constant(index) : std::nullopt;
  };
  return {type, value};
}

Inference infer_quantized(const ops::QuantizedForm& form, const Node& node,
                          const InputFacts& inputs) {
  std::vector<std::size_t> indices;
  indices.reserve(form.inputs.size());
  for (const ops::OperandSlots& slots : form.inputs) indices.push_back(slots.data);
  const DType element = has_input(inputs, form.output.scale)
                            ? ops::decode(node, form, form.output, as_format_inputs(inputs)).type
                            : DType::kFloat32;
  Inference result = infer_like(form.op, node, FloatOperands(inputs, indices), element);
  if (!result.fault)
    result.fault =
        has_schema(node) ? infer_standard(node, inputs).fault : operand_fault(form, inputs);
  return result;
}

Type converted_type(const Node& node, const InputFacts& inputs) {
  Type type = type_at(inputs, 0);
  const ops::Conversion conversion = ops::conversion_of(node);
  if (conversion == ops::Conversion::kQuantize)
    type.element = ops::quantized_type(node, as_format_inputs(inputs));
  if (conversion == ops::Conversion::kDequantize)
    type.element = has_input(inputs, 1) ? inputs.type(1)->element : DType::kFloat32;
  return type;
}

FloatOperands fused_matmul_operands(const Node& node, const InputFacts& inputs) {
  FloatOperands operands(inputs, {0, 1});
  for (const auto& [index, name] : {std::pair{0, "A"}, std::pair{1, "B"}}) {
    Dims* dims = operands.dims(index);
    if (dims == nullptr || dims->size() < 2) continue;
    if (node.integer(std::string("transBatch") + name, 0) != 0) {
      std::rotate(dims->begin(), dims->begin() + 1, dims->end() - 1);
    }
    if (node.integer(std::string("trans") + name, 0) != 0) {
      std::iter_swap(dims->end() - 1, dims->end() - 2);
    }
  }
  return operands;
}

std::optional<Inference> infer_contrib(const Node& node, const InputFacts& inputs) {
  const std::string_view op = node.op;
  const Type first = type_at(inputs, 0);
  const FloatOperands pair(inputs, {0, 1});
  if (op == "FusedConv") return infer_like("Conv", node, pair, first.element);
  if (op == "FusedGemm") return infer_like("Gemm", node, pair, first.element);
  if (op == "NhwcMaxPool") return infer_like("MaxPool", node, {inputs, {0}}, first.element);
  if (op == "DynamicQuantizeMatMul") return infer_like("MatMul", node, pair, DType::kFloat32);
  if (op == "MatMulIntegerToFloat") {
    return infer_like("MatMul", node, pair, type_at(inputs, 2).element);
  }
  if (is_one_of(op, {"FusedMatMul", "TransposeMatMul", "FusedMatMulActivation"})) {
    return infer_like("MatMul", node, fused_matmul_operands(node, inputs), first.element);
  }
  if (op == "MatMulInteger16") {
    const bool is_unsigned =
        first.element == DType::kUint16 && type_at(inputs, 1).element == first.element;
    return infer_like("MatMul", node, pair, is_unsigned ? DType::kUint32 : DType::kInt32);
  }
  if (op == "GemmFastGelu") return infer_like("MatMul", node, pair, first.element);
  if (op == "MaxpoolWithMask") return infer_like("MaxPool", node, {inputs, {0}}, first.element);
  if (is_one_of(op, {"Trilu", "GridSample", "GatherND"})) {
    Inference result = with_own_shape(op, node, inputs, [&] { return infer_as(op, node, inputs); });
    // Unlike ONNX's GatherND, onnxruntime's takes these indices.
    const bool has_short_indices = op == "GatherND" && type_at(inputs, 1).element == DType::kInt32;
    if (has_short_indices && result.fault && result.fault->input == 1) result.fault.reset();
    return result;
  }
  return infer_runtime_operator(node, inputs);
}

bool is_block_format_round_trip(const Node& node) {
  return is_one_of(node.domain, {"com.amd.quark", "com.vai.quantize"}) &&
         is_one_of(node.op, {"BFPQuantizeDequantize", "BFPFixNeuron", "MXQuantizeDequantize",
                             "MXFixNeuron"});
}

std::optional<Inference> infer_known(const Node& node, const InputFacts& inputs) {
  if (node.outputs.empty()) return Inference::invalid(node, "it has no outputs");
  if (const auto form = ops::quantized_form(node)) return infer_quantized(*form, node, inputs);
  if (has_schema(node)) {
    return with_own_shape(node.op, node, inputs, [&] { return infer_standard(node, inputs); });
  }
  if (ops::is_conversion(node) || is_block_format_round_trip(node)) {
    if (has_input(inputs, 0) && node.outputs.size() == 1)
      return Inference{{converted_type(node, inputs)}};
    return Inference::invalid(node, "it needs an input and one output");
  }
  if (node.domain == "com.microsoft") return infer_contrib(node, inputs);
  return infer_runtime_operator(node, inputs);
}

// The same inputs, with no shape known but a constant's.
class Shapeless final : public InputFacts {
 public:
  explicit Shapeless(const InputFacts& inputs) : inputs_(inputs) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const Type type = type_at(inputs, index);
      types_.push_back(inputs.constant(index) ? type : either(type, {}));
    }
  }

  std::size_t size() const override { return types_.size(); }
  const Type* type(std::size_t index) const override {
    return has_input(inputs_, index) ? &types_[index] : nullptr;
  }
  std::optional<Tensor> constant(std::size_t index) const override {
    return inputs_.constant(index);
  }
  const Dims* partial_value(std::size_t /*index*/) const override { return nullptr; }

 private:
  const InputFacts& inputs_;
  std::vector<Type> types_;
};

}  // namespace

std::optional<Inference> infer(const Node& node, const InputFacts& inputs) {
  std::optional<Inference> result = infer_known(node, inputs);
  if (result && result->fault && result->fault->kind == Fault::Kind::kInvalid &&
      !infer_known(node, Shapeless(inputs))->fault) {
    result->fault->kind = Fault::Kind::kShape;
  }
  return result;
}

}  // namespace opfit
