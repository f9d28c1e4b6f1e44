#include "report/html/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <sstream>
#include <vector>

#include "core/base/text.h"
#include "report/html/data.h"
#include "report/inspect/text.h"
#include "report/markup.h"
#include "report/terminal.h"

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

// What a failed result says in place of its verdict, which may be that it fits.
std::optional<std::string> failure_of(const Json& gate, std::size_t index) {
  if (gate.is_null() || gate.at("results").at(index).at("passed")) return std::nullopt;
  return gate.at("results").at(index).at("message").get<std::string>();
}

void write_report_data(std::ostream& out, std::span<const Assessment> assessments,
                       const Json& gate) {
  // Among several files only the path tells one model.onnx from the next.
  const bool is_one_file = std::ranges::adjacent_find(assessments, std::not_equal_to{},
                                                      &Assessment::model) == assessments.end();
  std::vector<const Layers*> models;
  out << R"(<script type="application/json" id="report">{"models": [)";
  for (const Assessment& assessment : assessments) {
    if (std::ranges::count(models, &assessment.layers) > 0) continue;
    const std::string name = is_one_file
                                 ? std::filesystem::path(assessment.model).filename().string()
                                 : assessment.model;
    out << (models.empty() ? "\n" : ",\n");
    write_data(out, model_data(name, assessment.layers));
    models.push_back(&assessment.layers);
  }
  out << R"(], "results": [)";
  for (const Assessment& assessment : assessments) {
    out << (&assessment == assessments.data() ? "\n" : ",\n");
    const auto model = std::ranges::find(models, &assessment.layers) - models.begin();
    Json result = result_data(assessment, model);
    if (const auto failure = failure_of(gate, &assessment - assessments.data())) {
      result["sentence"] = *failure;
      if (result["verdict"] == "fits") result["verdict"] = "fails";
    }
    write_data(out, std::move(result));
  }
  out << "],\n\"gate\": ";
  write_data(out, gate);
  out << "}</script>";
}

void write_failures(std::ostream& out, std::span<const Assessment> assessments, const Json& gate) {
  const char* outcome = gate.at("passed") ? "passed" : "failed";
  out << "The check " << (gate.at("errors").empty() ? outcome : "is incomplete") << ".\n";
  for (const Json& error : gate.at("errors"))
    write_wrapped(out, "  ", error.at("message").get<std::string>());
  for (const Json& check : gate.at("checks")) {
    if (check.at("status") != "failed") continue;
    const Assessment& assessment = assessments[check.at("result").get<std::size_t>()];
    write_wrapped(out, "  ",
                  fmt::format("{} on {}: {}", assessment.model, assessment.target.name,
                              check.at("message").get<std::string>()));
  }
}

void write_plain_result(std::ostream& out, const Assessment& assessment,
                        const std::optional<std::string>& failure) {
  if (!failure) return write_text_report(out, assessment, false);
  std::ostringstream report;
  write_text_report(report, assessment, false);
  const std::string_view below_the_headline = report.view().substr(report.view().find("\n\n"));
  out << printable(fmt::format("{} on {}: {}", assessment.model, assessment.target.name, *failure))
      << below_the_headline;
}

// For mail programs and CI servers that show a page without running its script.
void write_plain_report(std::ostream& out, std::span<const Assessment> assessments,
                        const Json& gate) {
  std::stringstream text;
  text << "The full report needs JavaScript. Save this file, and open it in a browser.\n\n";
  if (!gate.is_null()) write_failures(text, assessments, gate);
  for (const Assessment& assessment : assessments) {
    text << '\n';
    write_plain_result(text, assessment, failure_of(gate, &assessment - assessments.data()));
  }
  out << "<noscript><pre>";
  for (std::string line; std::getline(text, line);) out << xml_text(line) << '\n';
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
