// Loads a TFLite, binary ONNX or text model, analyses it, and asks all that a rule could of each
// layer.
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/analysis/model.h"
#include "core/model/load.h"
#include "fuzz/harness.h"
#include "fuzz/text_mutation.h"
#include "support/every_fact.h"
#include "support/tflite_models.h"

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
  // TFLite's seeds are built here, so that the project holds no such file.
  if (size < 8) {
    const std::vector<opfit::Graph> models = opfit::tflite_models();
    const std::string file = opfit::file_of(models[seed % models.size()]).substr(0, most);
    std::ranges::copy(file, data);
    return file.size();
  }
  const bool is_text = size > 0 && data[0] == '<';
  if (!is_text || seed % 16 == 0) return LLVMFuzzerMutate(data, size, most);
  const std::string text = opfit::TextMutation({data, data + size}, seed).apply().substr(0, most);
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming)
