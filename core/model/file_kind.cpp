#include "core/model/file_kind.h"

#include <algorithm>
#include <array>
#include <string>

#include "core/base/error.h"
#include "core/base/text.h"

namespace opfit {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view kind;
  std::string_view next_step;
};

constexpr std::string_view kExportFromPyTorch =
    "Load it in PyTorch and export it with torch.onnx.export.";
constexpr std::string_view kExportFromKeras =
    "Convert it: python -m tf2onnx.convert --keras FILE --output model.onnx";
constexpr std::string_view kUnpack = "Unpack it, and pass the .onnx or .tflite file inside.";

constexpr auto kSignatures = std::to_array<Signature>({
    {0, "version https://git-lfs", "a Git LFS pointer",
     "Fetch the model itself: git lfs install && git lfs pull"},
    {0, "\x80\x02", "a pickle, probably a PyTorch checkpoint", kExportFromPyTorch},
    {0, "\x80\x04", "a pickle, probably a PyTorch checkpoint", kExportFromPyTorch},
    {4, "ORTM", "an onnxruntime .ort model", "Pass the .onnx file that it was made from."},
    {0, "\x89HDF", "an HDF5 file, probably a Keras model", kExportFromKeras},
    {8, "{\"", "a safetensors file, which holds weights alone", kExportFromPyTorch},
    {0, "GGUF", "a GGUF model", "Export the original model to ONNX."},
    {0, "\x93NUMPY", "a NumPy array", "Pass the model's .onnx or .tflite file."},
    {0, "PK\x03\x04", "a zip archive", kUnpack},
    {0, "\x1f\x8b", "a gzip archive", kUnpack},
    {0, "\xff\xfe", "UTF-16 text", "Save it as UTF-8."},
    {0, "\xfe\xff", "UTF-16 text", "Save it as UTF-8."},
});

[[noreturn]] void reject(std::string_view kind, std::string_view next_step) {
  throw Error("this is " + std::string(kind) + ", not an ONNX or TFLite model", "",
              std::string(next_step));
}

std::string_view first_words(std::string_view bytes) {
  bytes = without_byte_order_mark(bytes);
  return bytes.substr(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()), 256);
}

}  // namespace

void reject_other_kinds(std::string_view bytes) {
  if (bytes.empty()) throw Error("the file is empty", "", "Download or export the model again.");
  if (starts_like_binary_model(bytes)) return;
  if (bytes.starts_with("PK") && bytes.substr(0, 512).find(".pkl") != std::string_view::npos) {
    reject("a PyTorch checkpoint", kExportFromPyTorch);
  }
  for (const Signature& signature : kSignatures) {
    if (bytes.substr(std::min(signature.offset, bytes.size())).starts_with(signature.bytes)) {
      reject(signature.kind, signature.next_step);
    }
  }
  const std::string start = to_lower(first_words(bytes));
  if (start.starts_with("<!") || start.starts_with("<html") || start.starts_with("<?xml")) {
    reject("an HTML or XML page", "The link led to a page; download the raw file instead.");
  }
}

// Every writer puts ir_version first: field 1, a small number. No field has the tag 0.
bool starts_like_binary_model(std::string_view bytes) {
  return bytes.size() >= 2 && bytes[0] == '\x08' && !bytes.substr(2).starts_with("\0"sv);
}

bool starts_like_tflite_model(std::string_view bytes) {
  return bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3";
}

bool starts_like_text_model(std::string_view bytes) {
  const std::string_view start = first_words(bytes);
  return start.starts_with('<') || start.starts_with('#');
}

}  // namespace opfit
