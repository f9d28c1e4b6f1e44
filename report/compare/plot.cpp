#include "report/compare/plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/markup.h"
#include "transform/compare/losses.h"

namespace opfit {
namespace {

constexpr double kWidth = 960;
constexpr double kLeft = 72;
constexpr double kRight = kWidth - 16;
// Figures that are off the scale have a rail of their own, above or below it.
constexpr double kUpperRail = 14;
constexpr double kRailGap = 26;
constexpr double kFooter = 44;
constexpr double kMostTicks = 7;

// 1, 2 or 5 times a power of ten, and at least 1.
double tick_step(double span) {
  const double least = std::max(span / kMostTicks, 1.0);
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

struct Chart {
  std::string_view title;
  double height;
  std::string_view above;  // what an infinite figure means
  std::string_view below;
  double (*figure)(const ComparedTensor&);
  std::string (*label)(double);
  std::optional<double> limit;
};

class Plot {
 public:
  Plot(std::ostream& out, const Comparison& comparison, const Chart& chart)
      : out_(out), comparison_(comparison), rows_(comparison.layers), chart_(chart) {
    std::vector<double> figures;
    for (const ComparedTensor& row : rows_) {
      if (std::isfinite(chart.figure(row))) figures.push_back(chart.figure(row));
    }
    if (chart.limit) figures.push_back(*chart.limit);
    if (figures.empty()) return;
    const auto [least, most] = std::ranges::minmax(figures);
    step_ = tick_step(most - least);
    lowest_ = std::floor(least / step_) * step_;
    ticks_ = std::max(static_cast<int>(std::ceil((most - lowest_) / step_)), 1);
  }

  void write() const {
    out_ << fmt::format(R"(<svg viewBox="0 0 {} {}" role="group" aria-label="{}">)", kWidth,
                        chart_.height, chart_.title);
    write_grid();
    write_layer_axis();
    write_line();
    for (const ComparedTensor* row : largest_drops(comparison_, 1)) write_mark(row - rows_.data());
    for (std::size_t index = 0; index < rows_.size(); ++index) write_point(index);
    out_ << "</svg>\n";
  }

 private:
  double lower_rail() const { return chart_.height - kFooter; }
  double x(std::size_t index) const {
    return kLeft + ((static_cast<double>(index) + 0.5) / rows_.size() * (kRight - kLeft));
  }
  double y(double figure) const {
    if (std::isinf(figure)) return figure > 0 ? kUpperRail : lower_rail();
    const double bottom = lower_rail() - kRailGap;
    return bottom - ((figure - lowest_) / (ticks_ * step_) * (bottom - kUpperRail - kRailGap));
  }

  void write_level(double at, std::string_view kind, std::string_view label) const {
    out_ << fmt::format(R"(<path class="{}" d="M{} {:.1f}H{}"/>)", kind, kLeft, at, kRight)
         << fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", kLeft - 8, at + 4,
                        label);
  }

  void write_grid() const {
    write_level(kUpperRail, "rail", chart_.above);
    write_level(lower_rail(), "rail", chart_.below);
    for (int tick = 0; ticks_ > 0 && tick <= ticks_; ++tick) {
      const double figure = lowest_ + (tick * step_);
      write_level(y(figure), "grid", chart_.label(figure));
    }
    if (!chart_.limit) return;
    write_level(y(*chart_.limit), "limit", "");
    out_ << fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">--min-sqnr {}</text>)", kRight,
                        y(*chart_.limit) - 5, *chart_.limit);
  }

  void write_layer_axis() const {
    constexpr std::string_view kText = R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)";
    const auto step = static_cast<std::size_t>(tick_step(static_cast<double>(rows_.size()) / 2));
    for (std::size_t index = 0; index < rows_.size(); index += step)
      out_ << fmt::format(kText, x(index), lower_rail() + 20, index);
    out_ << fmt::format(kText, (kLeft + kRight) / 2, lower_rail() + 38, "layer, in running order");
  }

  void write_line() const {
    out_ << R"(<path class="line" d=")";
    char pen = 'M';
    for (std::size_t index = 0; index < rows_.size(); ++index) {
      const double figure = chart_.figure(rows_[index]);
      if (std::isfinite(figure)) out_ << fmt::format("{}{:.1f} {:.1f}", pen, x(index), y(figure));
      pen = std::isfinite(figure) ? 'L' : 'M';
    }
    out_ << R"("/>)";
  }

  void write_mark(std::size_t index) const {
    const bool is_on_the_right = 2 * index >= rows_.size();
    out_ << fmt::format(R"(<path class="mark" d="M{:.1f} {}V{}"/>)", x(index), kUpperRail,
                        lower_rail())
         << fmt::format(R"(<text class="marked" x="{:.1f}" y="{}" text-anchor="{}">)",
                        x(index) + (is_on_the_right ? -6 : 6), kUpperRail + 18,
                        is_on_the_right ? "end" : "start")
         << "largest drop</text>";
  }

  void write_point(std::size_t index) const {
    const ComparedTensor& row = rows_[index];
    const auto figures = figures_of(row);
    const double radius = std::clamp((kRight - kLeft) / rows_.size(), 2.0, 4.0);
    const bool is_off_target = comparison_.emulation && !row.on_target;
    out_ << fmt::format(
        R"(<a href="#row-{}" tabindex="-1"><circle{} cx="{:.1f}" cy="{:.1f}" r="{:.1f}">)"
        "<title>{} ({}): {}, largest error {}</title></circle></a>\n",
        index, is_off_target ? R"( class="off")" : "", x(index), y(chart_.figure(row)), radius,
        xml_text(row.place.name), xml_text(row.place.op), figures[0], figures[2]);
  }

  std::ostream& out_;
  const Comparison& comparison_;
  const std::vector<ComparedTensor>& rows_;
  Chart chart_;
  double lowest_ = 0;
  double step_ = 1;
  int ticks_ = 0;  // steps from the lowest to the highest; none without a finite figure
};

}  // namespace

void write_sqnr_plot(std::ostream& out, const ComparisonReport& report) {
  Plot(out, report.comparison,
       {.title = "SQNR by layer",
        .height = 340,
        .above = "exact",
        .below = "no figure",
        .figure = [](const ComparedTensor& row) { return row.agreement.sqnr_db; },
        .label = [](double figure) { return fmt::format("{:g} dB", figure); },
        .limit = report.min_sqnr_db})
      .write();
}

void write_error_plot(std::ostream& out, const Comparison& comparison) {
  Plot(out, comparison,
       {.title = "Largest error by layer",
        .height = 280,
        .above = "no figure",
        .below = "0",
        .figure = [](const ComparedTensor& row) { return std::log10(row.agreement.largest_error); },
        .label = [](double figure) { return fmt::format("{:g}", std::pow(10, figure)); }})
      .write();
}

}  // namespace opfit
