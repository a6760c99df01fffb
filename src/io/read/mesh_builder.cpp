#include "io/read/mesh_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "backend/free_memory.hpp"
#include "backend/host_memory.hpp"
#include "io/read/limits.hpp"
#include "io/read/numbers.hpp"
#include "io/read/text.hpp"

namespace rayface::read {

void check_size(std::string_view name, const MeshSize& size) {
  if (size.faces == 0) {
    fail(name, fmt::format("the file has no faces{}",
                           size.vertices > 0 ? ", only points, lines or curves" : ""));
  }
  const auto check_limit = [&](std::size_t count, std::size_t limit, std::string_view things) {
    if (count <= limit) return;
    fail(name, fmt::format("{} {} are more than the limit of {}", count, things, limit));
  };
  check_limit(size.vertices, kMaxVertices, "vertices");
  check_limit(size.corners - 2 * size.faces, kMaxTriangles, "triangles");
}

void check_face_size(std::size_t corners, const char* position) {
  if (corners == 0) throw ParseError(position, "the face has no vertices");
  if (corners <= kMaxFaceVertices) return;
  throw ParseError(position, fmt::format("the face has {} vertices, more than the limit of {}",
                                         corners, kMaxFaceVertices));
}

void require_memory_for(std::string_view name, std::size_t bytes) {
  require_host_memory(bytes, fmt::format("reading {}", name),
                      "run it with several times that, or simplify the mesh");
}

Mesh allocate_mesh(std::string_view name, const MeshSize& size) {
  check_size(name, size);
  require_memory_for(
      name, size.vertices * sizeof(Point) + (size.corners + size.faces) * sizeof(std::uint32_t));
  Mesh mesh;
  mesh.vertices = vector_paged_in<Point>(size.vertices);
  mesh.corners = vector_paged_in<std::uint32_t>(size.corners);
  mesh.face_starts = vector_paged_in<std::uint32_t>(size.faces + 1);
  mesh.objects = mesh.groups = mesh.materials = LabelBuilder().finish(size.faces);
  return mesh;
}

double finite_reach(std::string_view name, const Mesh& mesh, std::size_t first, std::size_t end) {
  double reach = 0;
  for (std::size_t i = first; i < end; ++i) {
    if (!is_finite(mesh.vertices[i])) fail(name, fmt::format("vertex {} is not finite", i));
    const auto [x, y, z] = mesh.vertices[i];
    reach = std::max(reach, std::max({std::abs(x), std::abs(y), std::abs(z)}));
  }
  return reach;
}

void warn_if_rounded(std::string_view name, const Mesh& mesh, double reach) {
  constexpr double kTolerableShare = 1e-4;
  const double step = reach * std::numeric_limits<float>::epsilon();
  for (const Point& vertex : mesh.vertices) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (step <= kTolerableShare * std::abs(vertex[axis] - mesh.vertices.front()[axis])) return;
    }
  }
  warn(name,
       fmt::format("so far from the origin, coordinates are rounded to steps of up to {:.2g}; "
                   "move the model to the origin, or export it as OBJ",
                   step));
}

void LabelBuilder::start(std::size_t first_face, std::string_view name) {
  if (!std::exchange(has_started_, true)) reserve_paged_in(of_face_, likely_faces_);
  if (name == current_) return;
  label_up_to(first_face);
  current_ = name;
}

Labels LabelBuilder::finish(std::size_t face_count) && {
  if (!has_started_) return {.names = {""}, .of_face = {}};
  label_up_to(face_count);
  return {.names = {std::move_iterator(names_.begin()), std::move_iterator(names_.end())},
          .of_face = std::move(of_face_)};
}

void LabelBuilder::label_up_to(std::size_t end_face) {
  if (end_face == of_face_.size()) return;
  names_.push_back(current_);
  const auto [entry, is_new] = index_of_.try_emplace(names_.back(), names_.size() - 1);
  if (!is_new) names_.pop_back();
  of_face_.resize(end_face, entry->second);
}

}  // namespace rayface::read
