#include "core/ops/table.h"

namespace opfit::ops {

void Table::add(std::string_view name, Operator run, std::string_view domain) {
  domains_[domain].emplace(name, run);
}

const Operator* Table::find(std::string_view name, std::string_view domain) const {
  const auto names = domains_.find(domain);
  if (names == domains_.end()) return nullptr;
  const auto entry = names->second.find(name);
  return entry == names->second.end() ? nullptr : &entry->second;
}

}  // namespace opfit::ops
