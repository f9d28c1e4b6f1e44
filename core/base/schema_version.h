#pragma once

#include <string_view>

namespace opfit {

// Of specs, their tests, policies, baselines and plans. Every later release must still read it.
inline constexpr int kStoredSchema = 1;

// Throws unless this release reads a `kind` of file whose `schema` is `written`. Ask before looking
// at the other keys, since a later version may have others.
void require_known_schema(std::string_view kind, std::string_view written);

}  // namespace opfit
