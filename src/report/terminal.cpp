#include "report/terminal.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace opfit {

void write_wrapped(std::ostream& out, std::string_view lead, std::string_view text) {
  constexpr std::size_t kWidth = 100;
  constexpr std::size_t kNarrowest = 40;
  std::string margin = printable(lead);
  const std::size_t room = std::max(kWidth - std::min(margin.size(), kWidth), kNarrowest);
  const std::string shown = printable(text);
  std::string_view rest = shown;
  do {
    std::size_t end = rest.size() <= room ? rest.size() : rest.rfind(' ', room);
    if (end == std::string_view::npos) end = std::min(rest.find(' '), rest.size());
    out << margin << rest.substr(0, end) << '\n';
    rest.remove_prefix(std::min(end + 1, rest.size()));
    margin.assign(margin.size(), ' ');
  } while (!rest.empty());
}

}  // namespace opfit
