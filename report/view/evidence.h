// How sure a verdict is.
#pragma once

#include <span>
#include <string>

#include "advice/assessment.h"
#include "report/view/figures.h"

namespace opfit {

// "598 of 600 probes agree with Tool 5.2".
std::string evidence_words(const Evidence& evidence);
// The same, and the layers whose verdicts rest on an assumed rule.
Reading evidence_reading(const Assessment& assessment);
// For a report with no list of figures: a line for the targets that were checked alike.
void add_evidence(View& view, std::span<const Assessment* const> assessments);

std::size_t assumed_layers(const Assessment& assessment);
bool is_assumed(const Assessment& assessment, const NodeVerdict& node);

}  // namespace opfit
