#include "check/model.hpp"

#include <algorithm>
#include <utility>

#include "check/first_equal.hpp"
#include "kernels/math/hash.hpp"
#include "polygon/triangulate.hpp"
#include "scene/frame.hpp"

namespace rayface::checking {

std::uint64_t hash_point(const Vec3d& point) {
  const auto bits = [](double coordinate) { return bit_cast<std::uint64_t>(coordinate + 0.0); };
  return hash(hash(hash(0, bits(point.x)), bits(point.y)), bits(point.z));
}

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
  const std::uint32_t* const at = &(cut_.empty() ? mesh().corners : cut_)[std::size_t{3} * index];
  return {place(at[0]), place(at[is_flipped() ? 2 : 1]), place(at[is_flipped() ? 1 : 2])};
}

void Model::weld() {
  const std::vector<Point>& points = mesh().vertices;
  const std::vector<std::uint32_t> first = first_equal(
      points.size(), [&](std::uint32_t i) { return hash_point(bit_cast<Vec3d>(points[i])); },
      [&](std::uint32_t a, std::uint32_t b) { return points[a] == points[b]; });
  welded_.resize(mesh().corners.size());
  face_of_.resize(mesh().corners.size());
  HostExecutor().for_each("weld", mesh().face_count(), [&](std::uint32_t face) {
    for (auto corner = mesh().face_starts[face]; corner < mesh().face_starts[face + 1]; ++corner) {
      welded_[corner] = first[mesh().corners[corner]];
      face_of_[corner] = face;
    }
  });
}

// Two faces are the same if they have the same edges, wherever each starts.
void Model::find_duplicates() {
  const std::vector<std::uint32_t>& starts = mesh().face_starts;
  const auto edge = [&](std::uint32_t corner) {
    return std::uint64_t{vertex(corner)} << 32 | vertex(next(corner));
  };
  std::vector<std::uint64_t> hashes(mesh().face_count());
  HostExecutor().for_each("hash faces", hashes.size(), [&](std::size_t face) {
    for (auto i = starts[face]; i < starts[face + 1]; ++i) hashes[face] += hash(0, edge(i));
  });
  const auto sorted_edges = [&](std::uint32_t face) {
    std::vector<std::uint64_t> edges;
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
