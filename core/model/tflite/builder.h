// Makes a Graph of TFLite's operators, as operators.h describes it, with no file.
#pragma once

#include <string>
#include <vector>

#include "core/model/graph.h"

namespace opfit::tflite {

class Builder {
 public:
  // Give it a name, a `declared` type, and perhaps `quantization`, `storage` and `open_axes`. A
  // name that is empty or taken is changed; the graph's inputs and outputs have the first claim.
  ValueId add(Value value);
  ValueId add(std::string name, Type type, QuantizationPtr quantization = nullptr);
  ValueId add_constant(std::string name, const Tensor& elements,
                       QuantizationPtr quantization = nullptr);
  // To read or change until finish().
  Value& value(ValueId id) { return parts_.values[id]; }

  // After those whose results it reads; a custom operator, unless the schema has that name.
  // Options that are left out get the schema's defaults; a wrong name or kind throws. Without an
  // origin, it is its own. The result may be changed until the next is added: to give it
  // intermediates in `stated`, say. Its version is worked out.
  Node& add_node(std::string op, std::vector<ValueId> inputs, std::vector<ValueId> outputs,
                 Attributes options = {}, OriginPtr origin = nullptr);

  // Every node is kept. Throws a refusal unless the graph is well-formed.
  Graph finish(std::vector<ValueId> inputs, std::vector<ValueId> outputs) &&;

 private:
  Graph::Parts parts_;
};

// One scale and one zero point for a whole tensor.
QuantizationPtr per_tensor(float scale, std::int64_t zero_point = 0);

}  // namespace opfit::tflite
