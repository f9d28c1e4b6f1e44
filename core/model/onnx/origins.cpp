#include "core/model/onnx/convert.h"

#include <charconv>

namespace opfit {
namespace {

// PyTorch writes ['layer2', 'layer2.2', 'layer2.2.conv1', 'conv2d_18']: the modules, then the call.
std::string_view innermost_module(std::string_view scopes) {
  const std::size_t end = scopes.rfind("', '");
  if (end == std::string_view::npos) return {};
  scopes = scopes.substr(0, end);
  return scopes.substr(scopes.rfind('\'') + 1);
}

// TensorFlow joins the names of fused nodes with semicolons.
std::string_view module_in_name(std::string_view name) {
  name = name.substr(0, name.find(';'));
  const std::size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

bool is_users_file(std::string_view file) {
  const auto has = [&](std::string_view part) { return file.find(part) != std::string_view::npos; };
  return !file.starts_with('<') && !has("-packages/torch/") && !has(R"(-packages\torch\)");
}

// A Python traceback has a line `File "net.py", line 12, in forward` for each frame.
SourceLine innermost_users_line(std::string_view trace) {
  constexpr std::string_view kOpening = "File \"";
  constexpr std::string_view kClosing = "\", line ";
  for (std::size_t at = 0; (at = trace.rfind(kOpening)) != std::string_view::npos;) {
    const std::string_view frame = trace.substr(at + kOpening.size());
    trace = trace.substr(0, at);
    const std::size_t end = frame.find(kClosing);
    if (end == std::string_view::npos || !is_users_file(frame.substr(0, end))) continue;
    SourceLine source{std::string(frame.substr(0, end))};
    std::from_chars(frame.data() + end + kClosing.size(), frame.data() + frame.size(), source.line);
    return source;
  }
  return {};
}

}  // namespace

Origin read_origin(const onnx::NodeProto& node, std::size_t index) {
  Origin origin{index, node.name(), node.op_type(),
                is_default_domain(node.domain()) ? "" : node.domain(),
                std::string(module_in_name(node.name()))};
  for (const onnx::StringStringEntryProto& entry : node.metadata_props()) {
    if (entry.key() == "pkg.torch.onnx.name_scopes")
      origin.module_path = innermost_module(entry.value());
    if (entry.key() == "pkg.torch.onnx.stack_trace")
      origin.source = innermost_users_line(entry.value());
  }
  return origin;
}

}  // namespace opfit
