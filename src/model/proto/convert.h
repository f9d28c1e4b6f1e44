// Types, tensors and attributes, between ONNX's messages and ours.
#pragma once

#include <optional>
#include <string_view>

#include "model/graph.h"
#include "model/proto/source.h"

namespace opfit {

Type from_proto(const onnx::TypeProto& proto);
void to_proto(const Dims& dims, onnx::TensorShapeProto& proto);
void to_proto(const Type& type, onnx::TypeProto& proto);
void to_proto(const Tensor& tensor, onnx::TensorProto& proto);

// Empty for a tensor, a graph, and the kinds that no operator of ours reads.
std::optional<Attribute> plain_attribute(const onnx::AttributeProto& proto);

// `mapped` holds the elements of an external tensor. Throws if they do not fill the shape.
StoredTensor stored_tensor(const onnx::TensorProto& proto, std::string_view mapped);

}  // namespace opfit
