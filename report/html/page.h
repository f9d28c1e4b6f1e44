#pragma once

#include <ostream>
#include <span>

#include "advice/assessment.h"
#include "core/base/embedded_file.h"
#include "partition/json.h"

namespace opfit {

// One page that needs no other file. `gate` is that member of check's JSON, and null for inspect.
void write_html_report(std::ostream& out, std::span<const Assessment> assessments,
                       const Json& gate);

// page/, bundled, with a mark where the report goes.
std::span<const EmbeddedFile> html_template();

}  // namespace opfit
