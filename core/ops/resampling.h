// Along one axis of a Resize: which input cells make each output cell.
#pragma once

#include <cstdint>
#include <vector>

#include "core/model/graph.h"

namespace opfit::ops {

struct ResizedAxis {
  std::int64_t input = 1;
  std::int64_t output = 1;
  float scale = 1;
  float exact_output = 1;  // before it was rounded to `output`
  float crop_start = 0;
  float crop_end = 1;
};

struct Tap {
  std::int64_t index;
  double weight;
};

// For each output cell. A cell without taps lies outside a crop and takes the extrapolation value;
// otherwise nearest mode gives exactly one. `node` is a Resize or an Upsample; `axis` has an input.
std::vector<std::vector<Tap>> resampling_taps(const Node& node, const ResizedAxis& axis);

// Keys' cubic convolution kernel, up to a distance of 2.
double cubic_weight(double distance, double a);

bool crops(const Node& node);
// The input that holds the scales, unless an attribute does.
std::size_t scales_input(const Node& node);

}  // namespace opfit::ops
