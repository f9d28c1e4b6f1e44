#include "cli/report_outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/output_paths.h"
#include "cli/standard_output.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "report/formats.h"

namespace opfit {
namespace {

Format format_named(std::string_view name) {
  return static_cast<Format>(std::ranges::find(kReportFormats, name) - kReportFormats.begin());
}

Format format_of_file(const std::string& file) {
  constexpr auto kEndings =
      std::to_array<std::pair<std::string_view, Format>>({{".sarif", Format::kSarif},
                                                          {".sarif.json", Format::kSarif},
                                                          {".json", Format::kJson},
                                                          {".md", Format::kMarkdown},
                                                          {".markdown", Format::kMarkdown},
                                                          {".html", Format::kHtml},
                                                          {".htm", Format::kHtml},
                                                          {".dot", Format::kDot},
                                                          {".gv", Format::kDot},
                                                          {".xml", Format::kJunit}});
  for (const auto& [ending, format] : kEndings) {
    if (to_lower(file).ends_with(ending)) return format;
  }
  return Format::kText;
}

void write_report(std::ostream& out, Format format, std::span<const Assessment> assessments,
                  const Gate* gate, bool in_full) {
  const auto view = [&](Extent extent) {
    return gate != nullptr ? check_view(*gate, extent) : inspection_view(assessments, extent);
  };
  switch (format) {
    case Format::kText:
      return write_text(out, view(in_full ? Extent::kFull : Extent::kScreen));
    case Format::kJson:
      return write_json_report(out, assessments, gate);
    case Format::kMarkdown:
      return write_markdown(out, view(Extent::kComment));
    case Format::kHtml:
      return write_html_report(out, assessments, gate);
    case Format::kDot:
      return write_dot_report(out, assessments, gate);
    case Format::kSarif:
      return write_sarif_report(out, *gate, OPFIT_VERSION);
    case Format::kJunit:
      return write_junit_report(out, *gate);
  }
}

}  // namespace

ReportOutputs::ReportOutputs(const ReportOptions& options, bool is_for_gate)
    : in_full_(options.lists_nodes) {
  const std::vector<std::string> files =
      options.outputs.empty() ? std::vector<std::string>{"-"} : options.outputs;
  if (!options.formats.empty() && options.formats.size() != files.size()) {
    throw Error(fmt::format("--format is given {} for {}", counted(options.formats.size(), "time"),
                            counted(files.size(), "output")),
                "", "Give one for each -o, in order, or none. '-o -' is standard output.");
  }
  for (std::size_t index = 0; index < files.size(); ++index) {
    const std::string file = means_standard_output(files[index]) ? "" : files[index];
    const Format format =
        options.formats.empty() ? format_of_file(file) : format_named(options.formats[index]);
    if (!is_for_gate && (format == Format::kSarif || format == Format::kJunit)) {
      throw Error("only `opfit check` writes SARIF and JUnit", file,
                  "Use that, or choose another format with --format.");
    }
    require_place_for_report(file);
    if (std::ranges::count(outputs_, file, &Output::file) > 0)
      throw Error("two reports would go to one place", files[index], "Give each its own -o.");
    outputs_.push_back({file, format});
  }
  if (is_for_gate && std::ranges::count(outputs_, "", &Output::file) == 0)
    outputs_.insert(outputs_.begin(), {"", Format::kText});
}

void ReportOutputs::write(JobFiles& files, std::ostream& out,
                          std::span<const Assessment> assessments, const Gate* gate) const {
  write_each(files, out, [&](std::ostream& stream, Format format) {
    write_report(stream, format, assessments, gate, in_full_);
  });
}

bool ReportOutputs::has(Format format) const {
  return std::ranges::count(outputs_, format, &Output::format) > 0;
}

void ReportOutputs::write_each(JobFiles& files, std::ostream& out,
                               const std::function<void(std::ostream&, Format)>& write) const {
  for (const Output& output : outputs_) {
    if (!output.file.empty())
      files.add(output.file, [&](std::ostream& stream) { write(stream, output.format); });
  }
  const auto printed = std::ranges::find(outputs_, "", &Output::file);
  if (printed != outputs_.end()) write(out, printed->format);
}

}  // namespace opfit
