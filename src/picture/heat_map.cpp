#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backend/threads.hpp"
#include "picture/colour_map.hpp"
#include "rayface/write_matrix.hpp"

namespace rayface {
namespace {

using namespace picture;

constexpr int kMostBlocks = 800;
/// Up to so many blocks, each has a label; up to so many, each cell shows its value.
constexpr int kMostLabelled = 40;
constexpr int kMostSpelledOut = 12;
constexpr int kGap = 10;
constexpr int kMargin = 40;
constexpr Colour kNothing{238, 238, 238};

/// The view factors between blocks of consecutive surfaces, with `escaped` and `back` as two more
/// columns. A small matrix has one surface to a block.
class Blocks {
 public:
  explicit Blocks(const ViewFactors& matrix)
      : span_((matrix.size() - 1) / kMostBlocks + 1),
        count_(static_cast<int>((matrix.size() - 1) / span_ + 1)),
        factors_(static_cast<std::size_t>(count_) * columns()) {
    parallel_for(count_, [&](std::size_t block) {
      const std::size_t end = std::min((block + 1) * span_, matrix.size());
      double area = 0;
      for (std::size_t row = block * span_; row < end; ++row) {
        if (matrix.rays[row] > 0) area += matrix.areas[row];
      }
      for (std::size_t row = block * span_; row < end; ++row) {
        if (matrix.rays[row] > 0) add_row(matrix, row, matrix.areas[row] / area);
      }
    });
  }

  /// The surfaces in a block.
  [[nodiscard]] std::size_t span() const { return span_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int columns() const { return count_ + 2; }
  [[nodiscard]] std::span<const double> all() const { return factors_; }
  [[nodiscard]] double at(int row, int column) const { return factors_[row * columns() + column]; }

 private:
  void add_row(const ViewFactors& matrix, std::size_t row, double weight) {
    double* const block_row = &factors_[row / span_ * columns()];
    for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      block_row[matrix.columns[i] / span_] += weight * matrix.factors[i];
    }
    block_row[count_] += weight * matrix.escaped.factors[row];
    block_row[count_ + 1] += weight * matrix.back.factors[row];
  }

  std::uint32_t span_;
  int count_;
  std::vector<double> factors_;
};

/// Whole powers of ten that span the factors, or their top five decades.
struct LogScale {
  explicit LogScale(std::span<const double> factors) {
    double least = 1;
    double most = 1e-30;
    for (const double factor : factors) {
      if (factor > 0) least = std::min(least, factor);
      most = std::max(most, factor);
    }
    top = most < least ? 0 : std::min(static_cast<int>(std::ceil(std::log10(most))), 0);
    bottom = std::clamp(static_cast<int>(std::floor(std::log10(least))), top - 5, top - 1);
  }

  [[nodiscard]] double level(double factor) const {
    return (std::log10(factor) - bottom) / (top - bottom);
  }

  int top, bottom;
};

std::string label_of(const ViewFactors& matrix, std::size_t surface) {
  return shortened(matrix.name(surface)) + (matrix.two_sided && surface % 2 != 0 ? " (back)" : "");
}

class HeatMap {
 public:
  explicit HeatMap(const ViewFactors& matrix)
      : blocks_(matrix),
        scale_(blocks_.all()),
        cell_(std::min(kMostBlocks / blocks_.count(), 96)),
        sink_width_(std::max(cell_, 18)),
        side_(cell_ * blocks_.count()) {
    const int step = blocks_.count() <= kMostLabelled ? 1 : blocks_.count() / 10;
    int longest = text_length("<escaped>");
    for (int block = 0; block < blocks_.count(); block += step) {
      labels_.push_back({block * cell_ + cell_ / 2, label_of(matrix, block * blocks_.span())});
      longest = std::max(longest, text_length(labels_.back().text));
    }
    corner_ = kMargin + longest + kGap;
  }

