// TFLite's layers on the kernels. Their tensors have their channels last as they are, so all keep
// the plain layout. Each function gives nothing for a node that the kernels do not compute.
#pragma once

#include <optional>

#include "core/ops/tflite/operands.h"
#include "executor/planning/fusion.h"

namespace opfit::executor {

// A function of one byte, or a MAX_POOL_2D.
std::optional<Step> tflite_step(const Schedule& schedule, const Node& node);
std::optional<Head> tflite_mean_head(const Schedule& schedule, const Node& node);
std::optional<Head> tflite_product_head(const Schedule& schedule, const Node& node);
// Of an element-wise node.
std::optional<ChainBuilder::Term> tflite_term(ChainBuilder& builder, const Node& node);

// Of a format of 8 bits.
kernels::ByteFormat bytes_of(const ops::lite::Format& format);
// `y`, which is floats, after the node's fused activation.
ChainBuilder::Term activated(kernels::Chain& chain, ChainBuilder::Term y, const Node& node);

}  // namespace opfit::executor
