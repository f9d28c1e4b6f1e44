// Number formats as numbers, and constants taken out of them and put back.
#pragma once

#include <optional>
#include <vector>

#include "transform/rewrites/draft.h"

namespace opfit::rewrites {

struct Format {
  DType type = DType::kUnknown;
  DType scale_type = DType::kFloat32;
  std::vector<double> scales;
  std::vector<double> zero_points;  // as many as the scales
  std::int64_t axis = 0;            // where there are several

  double lowest() const;
  double highest() const;
};

// Empty unless the operand is of integers whose scales are constants, for the tensor or an axis.
std::optional<Format> format_of(const Subject& subject, const Operand& operand);

// Whether both are known to stand for the same numbers, with one scale for the whole tensor.
bool is_same_format(const Subject& subject, const std::optional<Quantization>& one,
                    const std::optional<Quantization>& other);
// Empty unless it is a conversion whose scale and zero point are constants.
std::optional<Quantization> format_converted_by(const Subject& subject, const Node* converter);
// Whether a conversion treats every element alike, so that it also applies to a part or a
// transpose.
bool has_one_scale(const Subject& subject, const Node& converter);
// Whether a conversion takes a tensor, a scale and a zero point, and nothing else.
inline bool has_usual_operands(const Node& converter) { return converter.domain != "vai"; }

// That of the int32 bias behind an input and weights of these formats.
Format bias_format(const Format& input, const Format& weights);

// The format of a layer's input. A quantized operator's bias has the one that it implies.
std::optional<Format> input_format(const Subject& subject, LayerId id, std::size_t index);

// Whether its results are elements of its data, so that integers keep their format.
bool picks_elements(const Node& node);

// The sound layers that read or give quantized integers.
std::vector<LayerId> layers_with_integers(const Subject& subject);

std::vector<double> real_values(const Subject& subject, ValueId constant, const Format& format);
Name quantized_constant(Draft& draft, const Shape& shape, std::vector<double> reals,
                        const Format& format);

Name scale_constant(Draft& draft, const Format& format);
Name zero_point_constant(Draft& draft, const Format& format);
// `op` is QuantizeLinear or DequantizeLinear.
Name converted(Draft& draft, std::string_view op, const Name& x, const Format& format);

}  // namespace opfit::rewrites
