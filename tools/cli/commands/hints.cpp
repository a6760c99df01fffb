#include "commands/hints.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>
#include <utility>

#include "console/wording.hpp"
#include "rayface/surfaces.hpp"

namespace rayface::cli {
namespace {

/// Fewer faces enclose nothing.
constexpr std::size_t kLeastRoomFaces = 4;
/// More than the odd post or rail that runs into a wall.
constexpr double kSomeBacks = 0.002;
/// More than furniture covers of a floor.
constexpr double kManyBacks = 0.08;
/// A scene that loses more is taken to be open, and one that loses less to have only rounding
/// cracks.
constexpr double kMostLeak = 0.1;
constexpr double kLeastLeak = 1e-5;

/// Where the rays of a scene ended, weighted by the area that they left.
class RayEnds {
 public:
  void add(std::size_t surface, double area, double backs, double escaped) {
    area_ += area;
    backs_ += area * backs;
    escaped_ += area * escaped;
    if (area == 0 || backs + escaped < 1 - 1e-6) return;
    ++blind_count_;
    // One that sees only backs may just be buried.
    const double weight = area * (1 + escaped);
    if (weight <= largest_blind_weight_) return;
    largest_blind_ = surface;
    largest_blind_weight_ = weight;
  }

  template <class Describe>
  [[nodiscard]] Hint hint(const Mesh& mesh, const Describe& describe) const {
    if (area_ == 0) return {};
    const double backs = backs_ / area_;
    const double escaped = escaped_ / area_;
    if (blind_count_ > 0 && backs > kSomeBacks) {
      const std::string verb = blind_count_ == 1
                                   ? "sees"
                                   : fmt::format("and {} see", counted(blind_count_ - 1, "other"));
      return {
          fmt::format("{} {} no front, and by area {} of the rays end on backs: faces may be "
                      "reversed, hidden or doubled",
                      describe(largest_blind_), verb, percentage(backs))};
    }
    if (backs > kManyBacks) {
      return {fmt::format("by area, {} of the rays end on backs: faces may be reversed",
                          percentage(backs))};
    }
    if (mesh.face_count() < kLeastRoomFaces) return {};
    if (escaped > 1 - kLeastLeak)
      return {"every ray escapes: if this is a room, its faces point outward"};
    if (escaped < kLeastLeak || escaped > kMostLeak) return {};
    return {fmt::format("by area, {} of the rays escape: the room may have holes",
                        percentage(escaped))};
  }

 private:
  double area_ = 0, backs_ = 0, escaped_ = 0;
  /// The surfaces that see no front at all.
  std::size_t blind_count_ = 0, largest_blind_ = 0;
  double largest_blind_weight_ = 0;
};

/// `ends_of(row)` gives the shares of backs and of escapes. Patches are added up to their faces,
/// since one that lies under a cupboard is no fault.
template <class EndsOf>
Hint hint_by_face(const Scene& scene, std::span<const double> areas, const EndsOf& ends_of) {
  const std::vector<std::uint32_t>& parents = scene.mesh().parents;
  RayEnds ends;
  for (std::size_t row = 0; row < areas.size();) {
    const std::size_t first = row;
    double area = 0;
    double backs = 0;
    double escaped = 0;
    do {
      const auto [to_backs, to_nothing] = ends_of(row);
      area += areas[row];
      backs += areas[row] * to_backs;
      escaped += areas[row] * to_nothing;
    } while (++row < parents.size() && parents[row] == parents[first]);
    if (area > 0) ends.add(first, area, backs / area, escaped / area);
  }
  return ends.hint(scene.mesh(), [&](std::size_t row) {
    return describe_face(parents.empty() ? row : parents[row], telling_names(scene.mesh())[row]);
  });
}

}  // namespace

OpenViews::OpenViews(const Scene& scene, const ViewFactors& matrix, GroupBy by)
    : areas(matrix.size()), backs(matrix.size()), escaped(matrix.size()) {
  const Surfaces surfaces(scene.mesh(), scene.areas(), by == GroupBy::face ? GroupBy::patch : by,
                          matrix.two_sided);
  const std::span<const double> of_faces = scene.open_areas(matrix.two_sided);
  const Values<double> open = surfaces.sum(std::vector(of_faces.begin(), of_faces.end()));
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    if (matrix.rays[row] == 0) continue;
    areas[row] = std::min(open[row], matrix.areas[row]);
    const double share = areas[row] / matrix.areas[row];
    backs[row] = (matrix.back.factors[row] - (1 - share)) / share;
    escaped[row] = matrix.escaped.factors[row] / share;
  }
}

Text telling_names(const Mesh& mesh) {
  for (const GroupBy by : {GroupBy::object, GroupBy::group, GroupBy::material}) {
    Text names = surface_of_face(mesh, by);
    if (names.names.size() > 1) return names;
  }
  return surface_of_face(mesh, GroupBy::object);
}

Hint hint_from(const Scene& scene, std::span<const double> backs, std::span<const double> escaped) {
  if (backs.size() != scene.areas().size()) return {};
  return hint_by_face(scene, scene.open_areas(),
                      [&](std::size_t row) { return std::pair(backs[row], escaped[row]); });
}

Hint hint_from(const Scene& scene, const Counts& counts) {
  if (counts.rays.size() != scene.areas().size()) return {};
  return hint_by_face(scene, scene.areas(), [&](std::size_t row) {
    const auto rays = static_cast<double>(std::max<std::uint64_t>(counts.rays[row], 1));
    return std::pair(counts.hit_back[row] / rays, counts.escaped[row] / rays);
  });
}

Hint hint_from(const Scene& scene, const ViewFactors& matrix, const OpenViews& open) {
  // Blockers count as backs.
  if (matrix.two_sided || scene.mesh().blocker_count > 0) return {};
  RayEnds ends;
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    ends.add(row, open.areas[row], open.backs[row], open.escaped[row]);
  }
  return ends.hint(scene.mesh(), [&](std::size_t row) {
    return matrix.names.empty() ? describe_face(row, telling_names(scene.mesh())[row])
                                : fmt::format("'{}'", matrix.name(row));
  });
}

Hint hint_from_sky(std::span<const double> sky_view) {
  if (sky_view.empty() || std::ranges::max(sky_view) > 0) return {};
  return {"no face sees the sky: they may point inward, or --up may be wrong"};
}

void Hint::log() const {
  if (!symptom.empty()) spdlog::info("Hint: {}. Run 'rayface check'.", symptom);
}

}  // namespace rayface::cli
