#include "check/topology.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "check/first_equal.hpp"
#include "kernels/math/hash.hpp"

namespace rayface::checking {
namespace {

/// Disjoint sets, each known by its lowest member.
class Sets {
 public:
  explicit Sets(std::size_t size) : parent_(size) { std::iota(parent_.begin(), parent_.end(), 0U); }

  std::uint32_t find(std::uint32_t item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const auto [low, high] = std::minmax({find(a), find(b)});
    parent_[high] = low;
  }

 private:
  std::vector<std::uint32_t> parent_;
};

/// Groups the faces by `key(face)`, which is below the number of faces.
template <class Key>
Grouping group_faces(const Model& model, const Key& key) {
  Grouping groups{std::vector<std::uint32_t>(model.face_count()), {}};
  std::vector<std::uint32_t> group_of_key(model.face_count(), kNone);
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    std::uint32_t& group = group_of_key[key(face)];
    if (group == kNone) {
      group = groups.size();
      groups.area.push_back(0);
    }
    groups.of_face[face] = group;
    groups.area[group] += model.area(face);
  }
  return groups;
}

/// What lies across the edge that starts at a corner. Of two faces, only the later is told.
struct Across {
  enum Kind : std::uint8_t { untold, nothing, agreeing, disagreeing };
  Kind kind = untold;
  std::uint32_t face = kNone;
};

std::vector<Across> look_across_edges(const Model& model) {
  const std::size_t corners = model.mesh().corners.size();
  std::vector<std::uint64_t> edges(corners);
  HostExecutor executor;
  executor.for_each("name edges", corners, [&](std::uint32_t corner) {
    const auto [low, high] = std::minmax({model.vertex(corner), model.vertex(model.next(corner))});
    edges[corner] =
        model.area(model.face_of(corner)) > 0 && low != high ? std::uint64_t{low} << 32 | high : 0;
  });
  const std::vector<std::uint32_t> first = first_equal(
      corners, [&](std::uint32_t corner) { return hash(0, edges[corner]); },
      [&](std::uint32_t a, std::uint32_t b) { return edges[a] == edges[b]; });
  std::vector<std::uint32_t> repeats(corners);
  executor.for_each("count edges", corners, [&](std::uint32_t corner) {
    if (edges[corner] != 0 && first[corner] != corner) ++std::atomic_ref(repeats[first[corner]]);
  });

  std::vector<Across> across(corners);
  executor.for_each("pair edges", corners, [&](std::uint32_t corner) {
    const std::uint32_t other = first[corner];
    if (edges[corner] != 0 && repeats[other] == 0) across[corner].kind = Across::nothing;
    if (repeats[other] != 1 || other == corner) return;
    const std::uint32_t face = model.face_of(other);
    if (model.vertex(corner) != model.vertex(other)) {
      across[corner] = {Across::agreeing, face};
    } else if (dot(model.normal(face), model.normal(model.face_of(corner))) < kNearlyParallel) {
      across[corner] = {Across::disagreeing, face};  // Or else one lies on the other.
    }
  });
  return across;
}

Grouping join_by_vertices(const Model& model, const Grouping& components) {
  Sets sets(components.size());
  std::vector<std::uint32_t> component_at(model.mesh().vertices.size(), kNone);
  for (std::uint32_t corner = 0; corner < model.mesh().corners.size(); ++corner) {
    const std::uint32_t component = components.of_face[model.face_of(corner)];
    const std::uint32_t earlier = std::exchange(component_at[model.vertex(corner)], component);
    if (earlier != kNone && earlier != component) sets.join(earlier, component);
  }
  return group_faces(model,
                     [&](std::uint32_t face) { return sets.find(components.of_face[face]); });
}

}  // namespace

Topology::Topology(const Model& model) {
  Sets agreeing(model.face_count());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> seams;
  for (std::uint32_t corner = 0; const auto [kind, face] : look_across_edges(model)) {
    if (kind == Across::nothing) open_edges.push_back(corner);
    if (kind == Across::agreeing) agreeing.join(face, model.face_of(corner));
    if (kind == Across::disagreeing) seams.emplace_back(face, model.face_of(corner));
    ++corner;
  }
  pieces = group_faces(model, [&](std::uint32_t face) { return agreeing.find(face); });

  // Across a seam, the front of one piece runs on into the back of the other.
  Sets sides(2 * pieces.size());
  const auto front_of = [&](std::uint32_t face) { return sides.find(2 * pieces.of_face[face]); };
  for (const auto& [one, other] : seams) {
    const std::uint32_t a = front_of(one);
    const std::uint32_t b = front_of(other);
    if (a / 2 == b / 2) continue;  // Joined already, or a Möbius strip.
    sides.join(a, b ^ 1);
    sides.join(a ^ 1, b);
  }
  components = group_faces(model, [&](std::uint32_t face) { return front_of(face) / 2; });
  parts = join_by_vertices(model, components);

  std::vector<double> area_facing(2 * pieces.size());
  for (std::uint32_t piece = 0; piece < pieces.size(); ++piece) {
    area_facing[sides.find(2 * piece)] += pieces.area[piece];
  }
  dissenting.resize(model.face_count());
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    const std::uint32_t side = front_of(face);
    dissenting[face] = static_cast<std::uint8_t>(std::pair(area_facing[side], side ^ 1) <
                                                 std::pair(area_facing[side ^ 1], side));
  }
}

}  // namespace rayface::checking
