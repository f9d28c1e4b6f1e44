#include "cli/run_inputs.h"

#include <fmt/format.h>

#include <random>

#include "base/error.h"
#include "base/text.h"
#include "model/tensor_file.h"

namespace opfit {
namespace {

// The engine's output is fixed by the standard; that of its distributions is not.
void fill(Tensor& tensor, std::mt19937& engine) {
  visit_type(tensor.type(), [&]<class T>(std::type_identity<T>) {
    for (T& element : tensor.mutable_values<T>()) {
      if constexpr (std::is_integral_v<T>) {
        element = static_cast<T>(engine() % (is_8_bit_integer(tensor.type()) ? 256 : 2));
      } else {
        element = static_cast<T>(static_cast<float>(engine() >> 8U) * 0x1p-24F);
      }
    }
  });
}

}  // namespace

std::vector<Tensor> read_inputs(const std::filesystem::path& folder,
                                const std::vector<NamedType>& inputs) {
  const auto file = [&](std::size_t index) { return folder / fmt::format("input_{}.pb", index); };
  std::error_code ignored;
  std::vector<Tensor> tensors;
  for (const auto& [name, type] : inputs) {
    if (!std::filesystem::exists(file(tensors.size()), ignored)) {
      throw Error(fmt::format("the file is missing; it should hold the input '{}', {}", name,
                              to_string(type)),
                  file(tensors.size()).string(),
                  "Write it with onnx.save_tensor, or leave out --inputs to use random data.");
    }
    tensors.push_back(read_tensor(file(tensors.size())));
  }
  if (std::filesystem::exists(file(inputs.size()), ignored)) {
    throw Error(fmt::format("the model has only {}", counted(inputs.size(), "input")),
                file(inputs.size()).string(),
                "Check that the folder belongs to this model. Initializers are not inputs.");
  }
  return tensors;
}

std::vector<Tensor> random_inputs(const std::vector<NamedType>& inputs, const InputSizes& sizes) {
  std::mt19937 engine;
  std::vector<Tensor> tensors;
  for (const Type& type : size_inputs(inputs, sizes).types) {
    const std::string& name = inputs[tensors.size()].name;
    if (!type.is_static() || !is_computable(type.element)) {
      throw Error(
          fmt::format("opfit cannot make up the input '{}', which is {}", name, to_string(type)),
          "", "Fix its size with --shape or --dim, or give the data with --inputs.");
    }
    fill(tensors.emplace_back(type.element, *type.shape()), engine);
  }
  return tensors;
}

}  // namespace opfit
