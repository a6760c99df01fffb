#include "io/read/vs3.hpp"

#include <fmt/core.h>

#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "io/read/extent.hpp"
#include "io/read/fault.hpp"
#include "io/read/labeller.hpp"
#include "io/read/vs3_records.hpp"

namespace rayface::read {
namespace {

using polygon::area_vector;
using polygon::Convex;
using polygon::is_convex;
using polygon::subtract;

/// Files hold few decimals, so a subsurface may stray by this share of its base's size.
constexpr double kSlack = 1e-4;

/// Cuts a subsurface out of the pieces of its base.
void cut_out(const Vs3Surface& part, const Vs3Surface& base, std::vector<Convex>& pieces) {
  const auto fail = [&](const char* cause) {
    throw Fault(part.position, fmt::format("this subsurface of surface {} {}", part.base, cause));
  };
  if (!is_convex(base.outline) || !is_convex(part.outline)) fail("or that base is not convex");
  const Vec3d normal = area_vector(base.outline);
  const double size = std::sqrt(length(normal));
  if (dot(area_vector(part.outline), normal) <= 0) fail("does not face the same way");
  for (const Vec3d& corner : part.outline) {
    const double height = dot(corner - base.outline[0], normal) / length(normal);
    if (std::abs(height) > kSlack * size) fail("is not in its plane");
  }
  const double area = length(area_vector(part.outline));
  const double missing = area - subtract(pieces, part.outline);
  if (missing > kSlack * size * std::sqrt(area)) fail("reaches outside it, or overlaps another");
}

/// For each surface, what its subsurfaces leave of it.
std::vector<std::vector<Convex>> cut_surfaces(const Vs3Scene& scene) {
  std::vector<std::vector<Convex>> pieces;
  for (const Vs3Surface& surface : scene.surfaces) {
    // One that lies in a blocker is smaller, and so on top of it anyway.
    const bool in_blocker = surface.base > scene.surfaces.size() &&
                            surface.base - scene.surfaces.size() <= scene.blockers.size();
    if (surface.base > 0 && !in_blocker) {
      if (surface.base > pieces.size()) {
        throw Fault(surface.position, "the base must be an earlier surface or a blocker");
      }
      cut_out(surface, scene.surfaces[surface.base - 1], pieces[surface.base - 1]);
    }
    pieces.push_back({surface.outline});
  }
  return pieces;
}

/// The object of each surface. Names need not differ in View3D, so a repeat gains its number.
std::vector<std::string> object_names(const Vs3Scene& scene) {
  std::vector<std::string> names;
  std::unordered_set<std::string> taken(scene.surfaces.size());
  for (const Vs3Surface& surface : scene.surfaces) {
    std::string name = surface.merged_into > 0 ? names[surface.merged_into - 1] : surface.name;
    while (surface.merged_into == 0 && (name.empty() || !taken.insert(name).second)) {
      name += fmt::format("#{}", names.size() + 1);
    }
    names.push_back(std::move(name));
  }
  return names;
}

class MeshBuilder {
 public:
  void add_surface(const Convex& piece, const Vs3Surface& surface, const std::string& object) {
    std::string& material = material_of_[surface.emissivity];
    if (material.empty()) {
      material = fmt::format("emissivity {}", surface.emissivity);
      const double reflectance = 1 - surface.emissivity;
      mesh_.material_library.push_back({material, Rgb{reflectance, reflectance, reflectance}});
    }
    add_face(piece, object, surface.name.empty() ? object : surface.name, material);
  }

  void add_blocker(const Convex& outline) {
    // No surface's name holds a space.
    const std::string name = "view blockers";
    add_face(outline, name, name, name);
    ++mesh_.blocker_count;
  }

  Mesh finish() && {
    mesh_.objects = std::move(objects_).finish(mesh_.face_count());
    mesh_.groups = std::move(groups_).finish(mesh_.face_count());
    mesh_.materials = std::move(materials_).finish(mesh_.face_count());
    return std::move(mesh_);
  }

 private:
  void add_face(const Convex& outline, const std::string& object, const std::string& group,
                const std::string& material) {
    objects_.start(mesh_.face_count(), object);
    groups_.start(mesh_.face_count(), group);
    materials_.start(mesh_.face_count(), material);
    for (const Vec3d& corner : outline) {
      mesh_.corners.push_back(mesh_.vertices.size());
      mesh_.vertices.push_back({corner.x, corner.y, corner.z});
    }
    mesh_.face_starts.push_back(mesh_.corners.size());
  }

  Mesh mesh_;
  Labeller objects_, groups_, materials_;
  std::unordered_map<double, std::string> material_of_;
};

Mesh make_mesh(const Vs3Scene& scene) {
  std::vector<std::vector<Convex>> pieces = cut_surfaces(scene);
  const std::vector<std::string> objects = object_names(scene);
  MeshBuilder builder;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    // A surface that is wholly covered keeps its number, as a face without area.
    if (pieces[i].empty()) pieces[i].emplace_back(3, scene.surfaces[i].outline[0]);
    builder.add_surface(pieces[i][0], scene.surfaces[i], objects[i]);
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    for (const Convex& piece : std::span(pieces[i]).subspan(1)) {
      builder.add_surface(piece, scene.surfaces[i], objects[i]);
    }
  }
  for (const Convex& blocker : scene.blockers) builder.add_blocker(blocker);
  return std::move(builder).finish();
}

}  // namespace

Mesh read_vs3(const Text& text) {
  Mesh mesh = locating_faults(text, [&] { return make_mesh(parse_vs3(text.view())); });
  check_extent(text.name(), {mesh.vertices.size(), mesh.face_count(), mesh.corners.size()});
  return mesh;
}

}  // namespace rayface::read
