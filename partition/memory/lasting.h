// What outlasts a run: constants and state. Each counts once, however many layers or bodies use it.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "partition/memory/widths.h"

namespace opfit {

class LastingMemory {
 public:
  // Without what the layer's bodies have of their own.
  void add(const Layers& layers, LayerId id, const Widths& widths);

  double constants() const { return constants_; }
  std::size_t unsized_constants() const { return unsized_constants_; }
  double state() const;

 private:
  bool is_new(const Graph& graph, ValueId value);
  void add_folded(const Layers& layers, Operand constant, ops::OperandRole role,
                  const Widths& widths);
  void add_with_sources(const Layers& layers, ValueId constant);
  void add_constant(std::optional<double> bytes);
  void add_state(const Layers& layers, const Node& node);

  std::unordered_set<const Value*> seen_;
  std::unordered_set<const Graph*> entered_;
  std::unordered_set<const char*> file_buffers_;
  std::map<std::pair<std::string_view, std::string_view>, double> resources_;
  double constants_ = 0;
  std::size_t unsized_constants_ = 0;
  double variables_ = 0;
};

}  // namespace opfit
