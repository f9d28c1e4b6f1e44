#include "core/ops/traits.h"

#include "core/ops/table.h"

namespace opfit::ops {

Table all_operators() {
  Table table;
  add_attention_operators(table);
  add_binary_operators(table);
  add_cast_operators(table);
  add_conversion_operators(table);
  add_detection_operators(table);
  add_einsum_operators(table);
  add_fused_operators(table);
  add_generator_operators(table);
  add_indexing_operators(table);
  add_kernelless_operators(table);
  add_linear_operators(table);
  add_movement_operators(table);
  add_ngram_operators(table);
  add_normalization_operators(table);
  add_pooling_operators(table);
  add_quantized_operators(table);
  add_random_operators(table);
  add_ranking_operators(table);
  add_recurrent_operators(table);
  add_reduction_operators(table);
  add_resize_operators(table);
  add_retired_operators(table);
  add_sampling_operators(table);
  add_sequence_operators(table);
  add_shape_operators(table);
  add_signal_operators(table);
  add_unary_operators(table);
  add_tflite_operators(table);
  return table;
}

void Table::add(std::string_view domain, std::string_view name, Kernel kernel, Traits traits) {
  traits.domain = domain;
  traits.name = name;
  traits.kernel = kernel;
  if (traits.has_window() && traits.shape == nullptr) traits.shape = window_shape;
  if (traits.is(kConvolution) && traits.macs == nullptr) traits.macs = convolution_macs;
  if (traits.is(kMatrixProduct) && traits.macs == nullptr) traits.macs = matrix_macs;
  if (traits.has_window()) traits.growth = 2;
  if (traits.is(kMatrixProduct)) traits.growth = 1.5;
  by_name[name].push_back(traits);
}

void Table::add(std::string_view name, Kernel kernel, const Traits& traits) {
  add({}, name, kernel, traits);
}

const Traits& Traits::plain() const { return has(kStandsIn) ? traits_of(like) : *this; }

const Traits& traits_of(std::string_view op, std::string_view domain) {
  static constexpr Traits kNoEntry{.family = kUnknown, .roles = {kData}};
  static const Table kTable = all_operators();
  const auto namesakes = kTable.by_name.find(op);
  if (namesakes == kTable.by_name.end()) return kNoEntry;
  const auto found = std::ranges::find(namesakes->second, domain, &Traits::domain);
  return found == namesakes->second.end() ? kNoEntry : *found;
}

}  // namespace opfit::ops
