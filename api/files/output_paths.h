// Checks that what -o names is meant for this kind of output. A slip of the shell's completion must
// not cost a file that the job never reads.
#pragma once

#include <string>

#include "core/model/graph.h"

namespace opfit {

void require_place_for_report(const std::string& file);
void require_place_for_model(const std::string& file, FileFormat format);
void require_place_for_tensor(const std::string& file);
// Throws if `output` is to be made as a folder, but was plainly meant as a file.
void require_folder_name(const std::string& output, const std::string& hint);

}  // namespace opfit
