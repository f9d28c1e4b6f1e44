#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

// Reads a TFLite model, or a binary or text ONNX model, leaving its weights in the file. Throws,
// naming the cause, on anything that is not a well-formed model.
Graph load_model(const std::filesystem::path& path);

// The same for a model in ONNX's text format.
Graph parse_model(std::string_view text);

// The files beside the model that hold its weights.
std::vector<std::filesystem::path> weight_files(const Graph& graph);

}  // namespace opfit
