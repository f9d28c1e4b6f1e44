// Options are read and written by the schema's own tables of fields, so no operator has code here.
#include "core/model/tflite/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/base/error.h"
#include "core/base/parse_integer.h"
#include "core/base/text.h"
#include "core/model/tflite/schema.h"

namespace opfit::tflite {
namespace {

using flatbuffers::TypeTable;
using Numbers = std::vector<std::int64_t>;

// Stands for options that the schema lacks, and that would be lost if the node were written.
constexpr std::string_view kNewerOptions = "newer_options";

// Most operators' options are named after them. These are not.
constexpr auto kSharedOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"AVERAGE_POOL_2D", "Pool2D"},
    {"CONV_3D_TRANSPOSE", "Conv3D"},
    {"L2_NORMALIZATION", "L2Norm"},
    {"L2_POOL_2D", "Pool2D"},
    {"MAXIMUM", "MaximumMinimum"},
    {"MAX_POOL_2D", "Pool2D"},
    {"MEAN", "Reducer"},
    {"MINIMUM", "MaximumMinimum"},
    {"MULTINOMIAL", "Random"},
    {"RANDOM_STANDARD_NORMAL", "Random"},
    {"RANDOM_UNIFORM", "Random"},
    {"REDUCE_ALL", "Reducer"},
    {"REDUCE_ANY", "Reducer"},
    {"REDUCE_MAX", "Reducer"},
    {"REDUCE_MIN", "Reducer"},
    {"REDUCE_PROD", "Reducer"},
    {"SUM", "Reducer"},
    {"UNIDIRECTIONAL_SEQUENCE_RNN", "SequenceRNN"},
});

std::string options_key(std::string_view name) {
  std::string key = to_lower(name);
  std::erase(key, '_');
  return key;
}

struct OptionField {
  std::string_view name;
  flatbuffers::voffset_t slot;
  flatbuffers::ElementaryType type;
  bool is_list;
  const TypeTable* choices;  // of an enum
  std::int64_t usual;

  bool is_scalar() const { return !is_list && type != flatbuffers::ET_STRING; }
};

struct OptionsKind {
  std::uint8_t number = 0;
  bool is_second = false;
  std::vector<OptionField> fields;
  flatbuffers::voffset_t first_unknown_slot = 0;
};

// The schema's tables leave out the defaults.
std::int64_t default_of(std::string_view kind, std::string_view field) {
  if (field == "idx_out_type") return static_cast<std::int64_t>(fb::TensorType::INT32);
  const bool is_one = field.ends_with("_factor") || field == "pot_scale_int16" ||
                      (field == "time_major" && kind == "BidirectionalSequenceLSTMOptions");
  return is_one ? 1 : 0;
}

OptionsKind options_kind(const TypeTable& all, std::uint8_t number, bool is_second) {
  const TypeTable& table = *all.type_refs[all.type_codes[number].sequence_ref]();
  OptionsKind kind{number, is_second, {}, flatbuffers::FieldIndexToOffset(table.num_elems)};
  for (std::size_t at = 0; at < table.num_elems; ++at) {
    // These are deprecated, so the verifier does not check them.
    if (is_one_of(table.names[at], {"new_height", "new_width"})) continue;
    const flatbuffers::TypeCode code = table.type_codes[at];
    kind.fields.push_back({table.names[at], flatbuffers::FieldIndexToOffset(at),
                           static_cast<flatbuffers::ElementaryType>(code.base_type),
                           code.is_repeating != 0,
                           code.sequence_ref < 0 ? nullptr : table.type_refs[code.sequence_ref](),
                           default_of(all.names[number], table.names[at])});
  }
  return kind;
}

// Null for an operator that has no options.
const OptionsKind* options_of(std::string_view op) {
  static const std::map<std::string, OptionsKind> kKinds = [] {
    std::map<std::string, OptionsKind> kinds;
    for (const bool is_second : {false, true}) {
      const TypeTable& all =
          *(is_second ? fb::BuiltinOptions2TypeTable() : fb::BuiltinOptionsTypeTable());
      for (std::size_t number = 1; number < all.num_elems; ++number)
        kinds[options_key(all.names[number])] = options_kind(all, number, is_second);
    }
    return kinds;
  }();
  for (const auto& [sharer, kind] : kSharedOptions) {
    if (op == sharer) op = kind;
  }
  const auto found = kKinds.find(options_key(op) + "options");
  return found == kKinds.end() ? nullptr : &found->second;
}

