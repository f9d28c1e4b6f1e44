#include "targets/memory_reader.h"

#include <fmt/format.h>

#include <bit>
#include <cstdint>

#include "core/base/byte_size.h"
#include "core/base/text.h"
#include "targets/rule_reader.h"

namespace opfit {
namespace {

double read_size(const Document& field) {
  return field.placing_errors([&] { return parse_byte_size(field.as_text()); });
}

Capacity read_capacity(const Document& section, const std::string& key) {
  Capacity capacity{.hint = section.text_or(key + "_hint", "")};
  const Document* field = section.find(key);
  if (field == nullptr || is_switched_off(*field) || to_lower(field->text) == "none")
    return capacity;
  const bool has_source = field->form == Document::Form::kMap;
  if (has_source) field->allow_keys({"size", "source", "basis", "unknown"});
  capacity.bytes = read_size(has_source ? field->require("size") : *field);
  capacity.citation = has_source ? read_citation(*field) : Citation{field->place};
  capacity.passes_unknowns = field->choice<bool>("unknown", {"fails", "passes"});
  return capacity;
}

double read_alignment(const Document* field) {
  if (field == nullptr) return 1;
  const double bytes = read_size(*field);
  if (!std::has_single_bit(static_cast<std::uint64_t>(bytes)))
    field->fail(fmt::format("'{}' is no power of two", field->text), "Write 'alignment: 16'.");
  return bytes;
}

}  // namespace

BoardMemory read_memory(const Document* section) {
  if (section == nullptr || is_switched_off(*section)) return {};
  if (section->form != Document::Form::kMap || section->children.empty())
    section->fail("'memory' needs 'ram' or 'flash'", "Write 'memory: {ram: 512KiB, flash: 2MB}'.");
  section->refuse_split_numbers();
  section->allow_keys(
      {"ram", "flash", "ram_hint", "flash_hint", "weights", "shared", "alignment", "in_place"});
  const Document* in_place = section->find("in_place");
  return {.ram = read_capacity(*section, "ram"),
          .flash = read_capacity(*section, "flash"),
          .has_weights_in_ram = section->choice<bool>("weights", {"flash", "ram"}),
          .is_shared = !section->choice<bool>("shared", {"true", "false"}),
          .alignment = read_alignment(section->find("alignment")),
          .in_place = read_operators(in_place != nullptr && is_switched_off(*in_place) ? nullptr
                                                                                       : in_place)};
}

}  // namespace opfit
