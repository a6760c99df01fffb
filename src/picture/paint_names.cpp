#include <fmt/core.h>

#include <algorithm>

#include "picture/paint.hpp"

namespace rayface::picture {
namespace {

/// Okabe and Ito's colours, which colour-blind eyes tell apart, and then some of Tol's.
constexpr std::array<Colour, 12> kPalette{{{213, 94, 0},
                                           {0, 114, 178},
                                           {0, 158, 115},
                                           {240, 228, 66},
                                           {204, 121, 167},
                                           {86, 180, 233},
                                           {230, 159, 0},
                                           {136, 34, 85},
                                           {51, 34, 136},
                                           {153, 153, 51},
                                           {170, 68, 153},
                                           {17, 119, 51}}};

class NamePaint : public Paint {
 public:
  NamePaint(Text names, const PictureOptions& options)
      : names_(std::move(names)), heading_(options.field), colours_(names_.names.size(), kGrey) {
    std::vector<bool> is_used(colours_.size());
    for (const std::uint32_t name : names_.of_row.view()) is_used[name] = true;
    std::size_t named = 0;
    for (std::uint32_t name = 0; name < colours_.size(); ++name) {
      if (names_.names[name].empty()) continue;
      colours_[name] = kPalette[named++ % kPalette.size()];
      if (!is_used[name]) continue;
      listed_.push_back(name);
      if (names_.names[name].size() > longest_.size()) longest_ = names_.names[name];
    }
    longest_ = shortened(longest_);
    has_own_colours_ = named <= kPalette.size();
  }

  [[nodiscard]] bool is_blank(std::size_t row) const override { return names_[row].empty(); }

  /// Where colours are short, they go to the names that show most.
  void fit(std::span<const std::uint32_t> rows) override {
    if (has_own_colours_) return;
    std::vector<std::size_t> shown(colours_.size());
    for (const std::uint32_t row : rows) ++shown[names_.of_row[row]];
    std::ranges::stable_sort(listed_, std::greater{}, [&](auto name) { return shown[name]; });
    for (std::size_t i = 0; i < listed_.size(); ++i) {
      colours_[listed_[i]] = i < kPalette.size() ? kPalette[i] : kGrey;
    }
  }

  [[nodiscard]] Colour colour(std::size_t row) const override {
    return colours_[names_.of_row[row]];
  }

  [[nodiscard]] int legend_lines(int width, const TextStyle& style) const override {
    const int across = columns(width, style);
    return 1 + (entries() + across - 1) / across;
  }

  void draw_legend(Canvas& canvas, Rectangle area, const TextStyle& style) const override {
    const int line = area.height / legend_lines(area.width, style);
    const std::size_t unlisted = listed_.size() - entries();
    const std::string others = unlisted > 0 ? fmt::format(" ({} more in grey)", unlisted) : "";
    canvas.text(area.x, area.y + line / 2, heading_ + (listed_.empty() ? ": none" : others), style);

    const int across = columns(area.width, style);
    for (int i = 0; i < entries(); ++i) {
      const int x = area.x + area.width * (i % across) / across;
      const int y = area.y + line * (1 + i / across);
      canvas.fill({x, y + line / 6, line * 2 / 3, line * 2 / 3}, colours_[listed_[i]]);
      canvas.text(x + line, y + line / 2, shortened(names_.names[listed_[i]]), style);
    }
  }

 private:
  [[nodiscard]] int entries() const {
    return static_cast<int>(std::min(listed_.size(), kPalette.size()));
  }

  /// It goes by all names, since the space is set aside before `fit` picks some.
  [[nodiscard]] int columns(int width, const TextStyle& style) const {
    return std::max(width / (text_length(longest_, style) + 3 * static_cast<int>(style.height)), 1);
  }

  Text names_;
  std::string heading_, longest_;
  /// For each name.
  std::vector<Colour> colours_;
  /// The names that some row has.
  std::vector<std::uint32_t> listed_;
  bool has_own_colours_ = false;
};

}  // namespace

std::unique_ptr<Paint> paint_names(const Text& names, const PictureOptions& options) {
  return std::make_unique<NamePaint>(names, options);
}

}  // namespace rayface::picture