template <class Visitor>
auto visit_field_type(const OptionField& field, Visitor visitor) {
  switch (field.type) {
    case flatbuffers::ET_CHAR:
      return visitor(std::int8_t{});
    case flatbuffers::ET_INT:
      return visitor(std::int32_t{});
    case flatbuffers::ET_UINT:
      return visitor(std::uint32_t{});
    case flatbuffers::ET_LONG:
      return visitor(std::int64_t{});
    case flatbuffers::ET_FLOAT:
      return visitor(float{});
    default:
      return visitor(std::uint8_t{});
  }
}

// An enum's number that has no name stays a number, as text.
Attribute scalar_option(const OptionField& field, std::int64_t number) {
  if (field.type == flatbuffers::ET_FLOAT) return static_cast<float>(number);
  if (field.type == flatbuffers::ET_BOOL) return std::int64_t{number != 0 ? 1 : 0};
  if (field.choices == nullptr) return number;
  const bool is_named = number >= 0 && std::cmp_less(number, field.choices->num_elems);
  return is_named ? std::string(field.choices->names[number]) : std::to_string(number);
}

std::optional<std::int64_t> enum_number(const OptionField& field, const std::string& text) {
  for (std::size_t at = 0; at < field.choices->num_elems; ++at) {
    if (text == field.choices->names[at]) return at;
  }
  return parse_integer<std::int8_t>(text);
}

std::optional<Attribute> read_field(const flatbuffers::Table& table, const OptionField& field,
                                    CopyBudget& budget) {
  if (!field.is_scalar() && !table.CheckField(field.slot)) return std::nullopt;
  if (field.type == flatbuffers::ET_STRING)
    return budget.text(table.GetPointer<const flatbuffers::String*>(field.slot));
  return visit_field_type(field, [&]<class T>(T) -> Attribute {
    using Held = std::conditional_t<std::is_integral_v<T>, std::int64_t, float>;
    if (field.is_list)
      return budget.list<Held>(table.GetPointer<const flatbuffers::Vector<T>*>(field.slot));
    const T number = table.GetField<T>(field.slot, static_cast<T>(field.usual));
    if constexpr (std::is_integral_v<T>) {
      return scalar_option(field, number);
    } else {
      return number;
    }
  });
}

bool has_newer_fields(const flatbuffers::Table& table, const OptionsKind& kind) {
  constexpr std::size_t kMostNewerFields = 64;
  for (std::size_t more = 0; more < kMostNewerFields; ++more) {
    if (table.CheckField(kind.first_unknown_slot + (more * sizeof(flatbuffers::voffset_t))))
      return true;
  }
  return false;
}

const Attribute* option_named(const Attributes& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Attributes::value_type::first);
  return found == options.end() ? nullptr : &found->second;
}

bool suits(const OptionField& field, const Attribute& given) {
  if (names_subgraphs(field.name))
    return std::holds_alternative<std::shared_ptr<const Graph>>(given);
  const auto* text = std::get_if<std::string>(&given);
  if (field.type == flatbuffers::ET_STRING) return text != nullptr;
  if (field.type == flatbuffers::ET_FLOAT) {
    return field.is_list ? std::holds_alternative<std::vector<float>>(given)
                         : std::holds_alternative<float>(given);
  }
  if (field.is_list) return std::holds_alternative<Numbers>(given);
  if (field.choices != nullptr) return text != nullptr && enum_number(field, *text);
  const auto* number = std::get_if<std::int64_t>(&given);
  return number != nullptr && visit_field_type(field, [&]<class T>(T) {
           return static_cast<std::int64_t>(static_cast<T>(*number)) == *number;
         });
}

flatbuffers::Offset<void> write_list(flatbuffers::FlatBufferBuilder& out, const OptionField& field,
                                     const Attribute& given) {
  if (field.type == flatbuffers::ET_STRING)
    return out.CreateString(std::get<std::string>(given)).Union();
  if (const auto* reals = std::get_if<std::vector<float>>(&given))
    return out.CreateVector(*reals).Union();
  const auto& numbers = std::get<Numbers>(given);
  return visit_field_type(field, [&]<class T>(T) {
    return out.CreateVector(std::vector<T>(numbers.begin(), numbers.end())).Union();
  });
}

