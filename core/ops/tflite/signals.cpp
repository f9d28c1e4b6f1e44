// The Fourier transform, and the parts of its complex results.
#include <complex>
#include <cstring>

#include "core/ops/cast.h"
#include "core/ops/tflite/entries.h"
#include "core/ops/tflite/operands.h"

namespace opfit::ops::lite {
namespace {

Integers transform_lengths(const Call& call) {
  Integers lengths = integers_of(setting(call, 1), "fft_length");
  if (lengths.size() != 2 || std::ranges::min(lengths) < 1)
    fail("fft_length is {}, but must be two positive numbers", listed(lengths));
  return lengths;
}

Shape spectrum_shape(const Call& call) {
  const Tensor& x = call.input(0);
  require_rank_from(x, 2, "the input");
  const Integers lengths = transform_lengths(call);
  return joined(extents(x.shape(), 0, x.rank() - 2), {lengths[0], (lengths[1] / 2) + 1});
}

Tensor spectrum(const Call& call, const Shape& shape) {
  const Integers lengths = transform_lengths(call);
  const std::int64_t rank = call.input(0).rank();
  Tensor pairs = cast(reals(call), DType::kFloat64);
  pairs = pairs.reshaped(joined(pairs.shape(), {1}));
  for (const std::int64_t along : {1, 0}) {
    const Tensor length = scalar(lengths[along]);
    const Tensor axis = scalar(rank - 2 + along);
    pairs = result_of("DFT", {&pairs, &length, &axis}, {{"onesided", along}});
  }
  Tensor y = unfilled(DType::kComplex64, shape);
  std::memcpy(y.mutable_bytes().data(), cast(pairs, DType::kFloat32).bytes().data(),
              y.bytes().size());
  return y;
}

Tensor complex_part(const Call& call) {
  using Complex = std::complex<float>;
  const Tensor& x = call.input(0);
  require_type(x, DType::kComplex64, "the input");
  if (call.node.op == "REAL") return each_of<Complex>(x, [](Complex z) { return z.real(); });
  if (call.node.op == "IMAG") return each_of<Complex>(x, [](Complex z) { return z.imag(); });
  return each_of<Complex>(x, [](Complex z) { return std::abs(z); });
}

}  // namespace

void add_signals(Entries& entries) {
  entries.add<spectrum_shape, spectrum>("RFFT2D", {.growth = 2});
  for (const std::string_view name : {"REAL", "IMAG", "COMPLEX_ABS"})
    entries.add<same_shape, complex_part>(name);
}

}  // namespace opfit::ops::lite
