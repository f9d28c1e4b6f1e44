// AVX2 multiplies 16-bit operands: its instruction for bytes, vpmaddubsw, saturates.
#include <immintrin.h>

#include "kernels/sets/generic/set_of.h"

namespace opfit::kernels {
namespace {

using generic::all;
using generic::bits_as;
using generic::load;

struct Avx2 {
  static constexpr std::int64_t kLanes = 8;
  using Floats [[gnu::vector_size(32)]] = float;
  using Ints [[gnu::vector_size(32)]] = std::int32_t;
  using Words [[gnu::vector_size(32)]] = std::int16_t;
  using Bytes [[gnu::vector_size(32)]] = std::uint8_t;

  static Floats multiply_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }

  static Floats within(Floats x, Floats lowest, Floats highest) {
    return _mm256_min_ps(_mm256_max_ps(x, lowest), highest);
  }

  static Ints ints_of(const void* bytes) {
    return bits_as<Ints>(_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes)));
  }

  template <bool kSigned>
  static Words words_of(const void* bytes) {
    const auto narrow = load<__m128i>(bytes);
    return bits_as<Words>(kSigned ? _mm256_cvtepi8_epi16(narrow) : _mm256_cvtepu8_epi16(narrow));
  }

  static auto low_bytes(Ints x) {
    using Narrow [[gnu::vector_size(8)]] = std::uint8_t;
    const __m256i halves = _mm256_shuffle_epi8(bits_as<__m256i>(x), _mm256_set1_epi32(0x0C080400));
    return bits_as<Narrow>(_mm_cvtsi128_si64(
        _mm_unpacklo_epi32(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1))));
  }

  // Adds the products of each pair of words. Left to itself, g++ 12 spills the sums.
  static Ints add_pairs(Ints sums, Ints x, Ints w) {
    Ints products;
    asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+x"(sums), "=&x"(products) : "x"(x), "x"(w));
    return sums;
  }

  using FloatStep = generic::BroadcastFloatStep<Avx2, 6, 2>;

  struct IntegerStep : generic::ByBroadcast<IntegerStep> {
    using Operand = std::int16_t;
    using Sums = Ints;
    static constexpr std::size_t kRows = 6;
    static constexpr std::size_t kVectors = 2;
    static constexpr std::int64_t kGroup = 2;

    static Ints weights(const std::int8_t* from) { return bits_as<Ints>(words_of<true>(from)); }
    static Ints weights(const std::int16_t* from) { return load<Ints>(from); }
    static Ints broadcast(const Operand* from) { return all<Ints>(load<std::int32_t>(from)); }
    static Ints add_product(Ints sums, Ints x, Ints w) { return add_pairs(sums, x, w); }
  };

  // One vector sums the even channels and one the odd, so that no operand needs a shuffle.
  struct IntegerTap {
    using Operand = std::int16_t;
    using Sums = Ints;
    using Pair = std::array<Ints, 2>;

    static Pair weights(const Operand* from) {
      const auto both = load<__m256i>(from);
      return {bits_as<Ints>(_mm256_srli_epi32(_mm256_slli_epi32(both, 16), 16)),
              bits_as<Ints>(_mm256_slli_epi32(_mm256_srli_epi32(both, 16), 16))};
    }
    static void add_product(Pair& sums, const Operand* from, const Pair& w) {
      const auto x = load<Ints>(from);
      sums[0] = add_pairs(sums[0], x, w[0]);
      sums[1] = add_pairs(sums[1], x, w[1]);
    }
    static Pair in_order(const Pair& sums) {
      return {__builtin_shufflevector(sums[0], sums[1], 0, 8, 1, 9, 2, 10, 3, 11),
              __builtin_shufflevector(sums[0], sums[1], 4, 12, 5, 13, 6, 14, 7, 15)};
    }
  };
};

}  // namespace

constexpr KernelSet kAvx2Set = generic::set_of<Avx2>("avx2");

}  // namespace opfit::kernels
