#pragma once

#include <string_view>

#include "core/base/tensor.h"
#include "core/model/onnx/source.h"
#include "core/model/stored_tensor.h"

namespace opfit {

// A larger tensor stays in its file when a model is read, and may go to another when one is
// written.
inline constexpr std::size_t kLargestInlineBytes = 1024;

void refer_to_file(onnx::TensorProto& tensor, const std::string& location, std::size_t offset,
                   std::size_t length);

// Maps the file that an external tensor names. Throws if that is missing or outside the folder, or
// if the elements do not fill the shape.
StoredTensor read_in_place(const onnx::TensorProto& tensor, Source& source);

// The elements of an external tensor whose file is open; empty for any other tensor.
std::string_view external_bytes(const onnx::TensorProto& tensor, const Source& source);

// Fills `proto` with a new tensor. Many elements go beside the model, so that edits do not copy
// them.
void hold(const Tensor& tensor, onnx::TensorProto& proto, Source& source);
// The same for packed elements, whose type and shape `proto` has already.
void hold(SharedBytes elements, onnx::TensorProto& proto, Source& source);

}  // namespace opfit
