#include "targets/operator_list.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <vector>

#include "core/base/text.h"
#include "core/model/schema.h"
#include "core/ops/quantized_form.h"
#include "targets/list_lines.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

constexpr std::string_view kContribDomain = "com.microsoft";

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

// Empty if the word is no operator that opfit knows.
std::string operator_for(const std::string& word, const std::map<std::string, std::string>& known) {
  if (word.starts_with(kContribDomain)) {
    const Node node{.op = word.substr(word.find_last_of(":.") + 1),
                    .domain = std::string(kContribDomain)};
    if (const auto form = ops::quantized_form(node)) return std::string(form->op);
    if (!ops::is_conversion(node)) return node.domain + "." + node.op;
  }
  const std::string key = spelling(word);
  // In other frameworks these are reductions, where ONNX's operators of that name are not.
  const bool is_reduction = word.starts_with("aten::") && is_one_of(key, {"sum", "mean", "prod"});
  const auto found = known.find(is_reduction ? "reduce" + key : key);
  return found == known.end() ? "" : found->second;
}

std::string in_quotes(std::string_view text) { return fmt::format("{:?}", printable(text)); }

struct Listing {
  std::map<std::string, std::vector<std::string>> remarks;  // for each operator that is listed
  std::set<std::string> left_out;
};

Listing read_listing(std::string_view list, const std::string& origin) {
  const std::map<std::string, std::string> known = operators_by_spelling();
  const auto is_operator = [&](const std::string& word) {
    return !operator_for(word, known).empty();
  };
  const auto is_more_than_prose = [&](const std::string& word) {
    return is_operator(word) && !is_one_of(to_lower(word), {"and", "or", "if", "not", "where"});
  };
  Listing listing;
  for (const ListLine& line : read_list_lines(list)) {
    const std::size_t count = std::ranges::count_if(line.words, is_operator);
    if (line.may_head_others &&
        (line.text.ends_with(':') || std::ranges::none_of(line.words, is_more_than_prose))) {
      throw Error("this line speaks of what is not supported, so the names around it are ambiguous",
                  fmt::format("{}:{}", origin, line.number),
                  "Leave only the supported operators in the file.");
    }
    // Prose holds words such as "and", "if" and "not".
    if (line.says_no || 2 * count <= line.words.size()) {
      listing.left_out.insert(printable(line.text));
      continue;
    }
    for (const std::string& word : line.words) {
      const std::string op = operator_for(word, known);
      if (op.empty()) {
        listing.left_out.insert(printable(word));
        continue;
      }
      std::vector<std::string>& own = listing.remarks[op];
      if (spelling(word) != spelling(op)) own.push_back(printable("listed as " + word));
      if (!line.note.empty()) own.push_back(printable(line.note));
    }
  }
  return listing;
}

}  // namespace

std::string spec_from_operator_list(std::string_view list, const std::string& name,
                                    const std::string& origin) {
  const auto [remarks, left_out] = read_listing(list, origin);
  if (remarks.empty()) {
    throw Error("the file names no operator that opfit knows", origin,
                "Give a UTF-8 file with one name on each line, such as Conv or aten::conv2d.");
  }
  std::string spec = fmt::format(
      "# A list of names says nothing of types, shapes or limits: add rules before you rely on "
      "this.\n"
      "schema: 1\nname: {0}\nunlisted: {{source: {1}}}\nops:\n",
      in_quotes(name), in_quotes(origin));
  for (const auto& [op, own] : remarks) {
    spec += fmt::format("  {}: {{source: {}}}{}{}\n", is_standard_operator(op) ? op : in_quotes(op),
                        in_quotes(origin), own.empty() ? "" : "  # ", fmt::join(own, "; "));
  }
  if (!left_out.empty()) spec += "\n# Left out, as not supported or as no ONNX operator:\n";
  for (const std::string& word : left_out) spec += fmt::format("#   {}\n", word);
  return spec;
}

}  // namespace opfit
