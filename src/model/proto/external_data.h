#pragma once

#include <string_view>

#include "model/proto/source.h"

namespace opfit {

// Maps the file that an external tensor names. Throws if it is missing or outside the folder.
void open_external_data(const onnx::TensorProto& tensor, Source& source);

// The elements of an external tensor whose file is open; empty for any other tensor.
std::string_view external_bytes(const onnx::TensorProto& tensor, const Source& source);

}  // namespace opfit
