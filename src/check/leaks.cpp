#include "check/leaks.hpp"

#include <algorithm>
#include <vector>

namespace rayface::checking {
namespace {

/// A probe passes an edge at this distance, so no finer crack is found.
constexpr double kGapTolerances = 4;
/// It starts this far above the face and inside the edge, if the face is that wide.
constexpr double kApproachTolerances = 64;
/// At each edge, two that slant apart, and each of those backwards.
constexpr std::size_t kProbes = 4;

/// For each part, whether it is the walls of a room: it keeps most of its rays, sees itself, and
/// has the outside at its back.
std::vector<bool> find_rooms(const Grouping& parts, std::span<const PathPair> pairs) {
  struct Sums {
    double all, escaping, on_itself, escaping_behind;
  };
  std::vector<Sums> sums(parts.size());
  for (const PathPair& pair : pairs) {
    const std::uint32_t part = parts.of(pair.face);
    const Side met = pair.paths[0].first;
    sums[part].all += pair.weight;
    if (met == Side::none) sums[part].escaping += pair.weight;
    if (is_front(met) && parts.of(met) == part) sums[part].on_itself += pair.weight;
    if (pair.paths[1].first == Side::none) sums[part].escaping_behind += pair.weight;
  }
  std::vector<bool> is_room;
  is_room.reserve(sums.size());
  for (const auto& [all, escaping, on_itself, escaping_behind] : sums) {
    is_room.push_back(escaping < all / 3 && on_itself > all / 20 && escaping_behind > all / 4);
  }
  return is_room;
}

/// A boundary edge is no hole if another face meets it, as at a T-junction. Probes tell the two
/// apart.
class EdgeProbes {
 public:
  EdgeProbes(const Model& model, std::uint32_t corner) {
    const std::uint32_t face = model.face_of(corner);
    const Vec3d edge = model.point(model.next(corner)) - model.point(corner);
    along_ = edge * (1 / length(edge));
    outward_ = cross(along_, model.normal(face)) * (model.is_flipped() ? -1.0 : 1.0);
    up_ = model.normal(face);
    // Off the middle, where the edges of other faces often end.
    middle_ = model.point(corner) + edge * 0.47;
    tolerance_ = model.tolerance(middle_);
    approach_ = std::min(
        {kApproachTolerances * tolerance_, model.area(face) / length(edge) / 2, length(edge) / 4});
  }

  [[nodiscard]] bool fit() const { return approach_ > 2 * kGapTolerances * tolerance_; }

  [[nodiscard]] Probe operator[](std::size_t index) const {
    const Vec3d origin =
        middle_ + (up_ - outward_ + along_ * (index % 2 == 0 ? 0.6 : -0.6)) * approach_;
    const Vec3d way = middle_ + outward_ * (kGapTolerances * tolerance_) - origin;
    return {origin, way * ((index < 2 ? 1 : -1) / length(way))};
  }

 private:
  Vec3d middle_, along_, outward_, up_;
  double tolerance_, approach_;
};

/// Marks the faces with an edge past which a ray from inside a room gets out.
Flags find_hole_borders(const Model& model, const Topology& topology,
                        const std::vector<bool>& is_room) {
  std::vector<std::uint32_t> edges;
  std::ranges::copy_if(
      topology.boundary_edges, std::back_inserter(edges), [&](std::uint32_t corner) {
        return is_room[topology.parts.of(model.face_of(corner))] && EdgeProbes(model, corner).fit();
      });
  const std::vector<ProbeHit> hits = model.trace(kProbes * edges.size(), [&](std::size_t i) {
    return EdgeProbes(model, edges[i / kProbes])[i % kProbes];
  });
  Flags borders(model.face_count());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const ProbeHit* const hit = &hits[kProbes * i];
    if (hit[0].side == Side::none && hit[1].side == Side::none &&
        (is_front(hit[2].side) || is_front(hit[3].side))) {
      borders[model.face_of(edges[i])] = 1;
    }
  }
  return borders;
}

}  // namespace

Leaks find_leaks(const Survey& survey) {
  const Model& model = survey.model();
  const Topology& topology = survey.topology();
  // Second rays are counted, since the outer faces of thick walls lose their first rays rightly.
  Flags leaking(model.face_count());
  double inside = 0;
  double lost = 0;
  std::size_t lost_paths = 0;
  for (const PathPair& pair : survey.pairs()) {
    const auto [first, second] = pair.paths[0];
    if (!is_front(first) || model.is_covered(pair.face)) continue;
    inside += pair.weight;
    if (second != Side::none) continue;
    lost += pair.weight;
    ++lost_paths;
    leaking[index_of(first)] = 1;
  }
  const std::vector<bool> is_room = find_rooms(topology.parts, survey.pairs());
  Leaks leaks{find_hole_borders(model, topology, is_room), lost > 0 ? lost / inside : 0};

  // Walls that are solids, or that reach past each other, leave gaps that have no boundary edge.
  constexpr std::size_t kLeastPaths = 8;
  const bool could_be_closed =
      topology.components.size() > 3 || std::ranges::count(is_room, true) > 0;
  if (std::ranges::count(leaks.faces, 1) == 0 && could_be_closed && lost_paths >= kLeastPaths &&
      leaks.share > 0.001 && leaks.share < kWideOpen) {
    leaks.faces = std::move(leaking);
  }
  return leaks;
}

}  // namespace rayface::checking
