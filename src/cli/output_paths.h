// Checks on what -o names, made before anything is written.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

#include "cli/commands.h"
#include "model/graph.h"

namespace opfit {

// In any letter case.
bool ends_with_any(const std::string& path, std::initializer_list<std::string_view> endings);

// Whether or not it exists yet.
bool is_same_file(const std::string& one, const std::string& other);

// These throw if writing `output` would destroy a file that the job reads. Either may be empty.

void protect_file(const std::string& output, const std::string& input, std::string_view what);
void protect_weights(const std::string& output, const Graph& graph);
void protect_input_data(const std::string& output, const InputOptions& options);

// Throws if `output` is to be made as a folder, but was plainly meant as a file.
void require_folder_name(const std::string& output, const std::string& hint);

}  // namespace opfit
