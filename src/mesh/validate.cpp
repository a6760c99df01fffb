#include "mesh/validate.hpp"

#include <spdlog/fmt/fmt.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "rayface/error.hpp"

namespace rayface {
namespace {

/// Squares of areas must stay within the range of double.
constexpr double kMaxCoordinate = 1e60;

/// The lowest index below `count` that is faulty.
template <class IsFaulty>
std::optional<std::size_t> first_fault(std::size_t count, IsFaulty is_faulty) {
  const auto search = [&](const tbb::blocked_range<std::size_t>& range, std::size_t found) {
    for (std::size_t i = range.begin(); i < std::min(range.end(), found); ++i) {
      if (is_faulty(i)) return i;
    }
    return found;
  };
  constexpr std::size_t kGrain = 1 << 14;
  const std::size_t found = tbb::parallel_reduce(tbb::blocked_range<std::size_t>(0, count, kGrain),
                                                 count, search, std::ranges::min);
  return found < count ? std::optional(found) : std::nullopt;
}

void validate_faces(const Mesh& mesh) {
  const auto& starts = mesh.face_starts;
  if (starts.size() < 2) throw InputError("the mesh has no faces");
  if (starts.front() != 0 || starts.back() != mesh.corners.size()) {
    throw InputError("the mesh's face_starts must run from 0 to the number of corners");
  }
  if (const auto face = first_fault(mesh.face_count(), [&](std::size_t i) {
        return starts[i + 1] < std::uint64_t{starts[i]} + 3;
      })) {
    throw InputError(fmt::format("face {} has fewer than three corners", *face));
  }
  if (mesh.corners.size() - 2 * mesh.face_count() > kMaxTriangles) {
    throw InputError(fmt::format("the mesh has more than {} triangles", kMaxTriangles));
  }
  if (const auto corner = first_fault(mesh.corners.size(), [&](std::size_t i) {
        return mesh.corners[i] >= mesh.vertices.size();
      })) {
    throw InputError(
        fmt::format("face {} uses vertex {}, but there are only {}",
                    std::upper_bound(starts.begin(), starts.end(), *corner) - starts.begin() - 1,
                    mesh.corners[*corner], mesh.vertices.size()));
  }
}

void validate_parents(const Mesh& mesh) {
  if (mesh.parents.empty()) return;
  if (mesh.parents.size() != mesh.face_count() || !std::ranges::is_sorted(mesh.parents)) {
    throw InputError("the mesh's parents must be one for each face, in ascending order");
  }
}

}  // namespace

void validate_labels(const Labels& labels, std::size_t faces, std::string_view kind) {
  if (labels.of_face.empty()) return;
  if (labels.of_face.size() != faces) {
    throw InputError(
        fmt::format("the mesh has {} faces but {} {} labels", faces, labels.of_face.size(), kind));
  }
  if (const auto face = first_fault(
          faces, [&](std::size_t i) { return labels.of_face[i] >= labels.names.size(); })) {
    throw InputError(fmt::format("the {} label of face {} has no name", kind, *face));
  }
}

void validate_vertices(std::span<const Point> vertices) {
  const auto in_range = [](double x) { return std::abs(x) <= kMaxCoordinate; };
  if (const auto vertex = first_fault(vertices.size(), [&](std::size_t i) {
        return !std::ranges::all_of(vertices[i], in_range);
      })) {
    throw InputError(
        fmt::format("vertex {} is not finite, or lies beyond {}", *vertex, kMaxCoordinate));
  }
}

void validate(const Mesh& mesh) {
  validate_faces(mesh);
  validate_vertices(mesh.vertices);
  validate_parents(mesh);
  if (mesh.rounding && !std::ranges::all_of(*mesh.rounding, [](double x) { return x >= 0; })) {
    throw InputError("the mesh's rounding must be 0 or more along each axis");
  }
  validate_labels(mesh.objects, mesh.face_count(), "object");
  validate_labels(mesh.groups, mesh.face_count(), "group");
  validate_labels(mesh.materials, mesh.face_count(), "material");
}

}  // namespace rayface
