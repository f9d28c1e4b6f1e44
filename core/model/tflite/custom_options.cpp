#include <flatbuffers/flexbuffers.h>

#include "core/base/error.h"
#include "core/model/tflite/operators.h"

namespace opfit::tflite {

std::optional<Attributes> custom_settings(const Node& node) {
  // Entries may share their text, so both are bounded.
  constexpr std::size_t kMostBytes = 1 << 16;
  constexpr std::size_t kMostSettings = 256;
  const auto* options = node.find<StoredTensor>(kCustomOptions);
  if (options == nullptr || options->mapped.size() > kMostBytes) return std::nullopt;
  // A copy is aligned, and ends the last key even where the verifier does not see to that.
  std::vector<std::uint8_t> bytes(options->mapped.begin(), options->mapped.end());
  const std::size_t size = bytes.size();
  bytes.push_back(0);
  std::vector<std::uint8_t> seen;
  if (!flexbuffers::VerifyBuffer(bytes.data(), size, &seen)) return std::nullopt;
  const flexbuffers::Reference root = flexbuffers::GetRoot(bytes.data(), size);
  if (!root.IsMap()) return std::nullopt;
  const flexbuffers::TypedVector keys = root.AsMap().Keys();
  const flexbuffers::Vector values = root.AsMap().Values();
  if (keys.size() != values.size() || keys.size() > kMostSettings) return std::nullopt;
  Attributes settings;
  for (std::size_t at = 0; at < keys.size(); ++at) {
    const flexbuffers::Reference value = values[at];
    const char* key = keys[at].AsKey();
    if (value.IsFloat()) settings.emplace_back(key, value.AsFloat());
    if (value.IsIntOrUint() || value.IsBool()) settings.emplace_back(key, value.AsInt64());
    if (value.IsString()) settings.emplace_back(key, value.AsString().str());
  }
  return settings;
}

StoredTensor custom_options(const Attributes& settings) {
  flexbuffers::Builder out;
  const std::size_t start = out.StartMap();
  for (const auto& [key, value] : settings) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) {
      out.Int(key.c_str(), *number);
    } else if (const auto* real = std::get_if<float>(&value)) {
      out.Float(key.c_str(), *real);
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      out.String(key.c_str(), *text);
    } else {
      throw Error::refusal("the custom option '" + key + "' is neither a number nor text");
    }
  }
  out.EndMap(start);
  out.Finish();
  return StoredTensor::of(Tensor::of({std::ssize(out.GetBuffer())}, out.GetBuffer()));
}

}  // namespace opfit::tflite
