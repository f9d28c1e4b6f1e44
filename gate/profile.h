// A Profile tells a model from others whatever its file, its nodes and its weights are called, and
// whether or not it has been trained again or quantized.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "advice/assessment.h"

namespace opfit {

// All of it is printable text.
struct Profile {
  std::string inputs;
  std::map<std::string, std::int64_t> layers;  // how many of each operator, but for conversions
  double macs = 0;
  bool is_quantized = false;
};

Profile profile_of(const Assessment& assessment);

// "1x3x224x224, ?x4".
std::string input_shapes(const Layers& layers);

// From 0 to 1: how many of the two models' layers they have in common.
double shared_layers(const Profile& one, const Profile& other);

}  // namespace opfit
