// Tensors as ONNX's test data stores them: one TensorProto to a .pb file.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "base/tensor.h"

namespace opfit {

Tensor read_tensor(const std::filesystem::path& path);
void write_tensor(std::ostream& out, const std::string& name, const Tensor& tensor);

}  // namespace opfit
