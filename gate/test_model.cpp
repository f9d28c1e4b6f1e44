#include "gate/test_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <regex>

#include "core/base/text.h"

namespace opfit {
namespace {

std::string substituted(const Document& test, std::string_view key, std::string_view otherwise,
                        const Document& values) {
  std::string text = test.text_or(key, otherwise);
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos;) {
    const auto is_letter = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_';
    };
    const auto start = text.begin() + static_cast<std::ptrdiff_t>(at);
    const std::string name(start + 1, std::find_if_not(start + 1, text.end(), is_letter));
    const std::string& value = values.require(name).as_text();
    text.replace(at, name.size() + 1, value);
    at += value.size();
  }
  return text;
}

// "int8[8,3,1,1] w = 127" becomes a ConstantOfShape, so that no test spells out its weights.
std::string constant_nodes(const std::string& list, const Document& test) {
  static const std::regex kEntry(
      R"(^\s*(\w+)\s*\[([\d,\s]*)\]\s*(\w+)\s*(?:=\s*([^,\s]+))?\s*(?:,|$))");
  constexpr std::size_t kLongestList = 2000;
  std::string nodes;
  std::smatch entry;
  for (std::string rest = list; !rest.empty(); rest = entry.suffix()) {
    if (rest.size() > kLongestList || !std::regex_search(rest, entry, kEntry)) {
      test.require("constants")
          .fail(fmt::format("'{}' is not a list of constants", rest),
                "Write them as in: float[8,3,1,1] w, int8[8] b = 127");
    }
    const std::string dims(trimmed(entry.str(2)));
    const std::size_t rank = dims.empty() ? 0 : 1 + std::ranges::count(dims, ',');
    nodes += fmt::format(
        "{0}_shape = Constant<value = int64[{1}] {{{2}}}>()\n"
        "{0} = ConstantOfShape<value = {3}[1] {{{4}}}>({0}_shape)\n",
        entry.str(3), rank, dims, entry.str(1), entry[4].matched ? entry.str(4) : "1");
  }
  return nodes;
}

}  // namespace

std::string test_model_text(const Document& test, const Document& values) {
  test.require("inputs");
  test.require("nodes");
  return fmt::format(
      R"(<ir_version: 10, opset_import: ["" : {}, "com.microsoft" : 1]> test ({}) => ({}) {{)"
      "\n{}{}\n}}",
      substituted(test, "opset", "17", values), substituted(test, "inputs", "", values),
      substituted(test, "outputs", "y", values),
      constant_nodes(substituted(test, "constants", "", values), test),
      substituted(test, "nodes", "", values));
}

}  // namespace opfit
