#include "report/html_report.h"

#include <algorithm>
#include <sstream>
#include <vector>

#include "base/text.h"
#include "report/html_data.h"
#include "report/text_report.h"

namespace opfit {
namespace {

constexpr std::string_view kMark = "{{report}}";

void make_printable(Json& json) {
  if (json.is_string()) json = printable(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (Json& element : json) make_printable(element);
}

// With no '<' in it, nothing in the data can end its script element.
void write_data(std::ostream& out, Json json) {
  make_printable(json);
  const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find('<')) != std::string_view::npos;) {
    out << rest.substr(0, at) << "\\u003c";
    rest.remove_prefix(at + 1);
  }
  out << rest;
}

void write_report_data(std::ostream& out, std::span<const Assessment> assessments,
                       const Json& gate) {
  std::vector<const Layers*> models;
  out << R"(<script type="application/json" id="report">{"models": [)";
  for (const Assessment& assessment : assessments) {
    if (std::ranges::count(models, &assessment.layers) > 0) continue;
    out << (models.empty() ? "\n" : ",\n");
    write_data(out, model_data(assessment.model, assessment.layers));
    models.push_back(&assessment.layers);
  }
  out << R"(], "results": [)";
  for (const Assessment& assessment : assessments) {
    out << (&assessment == assessments.data() ? "\n" : ",\n");
    const auto model = std::ranges::find(models, &assessment.layers) - models.begin();
    write_data(out, result_data(assessment, model));
  }
  out << "],\n\"gate\": ";
  write_data(out, gate);
  out << "}</script>";
}

// For mail programs and CI servers that show a page without running its script.
void write_plain_report(std::ostream& out, std::span<const Assessment> assessments,
                        const Json& gate) {
  std::ostringstream text;
  text << "The full report needs JavaScript. Save this file, and open it in a browser.\n\n";
  if (!gate.is_null()) text << "The check " << (gate.at("passed") ? "passed" : "failed") << ".\n\n";
  for (const Assessment& assessment : assessments) {
    write_text_report(text, assessment, false);
    text << '\n';
  }
  out << "<noscript><pre>";
  for (const char letter : text.view()) {
    if (letter == '<' || letter == '&') {
      out << (letter == '<' ? "&lt;" : "&amp;");
    } else {
      out << letter;
    }
  }
  out << "</pre></noscript>\n";
}

}  // namespace

void write_html_report(std::ostream& out, std::span<const Assessment> assessments,
                       const Json& gate) {
  const std::string_view page = html_template().front().text;
  const std::size_t mark = page.find(kMark);
  out << page.substr(0, mark);
  write_plain_report(out, assessments, gate);
  write_report_data(out, assessments, gate);
  out << page.substr(mark + kMark.size());
}

}  // namespace opfit
