#include "targets/compiled_operators.h"

#include "core/model/tflite/operators.h"
#include "targets/yaml_file.h"

namespace opfit {

std::optional<std::string> compiler_of(const Node& node) {
  if (node.domain != tflite::kCustom) return std::nullopt;
  static const Document kCompilers =
      parse_document(compiled_operators().front().text, "compiled_operators.yaml");
  const Document* compiler = kCompilers.find(node.op);
  return compiler != nullptr ? std::optional(compiler->as_text()) : std::nullopt;
}

}  // namespace opfit
