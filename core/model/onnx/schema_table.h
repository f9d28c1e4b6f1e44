// onnx's registry builds all its 600 schemas when it is first asked, which takes as long as
// inspecting a large model. This table builds each one when it is needed.
#pragma once

#include <limits>
#include <string_view>

namespace onnx {
class OpSchema;
}

namespace opfit {

// The newest schema of an operator of the default domain up to `opset`; null if there is none.
const onnx::OpSchema* find_schema(std::string_view op, int opset = std::numeric_limits<int>::max());

}  // namespace opfit
