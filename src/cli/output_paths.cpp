#include "cli/output_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <initializer_list>

#include "base/error.h"
#include "base/input_file.h"
#include "base/read_log.h"
#include "base/text.h"
#include "cli/standard_output.h"
#include "model/file_kind.h"
#include "model/tensor_file.h"

namespace opfit {
namespace {

bool ends_with_any(const std::string& path, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(
      endings, [lower = to_lower(path)](std::string_view end) { return lower.ends_with(end); });
}

bool is_named_as_foreign_model(const std::string& file) {
  return ends_with_any(
      file,
      {".pt",     ".pt2",     ".pth",  ".pte",       ".ckpt",       ".pkl",      ".safetensors",
       ".tflite", ".h5",      ".hdf5", ".keras",     ".pbtxt",      ".ort",      ".gguf",
       ".xmodel", ".rknn",    ".hef",  ".dlc",       ".engine",     ".neff",     ".mlmodel",
       ".param",  ".weights", ".data", ".onnx_data", ".caffemodel", ".prototxt", ".textproto"});
}

bool is_named_as_other_data(const std::string& file) {
  return ends_with_any(
      file, {".onnxtxt", ".npy", ".npz", ".yaml", ".yml", ".csv", ".pdf", ".png", ".svg"});
}

// Empty unless there is a file that would be lost.
std::string head_of(const std::string& file) {
  constexpr std::size_t kHeadBytes = 4096;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return {};
  const ReadLog not_an_input;
  return std::string(MappedFile(file).bytes().substr(0, kHeadBytes));
}

bool holds_value(const std::string& file) {
  const ReadLog not_an_input;
  return is_value_file(file);
}

// Windows PowerShell's > saves a report as UTF-16.
bool is_binary(std::string_view head) {
  return !head.starts_with("\xff\xfe") &&
         std::ranges::any_of(head, [](unsigned char byte) { return byte < '\t'; });
}

// These share their endings with reports. Empty for any other text.
std::string_view kind_of_kept_text(std::string head) {
  std::erase_if(head, [](unsigned char letter) { return std::isspace(letter) != 0; });
  const auto has = [&](std::string_view part) { return head.find(part) != std::string::npos; };
  if (has(R"({"schema":1,"baseline":[)")) return "a baseline";
  if (has(R"("fixed":{"shapes":)")) return "a plan";
  const bool is_model = has("ir_version:") || has(R"("ir_version":)") || has("<netname=") ||
                        has(R"("modelTopology":)") || head.starts_with("versionhttps://git-lfs");
  return is_model ? "a model" : "";
}

[[noreturn]] void throw_other_kind(const std::string& file, std::string_view kind) {
  throw Error(fmt::format("writing there would overwrite {}", kind), file,
              "Choose another file with -o.");
}

}  // namespace

void require_place_for_report(const std::string& file) {
  const bool is_misnamed = ends_with_any(file, {".onnx", ".pb"}) ||
                           is_named_as_foreign_model(file) || is_named_as_other_data(file);
  const std::string head = head_of(file);
  if (const std::string_view kind = kind_of_kept_text(head); !kind.empty())
    throw_other_kind(file, kind);
  if (is_binary(head) || (is_misnamed && !head.empty()))
    throw_other_kind(file, "a file that is no report");
  if (is_misnamed) {
    throw Error("opfit writes no report of this kind", file,
                "End the file in .txt, .json or .html.");
  }
}

void require_place_for_model(const std::string& file) {
  if (ends_with_any(file, {".onnx"})) return;
  const std::string head = head_of(file);
  if (!head.empty() && (!starts_like_binary_model(head) || holds_value(file)))
    throw_other_kind(file, "a file that is no binary ONNX model");
  if (ends_with_any(file, {".txt", ".json", ".html"}) || is_named_as_foreign_model(file) ||
      is_named_as_other_data(file)) {
    throw Error("the result is a binary ONNX model", file, "End the file in .onnx.");
  }
}

void require_place_for_tensor(const std::string& file) {
  if (ends_with_any(file, {".pb"}) && !head_of(file).empty() && !holds_value(file))
    throw_other_kind(file, "a file that holds no tensor");
}

void require_folder_name(const std::string& output, const std::string& hint) {
  std::error_code ignored;
  if (output != "-" && std::filesystem::is_directory(output, ignored)) return;
  if (means_standard_output(output) || ends_with_any(output, {".json", ".txt", ".html", ".onnx"}))
    throw Error("-o takes a folder here, and this looks like a file", output, hint);
}

}  // namespace opfit
