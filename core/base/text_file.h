#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace opfit {

// A file that people edit, as UTF-8 with no byte-order mark and with '\n' at the ends of its lines.
// Outside names, a no-break or wide space becomes a blank, and a zero-width one goes.
// Throws if it has over `most_bytes`, is not text, or holds a merge conflict.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace opfit
