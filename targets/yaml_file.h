#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "targets/document.h"

namespace opfit {

// Throws on a syntax error, a duplicate key, or a document that is past a limit.
Document parse_document(std::string_view text, const std::string& file);

Document read_document(const std::filesystem::path& path);

}  // namespace opfit
