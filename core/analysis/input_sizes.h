#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

// Sizes that the user gives for a model's inputs.
struct InputSizes {
  std::map<std::string, Shape> shapes;       // by input; the empty name means the only input
  std::map<std::string, std::int64_t> dims;  // by symbol
};

struct NamedType {
  std::string name;
  Type type;
};

std::vector<NamedType> declared_inputs(const Graph& graph);

struct SizedInputs {
  std::vector<Type> types;  // one for each input
  std::map<std::string, std::int64_t> symbols;
  bool overrides_the_file = false;  // so the shapes that the file stores no longer hold

  Type with_symbols_fixed(Type type) const;
};

// Throws if `sizes` names something that the model lacks, or gives an input another rank.
SizedInputs size_inputs(const std::vector<NamedType>& inputs, const InputSizes& sizes);

}  // namespace opfit
