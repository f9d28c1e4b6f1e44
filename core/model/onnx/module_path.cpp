#include "core/model/module_path.h"

#include "core/model/onnx/source.h"

namespace opfit {
namespace {

// PyTorch writes ['layer2', 'layer2.2', 'layer2.2.conv1', 'conv2d_18']: the modules, then the call.
std::string innermost_module(std::string_view scopes) {
  constexpr std::string_view kSeparator = "', '";
  const std::size_t end = scopes.rfind(kSeparator);
  if (end == std::string_view::npos) return {};
  scopes = scopes.substr(0, end);
  return std::string(scopes.substr(scopes.rfind('\'') + 1));
}

}  // namespace

std::string module_path(const Node& node) {
  for (const onnx::StringStringEntryProto& entry : node.proto->metadata_props()) {
    if (entry.key() == "pkg.torch.onnx.name_scopes") return innermost_module(entry.value());
  }
  // TensorFlow joins the names of fused nodes with semicolons.
  const std::string_view name = std::string_view(node.name).substr(0, node.name.find(';'));
  const std::size_t slash = name.rfind('/');
  return std::string(name.substr(0, slash == std::string_view::npos ? 0 : slash));
}

}  // namespace opfit
