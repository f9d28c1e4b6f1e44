#include "targets/operator_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <ranges>
#include <set>
#include <vector>

#include "base/text.h"
#include "model/schema.h"
#include "ops/quantized_form.h"
#include "targets/document.h"

namespace opfit {
namespace {

constexpr std::string_view kContribDomain = "com.microsoft";

struct Listed {
  std::string word;
  std::string note;
};

// "aten::leaky_relu_" and "ai.onnx:LeakyRelu" are both "leakyrelu".
std::string spelling(std::string_view word) {
  std::string key = to_lower(word.substr(word.find_last_of(":.") + 1));
  std::erase_if(key, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return key;
}

std::map<std::string, std::string> operators_by_spelling() {
  std::map<std::string, std::string> known;
  for (const std::string_view op : standard_operators()) known[spelling(op)] = op;
  for (const Document& entry :
       parse_document(operator_aliases().front().text, "operator_aliases.yaml").children) {
    for (const std::string& alias : entry.as_words()) known[spelling(alias)] = entry.key;
  }
  return known;
}

std::vector<std::string_view> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= text.size(); at += parts.back().size() + 1) {
    parts.push_back(text.substr(at, text.find_first_of(separators, at) - at));
  }
  return parts;
}

std::string without_html_comments(std::string_view list) {
  std::string text;
  while (!list.empty()) {
    const std::size_t open = std::min(list.find("<!--"), list.size());
    const std::size_t close = list.find("-->", open);
    text += list.substr(0, open);
    list.remove_prefix(close == std::string_view::npos ? list.size() : close + 3);
  }
  return text;
}

std::vector<Listed> read_list(std::string_view list) {
  const std::string text = without_html_comments(without_byte_order_mark(list));
  const bool is_table = trimmed(text).starts_with('|') || text.find("\n|") != std::string::npos;
  std::vector<Listed> listed;
  for (const std::string_view written : split_at(text, "\r\n")) {
    const std::string_view line = trimmed(written);
    if (!is_table) {
      for (const std::string_view word : split_at(line.substr(0, line.find('#')), " \t,;")) {
        listed.push_back({std::string(word)});
      }
    } else if (line.starts_with('|')) {
      const std::vector<std::string_view> cells = split_at(line, "|");
      listed.push_back(
          {std::string(trimmed(cells[1])), std::string(cells.size() > 2 ? trimmed(cells[2]) : "")});
    }
  }
  std::erase_if(listed, [](const Listed& item) {
    return is_one_of(spelling(item.word), {"", "operator", "op"});
  });
  return listed;
}

// Empty if the word is no operator that opfit knows.
std::string operator_for(const std::string& word, const std::map<std::string, std::string>& known) {
  if (word.starts_with(kContribDomain)) {
    const Node node{.op = word.substr(word.find_last_of(":.") + 1),
                    .domain = std::string(kContribDomain)};
    if (const auto form = ops::quantized_form(node)) return std::string(form->op);
    if (ops::conversion_of(node) == ops::Conversion::kNone) return node.domain + "." + node.op;
  }
  const std::string key = spelling(word);
  // In other frameworks these are reductions, where ONNX's operators of that name are not.
  const bool is_reduction = word.starts_with("aten::") && is_one_of(key, {"sum", "mean", "prod"});
  const auto found = known.find(is_reduction ? "reduce" + key : key);
  return found == known.end() ? "" : found->second;
}

std::string quoted(std::string_view text) { return fmt::format("{:?}", printable(text)); }

}  // namespace

std::string spec_from_operator_list(std::string_view list, const std::string& name,
                                    const std::string& origin) {
  const std::map<std::string, std::string> known = operators_by_spelling();
  std::map<std::string, std::vector<std::string>> remarks;
  std::set<std::string> strangers;
  for (const auto& [word, note] : read_list(list)) {
    const std::string op = operator_for(word, known);
    if (op.empty()) {
      strangers.insert(printable(word));
      continue;
    }
    std::vector<std::string>& own = remarks[op];
    if (spelling(word) != spelling(op)) own.push_back(printable("listed as " + word));
    if (!note.empty()) own.push_back(printable(note));
  }
  if (remarks.empty()) {
    throw Error("the file names no operator that opfit knows", origin,
                "Give a UTF-8 file with one name on each line, such as Conv or aten::conv2d.");
  }
  std::string spec = fmt::format(
      "# A list of names says nothing of types, shapes or limits: add rules before you rely on "
      "this.\n"
      "schema: 1\nname: {0}\nunlisted: {{source: {1}}}\nops:\n",
      quoted(name), quoted(origin));
  for (const auto& [op, own] : remarks) {
    spec += fmt::format("  {}: {{source: {}}}{}{}\n", is_standard_operator(op) ? op : quoted(op),
                        quoted(origin), own.empty() ? "" : "  # ", fmt::join(own, "; "));
  }
  if (!strangers.empty()) spec += "\n# Listed, but with no ONNX operator of that name:\n";
  for (const std::string& word : strangers) spec += fmt::format("#   {}\n", word);
  return spec;
}

}  // namespace opfit
