#include "cli/console.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/base/output_file.h"
#include "core/base/text.h"

namespace opfit {

Format format_named(std::string_view name) {
  return static_cast<Format>(std::ranges::find(kFormatNames, name) - kFormatNames.begin());
}

std::vector<ReportFile> Console::report_files(bool has_verdict) {
  if (outputs.empty()) outputs = {"-"};
  if (!formats.empty() && formats.size() != outputs.size()) {
    throw Error(fmt::format("--format is given {} for {}", counted(formats.size(), "time"),
                            counted(outputs.size(), "output")),
                "Give one for each -o, in order, or none. '-o -' is standard output.");
  }
  std::vector<ReportFile> files;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    ReportFile report{.file = outputs[index], .in_full = lists_nodes};
    if (!formats.empty()) report.format = format_named(formats[index]);
    if (!report.file.empty() && !means_standard_output(report.file)) {
      files.push_back(report);
    } else if (std::exchange(printed, report.format.value_or(Format::kText))) {
      throw Error(
          (report.file.empty() ? "" : report.file + ": ") + "two reports would go to one place",
          "Give each its own -o.");
    }
  }
  is_silent = !printed && !has_verdict;
  return files;
}

ProgressCallback Console::show_progress() {
  if (terminal == nullptr) return {};
  return [&line = progress.emplace(*terminal)](const Progress& at) { line.move_to(at); };
}

void Console::print(const Result& done) {
  progress.reset();
  result = done;
  if (!is_silent) done.write(out, printed.value_or(Format::kText), lists_nodes);
}

void Console::flush() {
  // A stream keeps no cause. Writing again what it still holds gives errno anew.
  const bool was_good = out.good();
  out.clear();
  if (out.flush() && was_good) return;
  const int cause = errno;
  throw Error("cannot write to standard output: " + std::generic_category().message(cause),
              cause == EPIPE ? "Its reader stopped before the end."
                             : "Check where it goes, and the free space there.");
}

}  // namespace opfit
