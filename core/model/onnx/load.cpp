#include "core/model/load.h"

#include <fmt/format.h>
#include <google/protobuf/io/coded_stream.h>
#include <onnx/defs/parser.h>

#include <climits>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/file_kind.h"
#include "core/model/formats.h"
#include "core/model/limits.h"
#include "core/model/onnx/graph_builder.h"
#include "core/model/onnx/wire.h"
#include "core/model/schema.h"

namespace opfit {
namespace {

constexpr const char* kFetchAgain = "Download or export it again, and compare the file's size.";
constexpr std::int64_t kFirstIrWithOpsets = 3;

void parse_text(std::string_view text, onnx::ModelProto& model) {
  require_shallow_text(text);
  const std::string terminated(without_byte_order_mark(text));
  std::string fault;
  try {
    onnx::OnnxParser parser(terminated.c_str());
    const onnx::Common::Status status = parser.Parse(model);
    if (status.IsOK() && parser.EndOfInput()) return;
    fault = status.IsOK() ? "more text follows the model" : status.ErrorMessage();
  } catch (const std::exception& error) {
    fault = error.what();
  }
  std::ranges::replace(fault, '\n', ' ');
  throw Error("this is not valid ONNX text: " + fault, "",
              "The format is described in ONNX's docs/Syntax.md.");
}

// Reads deeper than protobuf would, so that nested bodies meet the limit that names them.
bool parse_message(const std::string& bytes, onnx::ModelProto& model) {
  constexpr int kDeepestParsed = 256;
  if (bytes.size() > INT_MAX) return false;
  google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                            static_cast<int>(bytes.size()));
  in.SetRecursionLimit(kDeepestParsed);
  return model.ParseFromCodedStream(&in) && in.ConsumedEntireMessage();
}

void parse_binary(std::string_view bytes, onnx::ModelProto& model) {
  if (bytes.size() > INT_MAX) {
    throw Error("the file is over the 2 GB that an ONNX file can hold", "",
                "Save the model with its weights as external data.");
  }
  const std::optional<std::string> slim = without_weights(bytes);
  if (slim && parse_message(*slim, model) && model.has_graph()) return;
  if (starts_like_binary_model(bytes)) {
    throw Error("the model is truncated or damaged, or is another kind of protobuf file", "",
                kFetchAgain);
  }
  throw Error("this is not an ONNX or TFLite model", "",
              "Export the model to one of those, and pass that file.");
}

void check_opsets(onnx::ModelProto& model) {
  if (model.opset_import().empty()) {
    if (model.ir_version() >= kFirstIrWithOpsets) {
      throw Error("the model names no opset, so it is probably truncated", "", kFetchAgain);
    }
    model.add_opset_import()->set_version(1);
  }
  for (const onnx::OperatorSetIdProto& opset : model.opset_import()) {
    if (is_default_domain(opset.domain()) && opset.version() > newest_opset()) {
      throw Error(fmt::format("the model has opset {}, and this build knows opsets up to {}",
                              opset.version(), newest_opset()),
                  "", fmt::format("Export it with opset {} or lower.", newest_opset()));
    }
  }
}

Graph finish(const std::shared_ptr<Source>& source) {
  check_opsets(*source->model);
  if (source->model->graph().output().empty()) {
    throw Error("the model has no outputs", "", "Export it again, with its outputs named.");
  }
  return build_graph(source);
}

}  // namespace

Graph read_onnx(const std::filesystem::path& path, const SharedBytes& file) {
  const auto source = std::make_shared<Source>();
  source->path = path;
  source->files[""] = file;
  if (starts_like_text_model(file.bytes)) {
    parse_text(file.bytes, *source->model);
  } else {
    parse_binary(file.bytes, *source->model);
  }
  return finish(source);
}

Graph parse_model(std::string_view text) {
  const auto source = std::make_shared<Source>();
  parse_text(text, *source->model);
  return finish(source);
}

std::vector<std::filesystem::path> weight_files(const Graph& graph) {
  std::vector<std::filesystem::path> files;
  if (graph.format() != FileFormat::kOnnx) return files;
  for (const auto& [location, bytes] : graph.source().files) {
    const bool is_file = !location.empty() && stays_inside(location);
    if (is_file) files.push_back(graph.source().path.parent_path() / location);
  }
  return files;
}

}  // namespace opfit
