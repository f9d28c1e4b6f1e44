// The parts of the text report that are about time.
#pragma once

#include <ostream>
#include <string>

#include "advice/assessment.h"

namespace opfit {

// The estimate, what it leaves out, and how it compares: lines for the block of figures.
void write_time_figures(std::ostream& out, const Assessment& assessment);

// The costliest layers, with what bounds each.
void write_time_spent(std::ostream& out, const Assessment& assessment, bool in_full);

// "Removing it saves 2 subgraphs and about 19.0 ms".
std::string gain_sentence(const Gain& gain);

// Each figure that the times rest on, with its source.
void write_spec_figures(std::ostream& out, const Target& target);

// How far to trust the times, with a space after each sentence. Empty if there are none.
std::string time_remarks(const Assessment& assessment);

}  // namespace opfit
