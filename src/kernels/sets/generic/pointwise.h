// Operations on each element of a block. quantize.h defines what those on bytes must give.
#pragma once

#include <array>

#include "kernels/sets/generic/vectors.h"
#include "kernels/sets/kernel_set.h"

namespace opfit::kernels::generic {

// Where the operands of one vector of results are.
struct At {
  const std::byte* a;  // the row
  const std::byte* b;
  std::int64_t column;
};

// Adding this to a float below 2^22 leaves its nearest integer, ties to even, in the low bits.
inline constexpr float kRounder = 0x1.8p23F;

template <class Isa>
class PointwiseKernels {
 public:
  static void run(const Pointwise& call) {
    using enum Operation;
    // clang-format off
    switch (call.operation) {
      case kCopy: unary(call, [](Floats a) { return a; }); break;
      case kAdd: binary(call, [](Floats a, Floats b) { return a + b; }); break;
      case kSubtract: binary(call, [](Floats a, Floats b) { return a - b; }); break;
      case kMultiply: binary(call, [](Floats a, Floats b) { return a * b; }); break;
      case kDivide: binary(call, [](Floats a, Floats b) { return a / b; }); break;
      case kLeak: binary(call, [](Floats a, Floats b) { return a < 0 ? a * b : a; }); break;
      case kClamp: clamp(call); break;
      case kSigmoid: unary(call, [](Floats a) { return sigmoid(a); }); break;
      case kQuantize: quantize(call); break;
      case kDequantize: dequantize(call); break;
      case kAddBytes: on_bytes(call, [](Floats a, Floats b) { return a + b; }); break;
      case kMultiplyBytes: on_bytes(call, [](Floats a, Floats b) { return a * b; }); break;
      case kCentre: centre(call); break;
      case kFlip: flip(call); break;
      case kAddBias: fill<4>(call, [](At at) { return biased(at); }); break;
      case kRescale: fill<4>(call, Rescaler{call.multipliers, call.offsets}); break;
      case kRequantize: requantize(call); break;
    }
    // clang-format on
  }

 private:
  using Floats = typename Isa::Floats;
  using Ints = typename Isa::Ints;
  using Words = typename Isa::Words;
  using Bytes = typename Isa::Bytes;

  // Fills the result, whose elements have kSize bytes, with the vectors that `compute` gives.
  template <std::int64_t kSize, class Compute>
  [[gnu::noinline]] static void fill(const Pointwise& call, const Compute given) {
    const Compute compute = given;  // so that no store can alias what it holds
    constexpr std::int64_t kCount = sizeof(compute(At{})) / kSize;
    const std::int64_t columns = call.columns;
    const Source a = call.a;
    const Source b = call.b;
    const Target y = call.y;
    for (std::int64_t row = 0, rows = call.rows; row < rows; ++row) {
      At at{a.data + (row * a.stride), b.data + (row * b.stride), 0};
      std::byte* to = y.data + (row * y.stride);
      if constexpr (requires { Isa::kVectorsAtOnce; })
        fill_several<kSize>(at, columns, to, compute);
      for (; at.column + kCount <= columns; at.column += kCount) {
        store(to + (at.column * kSize), compute(at));
      }
      if (at.column < columns) {
        store_first(to + (at.column * kSize), compute(at), (columns - at.column) * kSize);
      }
    }
  }

  // A core that runs in order needs independent work beside each vector's chain of instructions.
  template <std::int64_t kSize, class Compute>
  [[gnu::always_inline]] static void fill_several(At& at, std::int64_t columns, std::byte* to,
                                                  const Compute& compute) {
    using Vector = decltype(compute(at));
    constexpr std::int64_t kCount = sizeof(Vector) / kSize;
    constexpr std::int64_t kVectors = Isa::kVectorsAtOnce;
    for (; at.column + (kVectors * kCount) <= columns; at.column += kVectors * kCount) {
      std::array<Vector, kVectors> results;
#pragma GCC unroll 8
      for (std::int64_t v = 0; v < kVectors; ++v) {
        results[v] = compute(At{at.a, at.b, at.column + (v * kCount)});
      }
#pragma GCC unroll 8
      for (std::int64_t v = 0; v < kVectors; ++v) {
        store(to + ((at.column + (v * kCount)) * kSize), results[v]);
      }
    }
  }

  static Floats floats(const std::byte* row, At at) { return load<Floats>(row + (at.column * 4)); }

  template <class Function>
  static void unary(const Pointwise& call, Function function) {
    fill<4>(call, [=](At at) [[gnu::always_inline]] { return function(floats(at.a, at)); });
  }

  template <class Function>
  static void binary(const Pointwise& call, Function function) {
    fill<4>(call, [=](At at) { return function(floats(at.a, at), floats(at.b, at)); });
  }

  // NaN stays.
  static Floats clamped(Floats x, Floats lowest, Floats highest) {
    const Floats raised = x < lowest ? lowest : x;
    return highest < raised ? highest : raised;
  }

  static void clamp(const Pointwise& call) {
    unary(call, [lowest = all<Floats>(call.lowest), highest = all<Floats>(call.highest)](Floats a) {
      return clamped(a, lowest, highest);
    });
  }

