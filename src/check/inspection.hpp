#pragma once

#include <optional>

#include "check/orientation.hpp"

namespace rayface::checking {

/// Which way the faces of a scene should point, and the rays that tell. It cannot be moved.
class Inspection {
 public:
  /// It borrows the scene.
  Inspection(const Scene& scene, std::uint64_t seed, const Prober::Tally& tally)
      : model(scene),
        prober(model, tally),
        topology(model),
        pairs(trace_paths(model, topology.components, prober, seed)),
        orientation(orient(model, topology, pairs)) {}
  Inspection(const Inspection&) = delete;
  Inspection& operator=(const Inspection&) = delete;
  ~Inspection() = default;

  const Model model;
  const Prober prober;
  const Topology topology;
  const std::vector<PathPair> pairs;
  const Orientation orientation;
};

/// The faces to turn. Turning a face changes which of its coplanar neighbours a ray meets, and so
/// may make the case against another. With `recheck`, turned copies are inspected until one holds.
class Turns {
 public:
  Turns(const Scene& scene, std::uint64_t seed, bool recheck, const Prober::Tally& tally);

  /// Of the scene, or of the last copy. Faces keep their numbers.
  [[nodiscard]] const Inspection& last() const { return *last_; }
  /// Whether a face of the scene points the wrong way.
  [[nodiscard]] bool has(std::uint32_t face) const { return turned_[face] != 0; }
  /// Whether a face is a wall of a room that is inside out.
  [[nodiscard]] bool is_wall(std::uint32_t face) const { return walls_[face] != 0; }

 private:
  /// Takes in the turns of `last`, and says whether there are any.
  bool note_turns();

  std::optional<Scene> copy_;
  std::optional<Inspection> last_;
  Flags turned_, walls_;
};

}  // namespace rayface::checking