  [[nodiscard]] Canvas draw() const {
    constexpr int kBarSpace = 130;
    const int bar_x = column_x(blocks_.columns()) + 3 * kGap;
    Canvas canvas(bar_x + kBarSpace, corner_ + side_ + 2 * kGap);
    for (int row = 0; row < blocks_.count(); ++row) {
      for (int column = 0; column < blocks_.columns(); ++column) draw_cell(canvas, row, column);
    }
    draw_labels(canvas);
    draw_bar(canvas, {bar_x, corner_, 2 * kGap, side_});
    return canvas;
  }

 private:
  struct Label {
    int offset;
    std::string text;
  };

  [[nodiscard]] int column_x(int column) const {
    const int sinks = column - blocks_.count();
    return corner_ + (sinks < 0 ? column * cell_ : side_ + kGap + sinks * sink_width_);
  }

  void draw_cell(Canvas& canvas, int row, int column) const {
    const double factor = blocks_.at(row, column);
    const int seam = blocks_.count() <= kMostLabelled ? 1 : 0;
    const Rectangle area{column_x(column), corner_ + row * cell_,
                         (column < blocks_.count() ? cell_ : sink_width_) - seam, cell_ - seam};
    if (factor == 0) return canvas.fill(area, kNothing);
    const double level = scale_.level(factor);
    canvas.fill(area, colour_of(level));
    if (blocks_.count() > kMostSpelledOut) return;
    canvas.text(area.x + area.width / 2, area.y + area.height / 2, fmt::format("{:.4f}", factor),
                {.anchor = Anchor::middle, .colour = level > 0.6 ? kInk : kWhite});
  }

  void draw_labels(Canvas& canvas) const {
    const int edge = corner_ - kGap;
    for (const Label& label : labels_) {
      canvas.text(edge, corner_ + label.offset, label.text, {.anchor = Anchor::end});
      canvas.text(corner_ + label.offset, edge, label.text, {.upward = true});
    }
    const int escaped_x = column_x(blocks_.count()) + sink_width_ / 2;
    canvas.text(escaped_x, edge, "<escaped>", {.upward = true});
    canvas.text(escaped_x + sink_width_, edge, "<back>", {.upward = true});

    const std::string grouping =
        blocks_.span() > 1 ? fmt::format(", in blocks of {} surfaces", blocks_.span()) : "";
    const int middle = corner_ + side_ / 2;
    canvas.text(middle, kMargin / 2, "to" + grouping, {.anchor = Anchor::middle, .height = 20});
    canvas.text(kMargin / 2, middle, "from" + grouping,
                {.anchor = Anchor::middle, .upward = true, .height = 20});
  }

  void draw_bar(Canvas& canvas, Rectangle bar) const {
    for (int y = 0; y < bar.height; ++y) {
      canvas.fill({bar.x, bar.y + y, bar.width, 1}, colour_of(1 - y / (bar.height - 1.0)));
    }
    for (int power = scale_.bottom; power <= scale_.top; ++power) {
      const int y = bar.y + (bar.height - 1) * (scale_.top - power) / (scale_.top - scale_.bottom);
      canvas.fill({bar.x + bar.width, y, kGap / 2, 1}, kInk);
      canvas.text(bar.x + bar.width + kGap, y, fmt::format("{:g}", std::pow(10.0, power)));
    }
    canvas.text(bar.x, bar.y - 2 * kGap, "view factor");
  }

  Blocks blocks_;
  LogScale scale_;
  /// In pixels: the side of a cell, the width of a sink's column, and the side of the matrix.
  int cell_, sink_width_, side_;
  /// Both coordinates of the matrix's top left corner.
  int corner_ = 0;
  std::vector<Label> labels_;
};

}  // namespace

void write_heat_map(const ViewFactors& matrix, OutputFile& file) {
  write_png(HeatMap(matrix).draw().picture(), file);
}

}  // namespace rayface
