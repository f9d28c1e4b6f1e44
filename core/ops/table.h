// The operators that opfit knows. Each file of ops/families/ adds its own.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/ops/call.h"
#include "core/ops/signature.h"
#include "core/ops/traits.h"

namespace opfit::ops {

inline constexpr std::string_view kMicrosoft = "com.microsoft";
inline constexpr Kernel kNoKernel{};

struct Table {
  // The names must outlive the table. A convolution, a pool or a matrix product gets its family's
  // rules where it has none of its own.
  void add(std::string_view domain, std::string_view name, Kernel kernel, Traits traits = {});
  void add(std::string_view name, Kernel kernel, const Traits& traits = {});

  std::unordered_map<std::string_view, std::vector<Traits>> by_name;
};

Table all_operators();

void add_attention_operators(Table& table);
void add_binary_operators(Table& table);
void add_cast_operators(Table& table);
void add_conversion_operators(Table& table);
void add_detection_operators(Table& table);
void add_einsum_operators(Table& table);
void add_fused_operators(Table& table);
void add_generator_operators(Table& table);
void add_indexing_operators(Table& table);
void add_kernelless_operators(Table& table);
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
// After the others, whose entries it reads.
void add_tflite_operators(Table& table);

}  // namespace opfit::ops
