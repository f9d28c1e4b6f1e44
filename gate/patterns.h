// Wildcards as in a shell. A name that is written out in full always matches, brackets and all.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/graph.h"

namespace opfit {

// Sorted. "**" stands for any depth of folders, but for hidden ones and links. A pattern without
// wildcards yields its path even if nothing is there.
std::vector<std::string> matching_files(const std::filesystem::path& folder,
                                        const std::string& pattern);

// By its name or its module's path. Here '*' also matches '/'.
bool matches_node(const std::string& pattern, const Node& node);

// One spelling for all the paths to a file.
std::filesystem::path real_path(const std::filesystem::path& path);

}  // namespace opfit
