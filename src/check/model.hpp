#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "check/sets.hpp"
#include "kernels/geometry/faces.hpp"
#include "kernels/geometry/frame.hpp"
#include "rayface/query.hpp"
#include "scene/tracer.hpp"

namespace rayface::checking {

/// A yes or no for each face or group, which threads can write side by side.
using Flags = std::vector<std::uint8_t>;

/// A ray of the checks' own, in the frame. The direction has unit length.
struct Probe {
  Vec3d origin, direction;
};

struct ProbeHit {
  /// Of an original face, or Side::none.
  Side side = Side::none;
  /// In the frame.
  float distance = 0;
};

/// Is told of each batch of rays once it is traced.
using RayTally = std::function<void(std::uint64_t rays, const LaunchStats&)>;

/// A scene as the checks see it: welded, without duplicates, in the frame in which rays are traced,
/// and with the scene's `flip` applied to triangles and normals.
class Model {
 public:
  /// It borrows the scene.
  Model(const Scene& scene, RayTally tally);

  [[nodiscard]] const Scene& scene() const { return *scene_; }
  [[nodiscard]] const Mesh& mesh() const { return scene_->mesh(); }
  [[nodiscard]] bool is_flipped() const { return scene_->options().flip; }
  [[nodiscard]] std::size_t face_count() const { return mesh().face_count(); }

  /// The face that this one is a duplicate of, or else the face itself.
  [[nodiscard]] std::uint32_t original(std::uint32_t face) const { return original_[face]; }
  /// The first face with the same object, group and material.
  [[nodiscard]] std::uint32_t surface(std::uint32_t face) const { return surface_[face]; }
  /// In the frame. It is 0 for a duplicate, so the checks pass over those.
  [[nodiscard]] double area(std::uint32_t face) const;
  /// The mean over the face, of unit length.
  [[nodiscard]] Vec3d normal(std::uint32_t face) const { return convert<double>(normals_[face]); }
  [[nodiscard]] bool emits(std::uint32_t face) const {
    return !emitting_.empty() && emitting_[mesh().materials.of_face[face]] != 0;
  }

  /// What the scene has found in the face's plane, other than its duplicates.
  [[nodiscard]] const FaceContact& contact(std::uint32_t face) const { return contacts_[face]; }
  /// The area of one side that no coplanar face lies on, in the mesh's unit.
  [[nodiscard]] double bare_area(std::uint32_t face, bool back) const {
    return bare_areas_[ordinal(side_of<Side>(face, back))];
  }
  /// Whether coplanar faces lie on most of one side. Rays then say nothing of where it should
  /// point, since they pass those faces when they leave it, and may meet them in its stead.
  [[nodiscard]] bool is_covered(std::uint32_t face) const {
    return 2 * std::min(bare_area(face, false), bare_area(face, true)) < areas_[face];
  }

  /// How far rounding may have moved what lies at this point of the frame.
  [[nodiscard]] double tolerance(const Vec3d& point) const {
    return epsilon_at(largest(abs(point))) + length(frame_.rounding);
  }
  /// The first vertex that lies where this corner does, but for rounding. Corners count as in
  /// `Mesh::corners`, and each stands for the edge that starts at it too.
  [[nodiscard]] std::uint32_t vertex(std::uint32_t corner) const { return welded_[corner]; }
  [[nodiscard]] Vec3d point(std::uint32_t corner) const { return place(vertex(corner)); }
  [[nodiscard]] std::uint32_t face_of(std::uint32_t corner) const { return face_of_[corner]; }
  /// The corner at the other end of the edge.
  [[nodiscard]] std::uint32_t next(std::uint32_t corner) const {
    const std::uint32_t face = face_of(corner);
    return corner + 1 < mesh().face_starts[face + 1] ? corner + 1 : mesh().face_starts[face];
  }
  /// The same for all faces on an edge, whichever way they run. It is 0 if the edge has no length.
  [[nodiscard]] std::uint64_t edge_key(std::uint32_t corner) const {
    const auto [low, high] = std::minmax({vertex(corner), vertex(next(corner))});
    return low == high ? 0 : std::uint64_t{low} << 32 | high;
  }

  [[nodiscard]] std::uint32_t first_triangle(std::uint32_t face) const {
    return mesh().face_starts[face] - 2 * face;
  }
  [[nodiscard]] Triangle<double> triangle(std::uint32_t index) const;
  /// A hash of where the triangle's corners lie in the mesh, in whatever order.
  [[nodiscard]] std::uint64_t triangle_hash(std::uint32_t index) const;

  /// The first hit of `make(i)` for each i below `count`. `make` is called on several threads.
  [[nodiscard]] std::vector<ProbeHit> trace(std::size_t count,
                                            const std::function<Probe(std::size_t)>& make) const;

 private:
  [[nodiscard]] const std::uint32_t* triangle_vertices(std::uint32_t index) const {
    return &(cut_.empty() ? mesh().corners : cut_)[std::size_t{3} * index];
  }
  [[nodiscard]] Vec3d place(std::uint32_t vertex) const {
    return frame_.to_frame(bit_cast<Vec3d>(mesh().vertices[vertex]));
  }
  void weld();
  void read_names();
  void find_duplicates();
  void keep_shared_faces();
  void read_contacts();

  const Scene* scene_;
  RayTally tally_;
  std::span<const double> areas_;
  Frame frame_;
  /// Three vertices for each triangle. Empty if the faces are triangles.
  std::vector<std::uint32_t> cut_;
  std::vector<std::uint32_t> welded_, face_of_, surface_, original_;
  std::vector<Vec3f> normals_;
  /// For each material's name. Empty if no face has one.
  Flags emitting_;
  std::vector<FaceContact> contacts_;
  std::vector<double> bare_areas_;
};

}  // namespace rayface::checking
