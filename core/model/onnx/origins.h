#pragma once

#include "core/model/onnx/source.h"
#include "core/model/origin.h"

namespace opfit {

// With what its exporter recorded in its metadata or its name.
Origin read_origin(const onnx::NodeProto& node, std::size_t index);

}  // namespace opfit
