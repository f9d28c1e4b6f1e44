// TFLite's schema. It is slow to compile, so only the reader, the writer and what they share of
// codes and options include it.
#pragma once

#include <tflite_schema_generated.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/graph.h"

namespace opfit::tflite {

namespace fb = ::tflite;

// "BUILTIN_210" for a code that is newer than the schema.
std::string operator_name(std::int32_t code);
std::optional<std::int32_t> operator_code(std::string_view name);

// These are empty for a type that the other side lacks.
std::optional<Type> type_of(fb::TensorType code);
std::optional<fb::TensorType> type_code(const Type& type);

// A FlatBuffer may refer to one table or list any number of times. This bounds what is copied out
// of one by its size.
class CopyBudget {
 public:
  explicit CopyBudget(std::size_t file_bytes);

  // Throws if less is left.
  void spend(std::size_t bytes);

  std::string text(const flatbuffers::String* text) {
    if (text == nullptr) return {};
    spend(text->size());
    return text->str();
  }

  // The verifier lets a list of wide numbers be misaligned.
  template <class To, class From>
  std::vector<To> list(const flatbuffers::Vector<From>* numbers) {
    if (numbers == nullptr) return {};
    spend(numbers->size() * sizeof(From));
    std::vector<To> copy;
    copy.reserve(numbers->size());
    for (std::size_t at = 0; at < numbers->size(); ++at) {
      From number;
      std::memcpy(&number, numbers->Data() + (at * sizeof number), sizeof number);
      copy.push_back(number);
    }
    return copy;
  }

 private:
  std::size_t left_;
};

// Of the builtin operator `op`. Fields that name subgraphs are still numbers.
Attributes read_options(std::string_view op, const fb::Operator& stored, CopyBudget& budget);

// An operator has two fields for its options, since the first ran out of numbers.
struct WrittenOptions {
  fb::BuiltinOptions kind = fb::BuiltinOptions::NONE;
  flatbuffers::Offset<void> table;
  fb::BuiltinOptions2 second_kind = fb::BuiltinOptions2::NONE;
  flatbuffers::Offset<void> second_table;
};

// Throws if the file that they were read from had more of them than the schema knows.
WrittenOptions write_options(flatbuffers::FlatBufferBuilder& out, std::string_view op,
                             const Attributes& options);

}  // namespace opfit::tflite
