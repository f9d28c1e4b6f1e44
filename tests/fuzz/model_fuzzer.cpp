// Loads a binary or text model, analyses it, and asks all that a rule could of each layer.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/analysis/model.h"
#include "core/model/load.h"
#include "core/query/facts.h"
#include "fuzz/harness.h"
#include "fuzz/text_mutation.h"

namespace opfit {
namespace {

// The loader maps files. This folder holds the model, and weights that it may refer to.
class ModelFolder {
 public:
  ModelFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "opfit-fuzz-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) std::abort();
    folder_ = pattern;
    write("weights.bin", std::string(64, '\1'));
  }
  ModelFolder(const ModelFolder&) = delete;
  ModelFolder& operator=(const ModelFolder&) = delete;
  ~ModelFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::filesystem::path write(const char* name, std::string_view bytes) const {
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
    return folder_ / name;
  }

 private:
  std::filesystem::path folder_;
};

template <class Subject>
void ask_all(std::span<const query::Fact<Subject>> facts, const query::Scope& scope,
             Subject subject) {
  for (const query::Fact<Subject>& fact : facts) {
    if (fact.stage == query::Stage::kModel) fact.read(scope, subject);
  }
}

void ask_about_layers(const Layers& layers) {
  query::Scope scope{.layers = &layers};
  for (scope.self = 0; scope.self < layers.size(); ++scope.self) {
    ask_all(query::layer_facts(), scope, scope.self);
    for (const bool is_output : {false, true}) {
      const auto& operands = is_output ? layers[scope.self].outputs : layers[scope.self].inputs;
      for (std::size_t index = 0; index < operands.size(); ++index) {
        if (operands[index].value == kAbsent) continue;
        ask_all(query::operand_facts(), scope, query::OperandRef{scope.self, index, is_output});
      }
    }
  }
}

void read_model(std::string_view bytes) {
  static const ModelFolder folder;
  const Model model(load_model(folder.write("model.onnx", bytes)));
  for (const ValueId output : model.graph.outputs()) {
    model.analysis.constants().find(output, kMostFoldedElements);
  }
  ask_about_layers(model.layers);
}

}  // namespace
}  // namespace opfit

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return opfit::feed(data, size, opfit::read_model);
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned seed) {
  const bool is_text = size > 0 && data[0] == '<';
  if (!is_text || seed % 16 == 0) return LLVMFuzzerMutate(data, size, most);
  const std::string text = opfit::TextMutation({data, data + size}, seed).apply().substr(0, most);
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming)
