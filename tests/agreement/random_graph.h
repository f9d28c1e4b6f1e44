// Small networks that a seed settles, with every tensor's shape worked out apart from opfit's
// rules.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/tensor.h"

namespace opfit {

struct RandomGraph {
  struct Map {
    std::string name;
    Shape shape;
  };

  std::vector<Map> inputs;
  std::vector<Map> maps;     // what the nodes make
  std::vector<Map> outputs;  // some of those
  std::string weights;
  std::string nodes;
  bool is_quantized = false;

  // In ONNX's text format.
  std::string model_giving(const std::vector<Map>& results) const;
};

RandomGraph random_graph(std::uint32_t seed);

}  // namespace opfit
