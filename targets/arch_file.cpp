#include "targets/arch_file.h"

#include "core/base/json_file.h"
#include "core/base/text.h"

namespace opfit {

std::string read_arch_file(const std::filesystem::path& path) {
  constexpr JsonKind kArch{
      .name = "an arch.json",
      .hint = R"(An arch.json looks like {"fingerprint": "0x..."} or {"target": "NAME"}.)",
      .most_bytes = 1 << 20};
  const JsonPart root = JsonPart::read(path, kArch);
  // A fingerprint says more than a name, which several builds share.
  for (const std::string_view key : {"fingerprint", "target"}) {
    if (const std::optional<JsonPart> name = root.find(key))
      return std::string(trimmed(name->text()));
  }
  root.fail("names no fingerprint and no target");
}

}  // namespace opfit
