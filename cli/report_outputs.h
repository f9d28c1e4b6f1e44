// Where the reports of `inspect`, `check` and `compare` go, and in which formats.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "gate/gate.h"

namespace opfit {

enum class Format : std::uint8_t { kText, kJson, kMarkdown, kHtml, kDot, kSarif, kJunit };

class ReportOutputs {
 public:
  // Throws on outputs that contradict each other, or are no place for a report. A gate also prints
  // its text, unless standard output is taken.
  ReportOutputs(const ReportOptions& options, bool is_for_gate);

  bool has(Format format) const;
  // These two print only once all of `files` are ready, and leave the commit to the caller.
  void write_each(JobFiles& files, std::ostream& out,
                  const std::function<void(std::ostream&, Format)>& write) const;
  // `gate` is null for `inspect`.
  void write(JobFiles& files, std::ostream& out, std::span<const Assessment> assessments,
             const Gate* gate) const;

 private:
  struct Output {
    std::string file;  // empty for standard output
    Format format;
  };

  std::vector<Output> outputs_;
  bool in_full_;
};

}  // namespace opfit
