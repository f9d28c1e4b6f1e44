#pragma once

#include <string>

#include "gate/jobs.h"

namespace opfit {

// A policy for `file` that checks what `request` does, with every other setting as a comment.
std::string policy_template(const std::filesystem::path& file, const Request& request);

}  // namespace opfit
