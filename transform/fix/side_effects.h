// What a rewritten model has to pay for its better fit.
#pragma once

#include <vector>

#include "advice/assessment.h"

namespace opfit::rewrites {

// The constants that its layers read, each once, in their own types.
double constant_bytes(const Layers& layers);

// The constants as the file holds them, which may be far smaller: folding can make one large.
double stored_bytes(const Analysis& analysis);

// The first error or warning of each rule that `after` breaks more often, the most severe first.
// More refusals by an old rule are left to the causes.
std::vector<const Finding*> new_findings(const Assessment& before, const Assessment& after);

// Null if none of those is an error.
const Rule* new_error(const Assessment& before, const Assessment& after);

// Whether the spec's limits on memory would hold even if every tensor were alive at once, and all
// were several times as large.
bool has_room_to_spare(const Assessment& assessment);

}  // namespace opfit::rewrites
