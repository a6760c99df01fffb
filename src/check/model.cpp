#include "check/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "check/first_equal.hpp"
#include "kernels/math/hash.hpp"
#include "mesh/frame.hpp"
#include "mesh/polygon/triangulate.hpp"

namespace rayface::checking {
namespace {

/// 0 and -0 give the same.
std::uint64_t hash_point(const Point& point) {
  const auto bits = [](double coordinate) { return bit_cast<std::uint64_t>(coordinate + 0.0); };
  return hash(hash(hash(0, bits(point[0])), bits(point[1])), bits(point[2]));
}

}  // namespace

Model::Model(const Scene& scene)
    : scene_(&scene), areas_(scene.areas()), frame_(fit_frame(scene.mesh())) {
  if (mesh().corners.size() > 3 * mesh().face_count()) cut_ = triangulate(mesh(), is_flipped());
  weld();
  find_duplicates();
  measure();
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

void Model::weld() {
  // Rounding parts some vertices that should be one. The rays make up for those.
  const auto cell = [&](std::uint32_t vertex) {
    const Vec3d at = place(vertex) * (4 / double{kEpsilon});
    return Point{std::nearbyint(at.x), std::nearbyint(at.y), std::nearbyint(at.z)};
  };
  const std::vector<std::uint32_t> first = first_equal(
      mesh().vertices.size(), [&](std::uint32_t vertex) { return hash_point(cell(vertex)); },
      [&](std::uint32_t a, std::uint32_t b) { return cell(a) == cell(b); });
  welded_.resize(mesh().corners.size());
  face_of_.resize(mesh().corners.size());
  HostExecutor().for_each("weld", mesh().face_count(), [&](std::uint32_t face) {
    for (auto corner = mesh().face_starts[face]; corner < mesh().face_starts[face + 1]; ++corner) {
      welded_[corner] = first[mesh().corners[corner]];
      face_of_[corner] = face;
    }
  });
}

// Two faces are the same if they have exactly the same edges, wherever each starts.
void Model::find_duplicates() {
  using Edge = std::array<Point, 2>;
  const std::vector<std::uint32_t>& starts = mesh().face_starts;
  const auto edge = [&](std::uint32_t corner) {
    return Edge{mesh().vertices[mesh().corners[corner]],
                mesh().vertices[mesh().corners[next(corner)]]};
  };
  std::vector<std::uint64_t> hashes(mesh().face_count());
  HostExecutor().for_each("hash faces", hashes.size(), [&](std::size_t face) {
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
        return hashes[a] == hashes[b] && sorted_edges(a) == sorted_edges(b);
      });
}

void Model::measure() {
  normals_.resize(face_count());
  HostExecutor().for_each("face normals", face_count(), [&](std::uint32_t face) {
    Vec3d sum{};
    for (auto i = first_triangle(face); i < first_triangle(face + 1); ++i) {
      sum = sum + triangle(i).area_vector();
    }
    normals_[face] = convert<float>(length(sum) > 0 ? sum * (1 / length(sum)) : Vec3d{0, 0, 1});
  });
  for (std::uint32_t face = 0; face < face_count(); ++face) total_area_ += area(face);
}

}  // namespace rayface::checking
