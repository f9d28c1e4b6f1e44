#include "core/ops/tflite/windows.h"

#include <string>

namespace opfit::ops::lite {

Node sliding_twin(const Node& node, std::size_t axes) {
  Integers strides;
  Integers dilations;
  for (const char axis : std::string_view("dhw").substr(3 - axes)) {
    const auto positive = [&](const std::string& option, std::int64_t otherwise) {
      const std::int64_t value = node.integer(option, otherwise);
      if (value < 1) fail("{} is {}, but must be 1 or more", option, value);
      return value;
    };
    strides.push_back(positive(fmt::format("stride_{}", axis), 0));
    dilations.push_back(positive(fmt::format("dilation_{}_factor", axis), 1));
  }
  const std::string_view padding = node.text("padding", "SAME");
  if (padding != "SAME" && padding != "VALID") fail("padding is neither SAME nor VALID");
  return {.op = "Conv",
          .attributes = {{"strides", strides},
                         {"dilations", dilations},
                         {"auto_pad", std::string(padding == "SAME" ? "SAME_UPPER" : "VALID")}}};
}

Window pool_window(const Node& node, const Shape& input) {
  if (input.size() != 4) fail("the input must have rank 4, not {}", input.size());
  const Shape kernel{node.integer("filter_height", 0), node.integer("filter_width", 0)};
  return sliding_window(sliding_twin(node, 2), kernel, image_extents(input));
}

}  // namespace opfit::ops::lite
