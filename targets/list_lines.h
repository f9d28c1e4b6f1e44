// The lines of a vendor's list, whether it is plain, separated by commas, or a Markdown table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opfit {

struct ListLine {
  std::size_t number = 0;
  std::string text;
  std::vector<std::string> words;  // those that may be operators
  std::string note;
  bool says_no = false;          // as in "Loop, no" or "Loop (not supported)"
  bool may_head_others = false;  // with its "not supported", as in "## Unsupported"
};

// Without lines that hold no word, and without comments, unless they may head others.
std::vector<ListLine> read_list_lines(std::string_view list);

}  // namespace opfit
