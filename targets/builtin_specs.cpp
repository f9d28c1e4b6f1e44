#include "targets/builtin_specs.h"

namespace opfit {
namespace {

Document take_document(std::span<const BuiltinSpec::Part>& parts) {
  const BuiltinSpec::Part& part = parts.front();
  parts = parts.subspan(1);
  Document document{
      part.form, std::string(part.key), std::string(part.text), {}, std::string(part.place)};
  document.children.reserve(part.children);
  for (std::size_t index = 0; index < part.children; ++index)
    document.children.push_back(take_document(parts));
  return document;
}

}  // namespace

Document BuiltinSpec::document() const {
  std::span<const Part> rest = parts;
  return take_document(rest);
}

}  // namespace opfit
