#include "targets/arch_file.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/input_file.h"
#include "base/text.h"

namespace opfit {

std::string read_arch_file(const std::filesystem::path& path) {
  constexpr std::size_t kMostBytes = 1 << 16;
  constexpr const char* kExample =
      R"(An arch.json looks like {"fingerprint": "0x..."} or {"target": "NAME"}.)";
  nlohmann::json document;
  try {
    document =
        nlohmann::json::parse(read_file(path, kMostBytes), nullptr, true, /*ignore_comments=*/true);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view what = error.what();
    throw Error("this is not valid JSON:" + std::string(what.substr(what.find(']') + 1)),
                path.string(), kExample);
  }
  // A fingerprint says more than a name, which several builds share.
  for (const std::string_view wanted : {"fingerprint", "target"}) {
    for (const auto& entry : document.items()) {
      if (to_lower(trimmed(entry.key())) == wanted && entry.value().is_string()) {
        return std::string(trimmed(entry.value().get_ref<const std::string&>()));
      }
    }
  }
  throw Error("the file names no fingerprint and no target", path.string(), kExample);
}

}  // namespace opfit
