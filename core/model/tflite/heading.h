// What a TFLite file holds beside a graph's nodes and values, kept so that it can be written again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/model/graph.h"
#include "core/model/shared_bytes.h"
#include "core/model/tflite/associated_files.h"

namespace opfit::tflite {

// A way to call the model, with names of its own for the ends.
struct SignatureDef {
  struct End {
    std::string alias;
    std::string tensor;
  };

  std::string key;
  std::shared_ptr<const Graph> graph;  // null for the model's own
  std::vector<End> inputs;
  std::vector<End> outputs;
};

// The metadata in which a compiler tells TFLite Micro where each tensor lies in its arena.
inline constexpr std::string_view kMemoryPlan = "OfflineMemoryAllocation";

struct Heading {
  std::string name = "main";
  std::size_t index = kAbsent;  // among its file's subgraphs
  // From kMemoryPlan, which goes by index, and is therefore written anew.
  std::map<std::string, std::int32_t> arena_offsets;

  // A body has none of the rest. The views are of `file`.
  SharedBytes file;
  std::string description = "opfit";
  std::vector<std::pair<std::string, std::string_view>> metadata;
  std::vector<std::string_view> unnamed_metadata;
  std::vector<SignatureDef> signatures;
  std::vector<std::shared_ptr<const Graph>> others;  // subgraphs that it does not call
  AssociatedFiles associated_files;
};

}  // namespace opfit::tflite
