#include "core/kernels/layers/pool.h"

#include <algorithm>
#include <vector>

namespace opfit::kernels {
namespace {

// One output's window along one axis.
struct Reach {
  std::int64_t first;    // pixel
  std::int64_t pixels;   // that it holds
  std::int64_t counted;  // towards a mean
};

std::vector<Reach> reaches(const WindowAxis& axis, Divisor divisor) {
  std::vector<Reach> all;
  all.reserve(axis.output);
  for (std::int64_t output = 0; output < axis.output; ++output) {
    all.push_back({clipped(axis, output, 0, axis.input).first,
                   cells_along(axis, output, Divisor::kInput), cells_along(axis, output, divisor)});
  }
  return all;
}

class Windows {
 public:
  Windows(const Images& x, Divisor divisor)
      : x_(x), rows_(reaches(x.height, divisor)), columns_(reaches(x.width, divisor)) {}

  std::int64_t count() const { return x_.count * x_.height.output * x_.width.output; }
  std::int64_t cycles() const {
    return count() * x_.height.kernel * x_.width.kernel * ceiling(x_.pixel_bytes(), 16);
  }

  // Calls visit(index, cells, divisor) for each window of `part`.
  template <class Visit>
  void for_each(Interval part, Interval channels, Visit visit) const {
    for (std::int64_t index = part.first; index < part.end;) {
      const std::int64_t line = index / x_.width.output;
      const Reach& row = rows_[line % x_.height.output];
      const std::byte* start =
          x_.pixel(line / x_.height.output, row.first, 0) + (channels.first * x_.element_bytes());
      for (const std::int64_t end = std::min(part.end, (line + 1) * x_.width.output); index < end;
           ++index) {
        const Reach& column = columns_[index - (line * x_.width.output)];
        visit(index,
              Cells{.first = start + (column.first * x_.pixel_bytes()),
                    .rows = row.pixels,
                    .row_stride = x_.height.dilation * x_.width.input * x_.pixel_bytes(),
                    .columns = column.pixels,
                    .column_stride = x_.width.dilation * x_.pixel_bytes(),
                    .channels = channels.size()},
              static_cast<float>(row.counted * column.counted));
      }
    }
  }

 private:
  const Images& x_;
  std::vector<Reach> rows_;
  std::vector<Reach> columns_;
};

}  // namespace

void pool_largest(const Machine& machine, const Images& x, std::byte* y) {
  const KernelSet& set = *machine.set;
  const Windows windows(x, Divisor::kInput);
  machine.for_work(windows.cycles()).share(windows.count(), [&](Interval part) {
    windows.for_each(part, {0, x.channels}, [&](std::int64_t index, const Cells& cells, float) {
      std::byte* to = y + (index * x.pixel_bytes());
      if (x.element == Element::kFloat) {
        set.largest_float(cells, to);
      } else {
        set.largest_byte(cells, x.element == Element::kInt8, to);
      }
    });
  });
}

void pool_means(const Machine& machine, const Images& x, float scale, Divisor divisor,
                const Chain& chain, const ChainData& data) {
  const KernelSet& set = *machine.set;
  const Windows windows(x, divisor);
  const ByteFormat format{
      .is_signed = x.element == Element::kInt8, .scale = scale, .zero_point = x.zero_point};
  const std::int64_t strips = ceiling(x.channels, kStrip);
  const std::int64_t blocks = ceiling(windows.count(), kBlockRows);
  machine.for_work(windows.cycles()).for_each(blocks * strips, [&](std::int64_t task) {
    const Interval rows = part_of(windows.count(), kBlockRows, blocks, task / strips);
    const Interval channels = part_of(x.channels, kStrip, strips, task % strips);
    BlockOfSums means;
    windows.for_each(rows, channels, [&](std::int64_t index, const Cells& cells, float count) {
      std::byte* to = means.bytes() + ((index - rows.first) * kStrip * 4);
      if (x.element == Element::kFloat) {
        set.average_float(cells, count, to);
      } else {
        set.average_byte(cells, format, count, to);
      }
    });
    chain.run(set, data, {.rows = rows, .columns = channels, .head = means.bytes()});
  });
}

}  // namespace opfit::kernels
