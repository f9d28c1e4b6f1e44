#include "core/base/schema_version.h"

#include <fmt/format.h>

#include "core/base/error.h"
#include "core/base/parse_integer.h"

namespace opfit {

void require_known_schema(std::string_view kind, std::string_view written) {
  const int schema = parse_integer<int>(written).value_or(0);
  if (schema < 1) {
    throw Error(fmt::format("the {} has schema '{}', which is not a version", kind, written), "",
                fmt::format("A schema is a whole number, and the latest is {}.", kStoredSchema));
  }
  if (schema > kStoredSchema) {
    throw Error(fmt::format("the {} has schema {}, and this opfit reads schema {}", kind, schema,
                            kStoredSchema),
                "", "Use a newer opfit.");
  }
}

}  // namespace opfit
