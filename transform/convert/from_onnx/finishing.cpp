// The part of LiteAssembly that joins neighbouring operators, and makes the Graph.
#include <algorithm>
#include <limits>

#include "core/base/text.h"
#include "core/base/transformed.h"
#include "core/model/tflite/builder.h"
#include "transform/convert/from_onnx/lite_assembly.h"

namespace opfit::conversion::from_onnx {
namespace {

constexpr std::string_view kActivation = "fused_activation_function";

// Whether rounding to `first` on the way to `last` only adds an error of about a step.
bool is_a_mere_stop(const Format& first, const Format& last, std::string_view rectifier) {
  if (!first.is_quantized() || !last.is_quantized() || first.type != last.type) return false;
  const double least = std::max(last.numbers().least(), rectifier == "RELU_N1_TO_1" ? -1.0 : 0.0);
  const double most = rectifier == "RELU" ? last.numbers().most() : rectifier == "RELU6" ? 6 : 1;
  return first.scale() <= 4 * last.scale() &&
         first.covers(least, std::min(most, last.numbers().most()));
}

}  // namespace

// An output has a null one.
std::vector<std::vector<LiteAssembly::Step*>> LiteAssembly::readers() {
  std::vector<std::vector<Step*>> found(tensors_.size());
  for (Step& step : steps_) {
    for (const TensorId input : step.inputs) {
      if (input != kAbsent) found[input].push_back(&step);
    }
  }
  for (const TensorId output : outputs_) found[output].push_back(nullptr);
  return found;
}

void LiteAssembly::fuse_activations() {
  const auto read_by = readers();
  for (Step& step : steps_) {
    const bool is_pool = is_one_of(step.op, {"AVERAGE_POOL_2D", "MAX_POOL_2D"});
    if (!step.domain.empty() ||
        !(is_pool ||
          is_one_of(step.op, {"CONV_2D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV", "CONV_3D",
                              "FULLY_CONNECTED", "ADD", "SUB", "MUL", "DIV"})))
      continue;
    const std::vector<Step*>& after = read_by[step.outputs[0]];
    if (after.size() != 1 || after[0] == nullptr || !after[0]->domain.empty()) continue;
    Step& rectifier = *after[0];
    if (!is_one_of(rectifier.op, {"RELU", "RELU6", "RELU_N1_TO_1"})) continue;
    const Format& own = tensors_[step.outputs[0]].format;
    const Format& last = tensors_[rectifier.outputs[0]].format;
    if (own != last && (is_pool || !is_a_mere_stop(own, last, rectifier.op))) continue;
    step.attributes.emplace_back(kActivation, rectifier.op);
    step.outputs = std::exchange(rectifier.outputs, {});
  }
}

// LOGISTIC and the like have one format, and the model's own is rarely quite that.
void LiteAssembly::skip_needless_roundings() {
  const auto read_by = readers();
  for (const Step& step : steps_) {
    if (!is_one_of(step.op, {"LOGISTIC", "SOFTMAX", "TANH"}) || !step.domain.empty()) continue;
    const TensorId fixed = step.outputs[0];
    for (const Step* rounding : read_by[fixed]) {
      if (rounding == nullptr || rounding->op != "QUANTIZE" || !rounding->domain.empty()) continue;
      const Format& format = tensors_[rounding->outputs[0]].format;
      if (format.type != tensors_[fixed].format.type ||
          !format.covers(step.op == "TANH" ? -1 : 0, 1))
        continue;
      for (Step* reader : read_by[rounding->outputs[0]]) {
        if (reader != nullptr && reader->domain.empty() &&
            is_one_of(reader->op, {"ADD", "SUB", "MUL", "BATCH_MATMUL"}))
          std::ranges::replace(reader->inputs, rounding->outputs[0], fixed);
      }
    }
  }
}

Translation LiteAssembly::finish() && {
  tidy_up();
  fuse_activations();
  skip_needless_roundings();
  const std::vector<bool> is_used = tidy_up();
  tflite::Builder builder;
  std::vector<ValueId> values(tensors_.size(), kAbsent);
  for (TensorId id = 0; id < tensors_.size(); ++id) {
    if (!is_used[id]) continue;
    const auto& [name, shape, format, elements] = tensors_[id];
    values[id] = elements ? builder.add_constant(name, *elements, format.quantization)
                          : builder.add(name, Type::of(format.type, shape), format.quantization);
  }
  const auto values_of = [&](const std::vector<TensorId>& ids) {
    return transformed(ids, [&](TensorId id) { return id == kAbsent ? kAbsent : values[id]; });
  };
  for (Step& step : steps_) {
    Node& node = builder.add_node(step.op, values_of(step.inputs), values_of(step.outputs),
                                  std::move(step.attributes), step.origin);
    if (!step.domain.empty()) node.domain = step.domain;
  }
  return {std::move(builder).finish(values_of(inputs_), values_of(outputs_)), std::move(remarks_)};
}

}  // namespace opfit::conversion::from_onnx
