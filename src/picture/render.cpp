#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "backend/threads.hpp"
#include "picture/antialias.hpp"
#include "picture/choose_view.hpp"
#include "picture/fields.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

using namespace picture;

void require(bool holds, const std::string& complaint) {
  if (!holds) throw InputError(complaint);
}

void validate(const Camera& camera) {
  const Vec3d position = as_vector(camera.position);
  const double distance = camera.target ? length(as_vector(*camera.target) - position) : 1;
  require(std::isfinite(length(position) + distance), "the camera's coordinates are not finite");
  require(distance > 0, "the camera cannot look at its own position");
  require(camera.field_of_view > 0 && camera.field_of_view < 180,
          "the camera's field of view must lie between 0 and 180 degrees");
}

/// Where the legend goes: across the bottom of the picture.
struct Layout {
  Layout(const Paint& paint, int width, int height)
      : style{.height = std::max(std::min(width, height) / 42.F, 13.F)} {
    const auto line = static_cast<int>(1.25F * style.height);
    const int margin = std::min(2 * line, width / 8);
    const int legend_height = line * paint.legend_lines(width - 2 * margin, style);
    // A thumbnail has no space for it.
    has_legend = legend_height > 0 && legend_height + line < height / 2;
    scene_height = has_legend ? height - legend_height - line : height;
    legend = {margin, scene_height + line / 2, width - 2 * margin, legend_height};
  }

  TextStyle style;
  bool has_legend = false;
  int scene_height = 0;
  Rectangle legend{};
};

/// The rows that show at some thousands of pixels.
std::vector<std::uint32_t> rows_in_view(const GBuffer& g_buffer) {
  constexpr int kSamplesAcross = 160;
  const int step = std::min(g_buffer.width(), g_buffer.height()) / kSamplesAcross + 1;
  std::vector<std::uint32_t> rows;
  for (int y = step / 2; y < g_buffer.height(); y += step) {
    for (int x = step / 2; x < g_buffer.width(); x += step) {
      const Side side = g_buffer.fragments()[y * g_buffer.width() + x].side;
      if (side != Side::none) rows.push_back(g_buffer.model().row(side));
    }
  }
  return rows;
}

}  // namespace

void validate(const PictureOptions& options) {
  const auto [shorter, longer] = std::minmax(options.width, options.height);
  require(shorter >= kMinPictureSize && longer <= kMaxPictureSize,
          fmt::format("a picture's sides must have from {} to {} pixels", kMinPictureSize,
                      kMaxPictureSize));
  if (options.range) {
    const auto [low, high] = *options.range;
    require(std::isnormal(high - low) && low < high,
            fmt::format("the colour bar cannot run from {} to {}", low, high));
  }
  require(std::isfinite(options.exposure), "the exposure is not finite");
  if (options.view.camera) validate(*options.view.camera);
}

Picture render(const Scene& scene, const Table& fields, const PictureOptions& options) {
  const std::size_t sides = rows_per_face(scene, fields);
  const std::unique_ptr<Paint> paint = make_paint(fields, options);
  const Layout layout(*paint, options.width, options.height);
  Canvas canvas(options.width, options.height);
  Picture& picture = canvas.picture();

  with_threads(scene.options().threads, [&] {
    const Model model(scene, sides);
    const double aspect = static_cast<double>(options.width) / layout.scene_height;
    picture.view = choose_view(model, *paint, options.view, aspect);
    const GBuffer g_buffer(model, picture.view, options.width, layout.scene_height);
    paint->fit(rows_in_view(g_buffer));
    antialias(g_buffer, *paint, picture.pixels);
  });
  if (layout.has_legend) paint->draw_legend(canvas, layout.legend, layout.style);
  return std::move(picture);
}

}  // namespace rayface
