// onnx/ is the only code that includes onnx and protobuf. Its headers are private to model/.
#pragma once

#include <google/protobuf/arena.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <climits>
#include <filesystem>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/model/origin.h"
#include "core/model/shared_bytes.h"

namespace opfit {

// A parsed model and the files that hold its weights.
struct Source {
  google::protobuf::Arena arena;
  onnx::ModelProto* model = google::protobuf::Arena::CreateMessage<onnx::ModelProto>(&arena);
  std::filesystem::path path;         // empty if the model came from no file
  std::optional<int> converted_from;  // the file's opset, if it was too old to keep
  // By location. The empty location is the model's own file.
  std::map<std::string, SharedBytes> files;
  // Of the nodes of the graph and its bodies. They stay out of the model, so that none is written.
  boost::unordered_flat_map<const onnx::NodeProto*, OriginPtr> origins;
};

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;

// Calls into onnx, which throws for whatever it objects to. Gives the first line of the objection,
// without its tag or the place in onnx's own source; nothing if there was none.
template <class Call>
std::optional<std::string> objection_to(const Call& call) {
  try {
    call();
    return std::nullopt;
  } catch (const Error&) {
    throw;  // ours, from a callback
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    std::string_view text = error.what();
    for (const std::string_view preamble : {"InferenceError] ", "` failed: "}) {
      const std::size_t at = text.find(preamble);
      if (at != std::string_view::npos) text.remove_prefix(at + preamble.size());
    }
    return std::string(text.substr(0, text.find('\n')));
  }
}

inline bool is_default_domain(std::string_view domain) {
  return domain.empty() || domain == "ai.onnx";
}

// The version of a domain, by default ONNX's own, that a model or a function imports.
template <class Owner>
std::optional<int> imported_opset(const Owner& owner, std::string_view domain = {}) {
  for (const onnx::OperatorSetIdProto& opset : owner.opset_import()) {
    if (domain.empty() ? is_default_domain(opset.domain()) : domain == opset.domain())
      return static_cast<int>(std::clamp<std::int64_t>(opset.version(), 0, INT_MAX));
  }
  return std::nullopt;
}

}  // namespace opfit
