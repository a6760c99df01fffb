#include "check/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "kernels/math/hash.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "rayface/cast.hpp"

namespace rayface::checking {
namespace {

/// 0 and -0 give the same.
std::uint64_t hash_point(const Point& point) {
  const auto bits = [](double coordinate) { return bit_cast<std::uint64_t>(coordinate + 0.0); };
  return hash(hash(hash(0, bits(point[0])), bits(point[1])), bits(point[2]));
}

}  // namespace

Model::Model(const Scene& scene, RayTally tally)
    : scene_(&scene),
      tally_(std::move(tally)),
      areas_(scene.areas()),
      frame_(scene.tracer().prepared().frame),
      normals_(face_count()) {
  if (mesh().corners.size() > 3 * face_count()) cut_ = triangulate(mesh(), is_flipped());
  HostExecutor().for_each("face normals", face_count(), [&](std::uint32_t face) {
    Vec3d sum{};
    for (auto i = first_triangle(face); i < first_triangle(face + 1); ++i) {
      sum = sum + triangle(i).area_vector();
    }
    normals_[face] = convert<float>(length(sum) > 0 ? sum * (1 / length(sum)) : Vec3d{0, 0, 1});
  });
  weld();
  read_names();
  find_duplicates();
  keep_shared_faces();
  read_contacts();
}

double Model::area(std::uint32_t face) const {
  return original(face) == face ? areas_[face] / frame_.unit / frame_.unit : 0;
}

Triangle<double> Model::triangle(std::uint32_t index) const {
  const std::uint32_t* const at = triangle_vertices(index);
  return {place(at[0]), place(at[is_flipped() ? 2 : 1]), place(at[is_flipped() ? 1 : 2])};
}

std::uint64_t Model::triangle_hash(std::uint32_t index) const {
  const std::uint32_t* const at = triangle_vertices(index);
  const std::vector<Point>& points = mesh().vertices;
  return hash_point(points[at[0]]) + hash_point(points[at[1]]) + hash_point(points[at[2]]);
}

std::vector<ProbeHit> Model::trace(std::size_t count,
                                   const std::function<Probe(std::size_t)>& make) const {
  constexpr std::size_t kBatch = 1 << 19;
  constexpr std::size_t kStride = sizeof(Probe) / sizeof(double);
  HostExecutor executor;
  const auto batch = executor.allocate<Probe>(std::min(count, kBatch));
  std::vector<ProbeHit> hits(count);
  for (std::size_t first = 0; first < count; first += kBatch) {
    const std::size_t size = std::min(kBatch, count - first);
    executor.for_each("make probes", size, [&](std::size_t i) {
      const Probe probe = make(first + i);
      batch.data()[i] = {frame_.centre + probe.origin * frame_.unit, probe.direction};
    });
    const Hits found = cast(scene(), {.origins = {&batch.data()->origin.x, size, kStride},
                                      .directions = {&batch.data()->direction.x, size, kStride}});
    executor.for_each("keep hits", size, [&](std::size_t i) {
      if (found.face[i] == kEscaped) return;
      hits[first + i] = {side_of<Side>(original(found.face[i]), found.back[i] != 0),
                         static_cast<float>(found.distance[i] / frame_.unit)};
    });
    tally_(size, found.launch_stats);
  }
  return hits;
}

void Model::weld() {
  const Vec3d reach = splat(double{kEpsilon} / 4) + frame_.rounding * 2.0;
  DisjointSets same(mesh().vertices.size());
  const auto weld_in_cells = [&](const Vec3d& size, double shift) {
    const auto cell = [&](std::uint32_t vertex) {
      const Vec3d at = place(vertex);
      return Point{std::floor(at.x / size.x + shift), std::floor(at.y / size.y + shift),
                   std::floor(at.z / size.z + shift)};
    };
    const std::vector<std::uint32_t> first = first_equal(
        mesh().vertices.size(), [&](std::uint32_t vertex) { return hash_point(cell(vertex)); },
        [&](std::uint32_t a, std::uint32_t b) { return cell(a) == cell(b); });
    for (std::uint32_t vertex = 0; vertex < first.size(); ++vertex) {
      if (largest(abs(place(vertex) - place(first[vertex])) - reach) <= 0) {
        same.join(vertex, first[vertex]);
      }
    }
  };
  weld_in_cells(splat(double{kEpsilon} / 4), 0.5);
  if (largest(frame_.rounding) > kEpsilon / 8) {
    // Each axis can part two vertices within reach in only one of these four grids.
    for (const double shift : {0.0, 0.25, 0.5, 0.75}) weld_in_cells(reach * 4.0, shift);
  }
  welded_.resize(mesh().corners.size());
  face_of_.resize(mesh().corners.size());
  for (std::uint32_t face = 0; face < face_count(); ++face) {
    for (auto corner = mesh().face_starts[face]; corner < mesh().face_starts[face + 1]; ++corner) {
      welded_[corner] = same.find(mesh().corners[corner]);
      face_of_[corner] = face;
    }
  }
}

void Model::read_names() {
  const auto names = [&](std::uint32_t face) {
    const auto in = [&](const Labels& labels) {
      return labels.of_face.empty() ? 0.0 : labels.of_face[face];
    };
    return Point{in(mesh().objects), in(mesh().groups), in(mesh().materials)};
  };
  surface_ = first_equal(
      face_count(), [&](std::uint32_t face) { return hash_point(names(face)); },
      [&](std::uint32_t a, std::uint32_t b) { return names(a) == names(b); });

  if (mesh().materials.of_face.empty()) return;
  std::unordered_set<std::string_view> lamps;
  for (const Material& material : mesh().material_library) {
    if (material.emission != Rgb{}) lamps.insert(material.name);
  }
  for (const std::string& name : mesh().materials.names) {
    emitting_.push_back(static_cast<std::uint8_t>(lamps.contains(name)));
  }
}

// Two faces are the same if they have the same names and exactly the same edges, wherever each
// starts.
void Model::find_duplicates() {
  using Edge = std::array<Point, 2>;
  const std::vector<std::uint32_t>& starts = mesh().face_starts;
  const auto edge = [&](std::uint32_t corner) {
    return Edge{mesh().vertices[mesh().corners[corner]],
                mesh().vertices[mesh().corners[next(corner)]]};
  };
  std::vector<std::uint64_t> hashes(face_count());
  HostExecutor().for_each("hash faces", hashes.size(), [&](std::uint32_t face) {
    hashes[face] = hash(0, surface(face));
    for (auto i = starts[face]; i < starts[face + 1]; ++i) {
      const auto [from, to] = edge(i);
      hashes[face] += hash(hash_point(from), hash_point(to));
    }
  });
  const auto sorted_edges = [&](std::uint32_t face) {
    std::vector<Edge> edges;
    edges.reserve(starts[face + 1] - starts[face]);
    for (auto i = starts[face]; i < starts[face + 1]; ++i) edges.push_back(edge(i));
    std::ranges::sort(edges);
    return edges;
  };
  original_ = first_equal(
      hashes.size(), [&](std::uint32_t face) { return hashes[face]; },
      [&](std::uint32_t a, std::uint32_t b) {
        return hashes[a] == hashes[b] && surface(a) == surface(b) &&
               sorted_edges(a) == sorted_edges(b);
      });
}

// Two solids that overlap may each need their own copy of a face. A closed surface has an even
// number of faces on each edge, so connected copies stay if more edges would be odd without them.
void Model::keep_shared_faces() {
  struct Uses {
    std::uint32_t copy;
    int copies = 0, all = 0;
  };
  std::unordered_map<std::uint64_t, Uses> edges;
  DisjointSets connected(face_count());
  for (std::uint32_t corner = 0; corner < welded_.size(); ++corner) {
    const std::uint32_t face = face_of(corner);
    if (original(face) == face || edge_key(corner) == 0) continue;
    Uses& uses = edges.try_emplace(edge_key(corner), Uses{face}).first->second;
    ++uses.copies;
    connected.join(face, uses.copy);
  }
  if (edges.empty()) return;
  for (std::uint32_t corner = 0; corner < welded_.size(); ++corner) {
    if (const auto found = edges.find(edge_key(corner)); found != edges.end()) ++found->second.all;
  }
  std::vector<int> need(face_count());
  for (const auto& [key, uses] : edges) {
    if (uses.copies % 2 == 0 || uses.all - uses.copies == 1) continue;
    need[connected.find(uses.copy)] += uses.all % 2 == 0 ? 1 : -1;
  }
  for (std::uint32_t face = 0; face < face_count(); ++face) {
    if (need[connected.find(face)] > 0) original_[face] = face;
  }
}

void Model::read_contacts() {
  contacts_ = scene().tracer().contacts();
  const std::span<const double> sides = scene().open_areas(true);
  bare_areas_.resize(sides.size());
  for (std::uint32_t face = 0; face < face_count(); ++face) {
    std::uint32_t& below = contacts_[face].below;
    if (below != kNoFace) below = original(below) == original(face) ? kNoFace : original(below);
    for (const std::size_t back : {0, 1}) {
      double& bare = bare_areas_[std::size_t{2} * original(face) + back];
      bare = std::max(bare, sides[std::size_t{2} * face + back]);
    }
  }
}

}  // namespace rayface::checking
