// The operators that opfit can evaluate. Each family of ops/families/ adds its own.
#pragma once

#include <string_view>
#include <unordered_map>
#include <variant>

#include "core/ops/call.h"

namespace opfit::ops {

using Operator = std::variant<Tensor (*)(const Call&), Outputs (*)(const Call&)>;

inline constexpr std::string_view kMicrosoft = "com.microsoft";

class Table {
 public:
  // `name` must outlive the table.
  void add(std::string_view name, Operator run, std::string_view domain = {});
  // Null if there is none.
  const Operator* find(std::string_view name, std::string_view domain) const;

 private:
  using ByName = std::unordered_map<std::string_view, Operator>;
  std::unordered_map<std::string_view, ByName> domains_;
};

void add_binary_operators(Table& table);
void add_cast_operators(Table& table);
void add_conversion_operators(Table& table);
void add_detection_operators(Table& table);
void add_einsum_operators(Table& table);
void add_fused_operators(Table& table);
void add_generator_operators(Table& table);
void add_indexing_operators(Table& table);
void add_linear_operators(Table& table);
void add_movement_operators(Table& table);
void add_ngram_operators(Table& table);
void add_normalization_operators(Table& table);
void add_pooling_operators(Table& table);
void add_quantized_operators(Table& table);
void add_random_operators(Table& table);
void add_ranking_operators(Table& table);
void add_recurrent_operators(Table& table);
void add_reduction_operators(Table& table);
void add_resize_operators(Table& table);
void add_retired_operators(Table& table);
void add_sampling_operators(Table& table);
void add_sequence_operators(Table& table);
void add_shape_operators(Table& table);
void add_signal_operators(Table& table);
void add_unary_operators(Table& table);

}  // namespace opfit::ops