void write_scalar(flatbuffers::FlatBufferBuilder& out, const OptionField& field,
                  const Attribute& given) {
  if (const auto* real = std::get_if<float>(&given)) return out.AddElement(field.slot, *real, 0.0F);
  const auto* text = std::get_if<std::string>(&given);
  const std::int64_t number =
      text != nullptr ? *enum_number(field, *text) : std::get<std::int64_t>(given);
  visit_field_type(field, [&]<class T>(T) {
    out.AddElement(field.slot, static_cast<T>(number), static_cast<T>(field.usual));
  });
}

}  // namespace

Attributes completed_options(std::string_view op, const Attributes& given) {
  const OptionsKind* kind = options_of(op);
  const auto fields = kind != nullptr ? std::span(kind->fields) : std::span<const OptionField>();
  for (const auto& [name, value] : given) {
    const std::string_view stem = std::string_view(name).substr(0, name.find('.'));
    const auto field = std::ranges::find(fields, stem, &OptionField::name);
    if (name != kNewerOptions && (field == fields.end() || !suits(*field, value)))
      throw Error::refusal(fmt::format("{} has no option '{}' that takes such a value", op, name));
  }
  Attributes options;
  for (const OptionField& field : fields) {
    if (const Attribute* value = option_named(given, field.name)) {
      options.emplace_back(field.name, *value);
    } else if (field.is_scalar() && names_subgraphs(field.name)) {
      throw Error::refusal(fmt::format("{} needs a graph as its '{}'", op, field.name));
    } else if (field.is_scalar()) {
      options.emplace_back(field.name, scalar_option(field, field.usual));
    }
  }
  for (const auto& option : given) {
    if (std::ranges::count(fields, option.first, &OptionField::name) == 0)
      options.push_back(option);
  }
  return options;
}

Attributes read_options(std::string_view op, const fb::Operator& stored, CopyBudget& budget) {
  const auto first = static_cast<std::uint8_t>(stored.builtin_options_type());
  const auto second = static_cast<std::uint8_t>(stored.builtin_options_2_type());
  const OptionsKind* kind = options_of(op);
  Attributes options;
  if (kind == nullptr) {
    if (stored.builtin_options_type() > fb::BuiltinOptions::MAX ||
        stored.builtin_options_2_type() > fb::BuiltinOptions2::MAX)
      options.emplace_back(kNewerOptions, std::int64_t{1});
    return options;
  }
  // Runtimes too ignore options of another operator's kind.
  const auto* table = static_cast<const flatbuffers::Table*>(
      kind->is_second ? stored.builtin_options_2() : stored.builtin_options());
  if (table == nullptr || (kind->is_second ? second : first) != kind->number) return options;
  for (const OptionField& field : kind->fields) {
    if (std::optional<Attribute> value = read_field(*table, field, budget))
      options.emplace_back(field.name, std::move(*value));
  }
  if (has_newer_fields(*table, *kind)) options.emplace_back(kNewerOptions, std::int64_t{1});
  return options;
}

WrittenOptions write_options(flatbuffers::FlatBufferBuilder& out, std::string_view op,
                             const Attributes& options) {
  if (option_named(options, kNewerOptions) != nullptr) {
    throw Error(
        "it has options that are newer than this build's TFLite schema, and would lose them", "",
        "Use a newer opfit, or convert the model with an older converter.");
  }
  const OptionsKind* kind = options_of(op);
  if (kind == nullptr) return {};
  if (options.empty() && !kind->fields.empty()) return {};
  std::vector<std::pair<flatbuffers::voffset_t, flatbuffers::Offset<void>>> lists;
  for (const OptionField& field : kind->fields) {
    const Attribute* given = option_named(options, field.name);
    if (given != nullptr && !field.is_scalar())
      lists.emplace_back(field.slot, write_list(out, field, *given));
  }
  const flatbuffers::uoffset_t start = out.StartTable();
  for (const auto& [slot, list] : lists) out.AddOffset(slot, list);
  for (const OptionField& field : kind->fields) {
    const Attribute* given = option_named(options, field.name);
    if (given != nullptr && field.is_scalar()) write_scalar(out, field, *given);
  }
  const flatbuffers::Offset<void> table(out.EndTable(start));
  if (!kind->is_second) return {fb::BuiltinOptions{kind->number}, table};
  return {.second_kind = fb::BuiltinOptions2{kind->number}, .second_table = table};
}

}  // namespace opfit::tflite
