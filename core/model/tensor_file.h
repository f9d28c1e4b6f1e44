// Tensors as ONNX's test data stores them: one TensorProto to a .pb file.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>

#include "core/base/tensor.h"
#include "core/model/type.h"

namespace opfit {

Tensor read_tensor(const std::filesystem::path& path);
// A sequence or an optional if `type` says so, since the file does not; otherwise a tensor.
Tensor read_value(const std::filesystem::path& path, const Type& type);
// Whether it holds any of those, and not a model or another message.
bool is_value_file(const std::filesystem::path& path);
// A sequence becomes a SequenceProto, and an empty optional an OptionalProto.
void write_tensor(std::ostream& out, const std::string& name, const Tensor& tensor);

}  // namespace opfit
