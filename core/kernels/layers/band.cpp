#include "core/kernels/layers/band.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace opfit::kernels {
namespace {

// How the elements change on their way into a band.
struct Conversion {
  Conversion(const Images& x, Operands operands) : from_bytes(x.element_bytes()) {
    const bool is_signed = x.element == Element::kInt8;
    if (x.element == Element::kFloat) {
      to_bytes = 4;
    } else if (operands == Operands::kInt16) {
      call = {.operation = Operation::kCentre,
              .a_format = {.is_signed = is_signed, .zero_point = x.zero_point}};
      to_bytes = 2;
    } else if (is_signed == (operands == Operands::kInt8)) {
      zero_point = x.zero_point;
    } else {
      call.operation = Operation::kFlip;
      zero_point = x.zero_point + (is_signed ? 128 : -128);
    }
  }

  bool changes_nothing() const { return call.operation == Operation::kCopy; }

  void apply(const KernelSet& set, std::int64_t rows, std::int64_t columns, Source from,
             Target to) {
    if (from.stride == columns * from_bytes && to.stride == columns * to_bytes) {
      columns *= std::exchange(rows, 1);
    }
    if (changes_nothing()) {
      for (std::int64_t row = 0; row < rows; ++row) {
        std::memcpy(to.data + (row * to.stride), from.data + (row * from.stride),
                    columns * to_bytes);
      }
      return;
    }
    call.rows = rows;
    call.columns = columns;
    call.a = from;
    call.y = to;
    set.pointwise(call);
  }

  Pointwise call;
  std::int64_t from_bytes;
  std::int64_t to_bytes = 1;
  std::int32_t zero_point = 0;
};

// One axis of a band, and the image's pixels that fall inside it.
struct Overlap {
  Overlap(const WindowAxis& axis, Interval outputs) : extent(span_of(axis, outputs.size())) {
    const std::int64_t start = (outputs.first * axis.stride) - axis.pad_begin;
    const auto pixel_from = [&](std::int64_t position) {
      return std::clamp<std::int64_t>(position, 0, axis.input);
    };
    pixels = {pixel_from(start), pixel_from(start + extent)};
    before = pixels.first - start;
  }

  bool is_whole() const { return pixels.size() == extent; }

  std::int64_t extent;
  Interval pixels{};
  std::int64_t before = 0;  // the padding in front of the first pixel
};

// Fills all of the band that the pixels will not.
void pad(const Overlap& rows, const Overlap& columns, const Band& band, std::byte* data) {
  const auto fill = [&](std::int64_t from, std::int64_t to) {
    if (from < to) std::memset(data + from, band.zero_point, to - from);
  };
  std::int64_t filled = 0;
  if (columns.pixels.size() > 0) {
    for (std::int64_t row = rows.before; row < rows.before + rows.pixels.size(); ++row) {
      const std::int64_t first = (row * band.row_bytes) + (columns.before * band.pixel_bytes);
      fill(filled, first);
      filled = first + (columns.pixels.size() * band.pixel_bytes);
    }
  }
  fill(filled, rows.extent * band.row_bytes);
}

}  // namespace

Band stage(const KernelSet& set, const Images& x, const BandRequest& request) {
  Conversion conversion(x, request.operands);
  const Overlap rows(x.height, request.rows);
  const Overlap columns(x.width, {0, request.columns});
  const std::int64_t channels = request.channels.size();
  const std::int64_t image_row = x.width.input * x.pixel_bytes();
  const std::byte* from = x.pixel(request.image, rows.pixels.first, columns.pixels.first) +
                          (request.channels.first * x.element_bytes());
  const bool is_unpadded = rows.is_whole() && columns.is_whole();
  if (is_unpadded && conversion.changes_nothing() && channels == x.channels) {
    return {from, image_row, x.pixel_bytes(), conversion.zero_point};
  }

  thread_local Scratch scratch;
  const std::int64_t pixel_bytes = channels * conversion.to_bytes;
  std::byte* data = scratch.get(rows.extent * columns.extent * pixel_bytes);
  const Band band{data, columns.extent * pixel_bytes, pixel_bytes, conversion.zero_point};
  if (!is_unpadded) pad(rows, columns, band, data);
  if (rows.pixels.size() == 0 || columns.pixels.size() == 0) return band;
  std::byte* to = data + (rows.before * band.row_bytes) + (columns.before * pixel_bytes);
  if (channels == x.channels) {
    conversion.apply(set, rows.pixels.size(), columns.pixels.size() * channels, {from, image_row},
                     {to, band.row_bytes});
    return band;
  }
  for (std::int64_t row = 0; row < rows.pixels.size(); ++row) {
    conversion.apply(set, columns.pixels.size(), channels,
                     {from + (row * image_row), x.pixel_bytes()},
                     {to + (row * band.row_bytes), pixel_bytes});
  }
  return band;
}

}  // namespace opfit::kernels
