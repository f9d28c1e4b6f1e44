#include "transform/convert/grid.h"

#include <algorithm>
#include <cmath>

namespace opfit::conversion {

std::string_view Grid::name() const {
  if (aligns_corners) return "align_corners";
  return has_half_pixels ? "half_pixel" : "asymmetric";
}

double Grid::source(bool is_nearest, std::int64_t cell, std::int64_t input,
                    std::int64_t output) const {
  const std::int64_t corner = aligns_corners && output > 1 ? 1 : 0;
  const float step = static_cast<float>(input - corner) / static_cast<float>(output - corner);
  const float half = has_half_pixels ? 0.5F : 0;
  const float x = (static_cast<float>(cell) + half) * step;
  const float position = !is_nearest ? x - half : aligns_corners ? std::round(x) : std::floor(x);
  return std::clamp<double>(position, 0, static_cast<double>(input - 1));
}

bool Grid::gives(const Cells& cells, bool is_nearest, std::int64_t input) const {
  for (std::int64_t cell = 0; cell < std::ssize(cells); ++cell) {
    double mean = 0;
    for (const ops::Tap& tap : cells[cell]) mean += tap.weight * static_cast<double>(tap.index);
    const double miss = std::abs(mean - source(is_nearest, cell, input, std::ssize(cells)));
    if (cells[cell].size() > 2 || miss > 1e-4 + (1e-6 * mean)) return false;
  }
  return true;
}

}  // namespace opfit::conversion
