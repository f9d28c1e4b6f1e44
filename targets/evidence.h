// A spec's `evidence`: how far its verdicts were checked against the tool that it `follows`.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace opfit {

struct Document;

struct Evidence {
  std::string tool;    // that the spec follows, with its version
  std::string says;    // what else they were compared with
  std::string record;  // the file of the tool's answers
  // These are known only of a built-in record.
  std::size_t probes = 0;
  std::size_t agreeing = 0;
  std::vector<std::string> relatives;  // that the tool was asked about, if not about this target
  bool is_changed = false;             // by a user's spec that extends the one that was checked
};

// Throws on a mistake in the section, as a person wrote it.
void check_evidence(const Document& spec);

// For a built-in spec, whose test holds it to its record but for the answers under `differs`: adds
// how many answers there are for each target, and how many of them agree.
void tally_record(Document& spec, const std::filesystem::path& folder);

// Takes from `parent` the evidence that says nothing of `child`.
void narrow_evidence(Document& parent, const Document& child, bool is_child_built_in);

Evidence read_evidence(const Document& spec);

}  // namespace opfit
