// TFLite models, with little ceremony.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "core/model/tflite/builder.h"
#include "core/model/tflite/operators.h"
#include "core/model/write.h"

namespace opfit {

// A tensor's type, and for integers its scale and zero point.
struct TfliteForm {
  DType type = DType::kFloat32;
  QuantizationPtr quantization;
};

inline TfliteForm int8_form(float scale, std::int64_t zero_point = 0) {
  return {DType::kInt8, tflite::per_tensor(scale, zero_point)};
}

//   TfliteSketch net;
//   const ValueId x = net.input("x", {1, 8, 8, 3});
//   const Graph graph = net.finish({net.add("RELU", {x}, "y", {1, 8, 8, 3})});
class TfliteSketch {
 public:
  ValueId input(std::string name, const Shape& shape, const TfliteForm& form = {}) {
    return inputs_.emplace_back(tensor(std::move(name), shape, form));
  }
  ValueId tensor(std::string name, const Shape& shape, const TfliteForm& form = {}) {
    return builder.add(std::move(name), Type::of(form.type, shape), form.quantization);
  }

  template <class T>
  ValueId constant(const Shape& shape, const std::vector<T>& elements,
                   QuantizationPtr format = {}) {
    return builder.add_constant(constant_name(), Tensor::of(shape, elements), std::move(format));
  }
  ValueId integers(const std::vector<std::int32_t>& list) {
    return constant({std::ssize(list)}, list);
  }
  // Small whole numbers, the same each time.
  ValueId weights(const Shape& shape, const TfliteForm& form = {}) {
    Tensor elements(form.type, shape);
    visit_type(form.type, [&]<class T>(std::type_identity<T>) {
      for (int at = 0; T & element : elements.mutable_values<T>())
        element = static_cast<T>(static_cast<float>(at++ * 3 % 7));
    });
    return builder.add_constant(constant_name(), elements, form.quantization);
  }

  // An operator with one result. A name that TFLite lacks is a custom operator's.
  ValueId add(std::string op, std::vector<ValueId> inputs, std::string result, const Shape& shape,
              const TfliteForm& form = {}, Attributes options = {}) {
    const ValueId output = tensor(std::move(result), shape, form);
    builder.add_node(std::move(op), std::move(inputs), {output}, std::move(options));
    return output;
  }
  ValueId variable_handle(const std::string& name) {
    const ValueId handle = builder.add(name, {.container = std::string(tflite::kResource)});
    builder.add_node("VAR_HANDLE", {}, {handle}, {{"shared_name", name}});
    return handle;
  }

  Graph finish(std::vector<ValueId> outputs) {
    return std::move(builder).finish(inputs_, std::move(outputs));
  }

  tflite::Builder builder;

 private:
  std::string constant_name() { return fmt::format("constant{}", constants_++); }

  std::vector<ValueId> inputs_;
  int constants_ = 0;
};

// The options of a convolution; a pool needs its filter's size too.
inline Attributes window_options(std::int64_t stride = 1, const char* padding = "SAME",
                                 const char* activation = "NONE") {
  return {{"padding", padding},
          {"stride_w", stride},
          {"stride_h", stride},
          {"fused_activation_function", activation}};
}

// What a file of the graph holds.
inline std::string file_of(const Graph& graph) {
  std::ostringstream out;
  write_model(out, graph);
  return std::move(out).str();
}

}  // namespace opfit
