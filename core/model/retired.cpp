#include "core/model/retired.h"

#include "core/base/text.h"
#include "core/model/schema.h"

namespace opfit {

bool is_retired_operator(std::string_view op) {
  return is_one_of(op, {"Affine", "Crop", "DynamicSlice", "ImageScaler", "ParametricSoftplus",
                        "Scale", "ScaledTanh"});
}

bool is_runtime_extra(const Node& node) {
  if (!node.domain.empty() || has_schema(node)) return false;
  return is_retired_operator(node.op) ||
         is_one_of(node.op, {"LayerNormalization", "MeanVarianceNormalization", "ThresholdedRelu",
                             "SimplifiedLayerNormalization", "MemcpyFromHost", "MemcpyToHost"});
}

}  // namespace opfit