  // e^x = 2^n e^r with |r| <= ln(2) / 2, where six terms of the series are as exact as a float.
  [[gnu::always_inline]] static Floats exponential(Floats x) {
    constexpr float kLog2E = 1.44269504F;
    constexpr float kLn2High = 0.693359375F;  // short, so that n times it is exact
    constexpr float kLn2Low = -2.12194440e-4F;
    const Floats shifted = Isa::multiply_add(x, all<Floats>(kLog2E), all<Floats>(kRounder));
    const Floats n = shifted - kRounder;
    const Floats r = Isa::multiply_add(n, all<Floats>(-kLn2Low),
                                       Isa::multiply_add(n, all<Floats>(-kLn2High), x));
    auto series = all<Floats>(1.0F / 720);
#pragma GCC unroll 6
    for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
      series = Isa::multiply_add(series, r, all<Floats>(term));
    }
    return series * bits_as<Floats>((bits_as<Ints>(shifted) + 127) << 23);
  }

  [[gnu::always_inline]] static Floats sigmoid(Floats x) {
    constexpr float kLimit = 87;  // e to the minus this is still a normal float
    const Floats bounded = Isa::within(-x, all<Floats>(-kLimit), all<Floats>(kLimit));
    const Floats y = 1 / (1 + exponential(bounded));
    // Far below, the result is 0, and NaN stays.
    return x >= -kLimit ? y : (x < 0 ? Floats{} : x);
  }

  // Reads either kind of byte as uint8, which shifts the zero point of an int8.
  struct Dequantizer {
    explicit Dequantizer(const ByteFormat& format)
        : sign(all<Ints>(format.is_signed ? 128 : 0)),
          zero_point(sign + format.zero_point),
          scale(all<Floats>(format.scale)) {}

    Floats operator()(const std::byte* row, At at) const {
      const Ints centred = (Isa::ints_of(row + at.column) ^ sign) - zero_point;
      return __builtin_convertvector(centred, Floats) * scale;
    }

    Ints sign;
    Ints zero_point;
    Floats scale;
  };

  // From steps to bytes.
  struct Rounder {
    Rounder(const ByteFormat& format, std::int32_t still_to_add)
        : lowest(all<Floats>(static_cast<float>(format.lowest - still_to_add))),
          highest(all<Floats>(static_cast<float>(format.highest - still_to_add))),
          zero_point(all<Ints>(still_to_add)) {}

    auto operator()(Floats steps) const {
      const Floats rounded = Isa::within(steps, lowest, highest) + kRounder;
      return Isa::low_bytes(bits_as<Ints>(rounded) + zero_point);
    }

    Floats lowest;
    Floats highest;
    Ints zero_point;
  };

  struct Quantizer {
    explicit Quantizer(const ByteFormat& format)
        : Quantizer(format, format.rounding == Rounding::kAfterZeroPoint ? format.zero_point : 0) {}
    Quantizer(const ByteFormat& format, std::int32_t added_first)
        : scale(all<Floats>(format.scale)),
          shift(all<Floats>(static_cast<float>(added_first))),
          round(format, format.zero_point - added_first) {}

    auto operator()(Floats real) const { return round((real / scale) + shift); }

    Floats scale;
    Floats shift;
    Rounder round;
  };

  static void quantize(const Pointwise& call) {
    fill<1>(call, [y = Quantizer(call.y_format)](At at) { return y(floats(at.a, at)); });
  }

  static void dequantize(const Pointwise& call) {
    fill<4>(call, [a = Dequantizer(call.a_format)](At at) { return a(at.a, at); });
  }

  template <class Function>
  static void on_bytes(const Pointwise& call, Function function) {
    fill<1>(call, [function, a = Dequantizer(call.a_format), b = Dequantizer(call.b_format),
                   y = Quantizer(call.y_format)](At at) {
      return y(function(a(at.a, at), b(at.b, at)));
    });
  }

  static void centre(const Pointwise& call) {
    const auto zero_point = all<Words>(static_cast<std::int16_t>(call.a_format.zero_point));
    if (call.a_format.is_signed) {
      fill<2>(call,
              [=](At at) { return Isa::template words_of<true>(at.a + at.column) - zero_point; });
    } else {
      fill<2>(call,
              [=](At at) { return Isa::template words_of<false>(at.a + at.column) - zero_point; });
    }
  }

  static void flip(const Pointwise& call) {
    fill<1>(call, [](At at) { return load<Bytes>(at.a + at.column) ^ 0x80; });
  }

  static Ints biased(At at) {
    return load<Ints>(at.a + (at.column * 4)) + load<Ints>(at.b + (at.column * 4));
  }

  struct Rescaler {
    Floats operator()(At at) const {
      const Floats sums = __builtin_convertvector(biased(at), Floats);
      return (sums * load<Floats>(multipliers + at.column)) + load<Floats>(offsets + at.column);
    }

    const float* multipliers;
    const float* offsets;
  };

  static void requantize(const Pointwise& call) {
    fill<1>(call, [steps = Rescaler{call.multipliers, call.offsets},
                   round = Rounder(call.y_format, call.y_format.zero_point)](At at) {
      return round(steps(at));
    });
  }
};

}  // namespace opfit::kernels::generic
