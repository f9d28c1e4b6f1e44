#include "gate/profile.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/ops/quantized_form.h"

namespace opfit {

Profile profile_of(const Assessment& assessment) {
  const Layers& layers = assessment.layers;
  Profile profile{.inputs = input_shapes(layers),
                  .macs = assessment.price.macs,
                  .is_quantized = layers.is_quantized()};
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!ops::is_conversion(layers.node(id))) ++profile.layers[printable(layers[id].op)];
  }
  return profile;
}

std::string input_shapes(const Layers& layers) {
  std::vector<std::string> shapes;
  for (const ValueId input : layers.graph().inputs()) {
    std::vector<std::string> extents;
    for (const Dim& dim : layers.analysis().type(input).dims.value_or(Dims()))
      extents.push_back(dim.size ? std::to_string(*dim.size) : "?");
    shapes.push_back(fmt::format("{}", fmt::join(extents, "x")));
  }
  return fmt::format("{}", fmt::join(shapes, ", "));
}

double shared_layers(const Profile& one, const Profile& other) {
  double in_both = 0;
  double in_each = 0;
  for (const auto& [op, count] : other.layers) in_each += static_cast<double>(count);
  for (const auto& [op, count] : one.layers) {
    in_each += static_cast<double>(count);
    if (const auto same = other.layers.find(op); same != other.layers.end())
      in_both += static_cast<double>(std::min(count, same->second));
  }
  return in_each > in_both ? in_both / (in_each - in_both) : 1;
}

}  // namespace opfit
