// A path is a ray from one side of a face, and a second from where the first ended. Its first hit
// alone would mislead: from inside a house without a floor, the roof sees the front of the ground.
// The second tells that this ground is in the dark.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "check/topology.hpp"

namespace rayface::checking {

/// The sides that a path meets. Either may be Side::none.
struct Path {
  Side first = Side::none, second = Side::none;
};

/// The paths from both sides of one point of a face.
struct PathPair {
  std::uint32_t face = 0;
  /// The area that it stands for.
  float weight = 0;
  /// From the front, and from the back.
  std::array<Path, 2> paths;

  /// The path from one side, as it would be with the `turned` faces turned.
  [[nodiscard]] Path from(bool back, const Flags& turned) const {
    const auto as_turned = [&](Side side) {
      return side == Side::none
                 ? side
                 : side_of<Side>(index_of(side), is_back(side) != (turned[index_of(side)] != 0));
    };
    const Path& path = paths[static_cast<unsigned>(back) ^ turned[face]];
    return {as_turned(path.first), as_turned(path.second)};
  }
};

/// What one side of a group of faces sees, in numbers of paths. Those that only come back to the
/// group, or that meet a covered front, tell nothing and count in `paths` alone.
struct View {
  /// Fewer may be chance.
  static constexpr double kLeastPaths = 4;

  double paths = 0;
  /// One of the two rays met nothing.
  double escaping = 0;
  /// Of those, the first met the front of another group.
  double skylit = 0;
  /// The first met the group itself.
  double itself = 0;
  /// Both met fronts of other groups, as in a room.
  double lit = 0;
  /// Both met other groups, and one of them a back, as in a solid.
  double dark = 0;
  /// Of those, that back belongs to the group's own part.
  double own_backs = 0;

  [[nodiscard]] double fronts() const { return lit + skylit; }
  /// Whether other faces' radiation reaches this side.
  [[nodiscard]] bool is_exposed() const {
    return fronts() >= kLeastPaths && fronts() > paths / 20 && fronts() > dark + itself / 2;
  }
};

/// A model with its topology, and paths that are spread evenly over each component, with enough for
/// even the smallest. They depend on where a triangle lies and not on its number or its winding, so
/// a mended copy is judged by the same rays as the mesh that it was made from.
class Survey {
 public:
  /// It borrows the scene.
  Survey(const Scene& scene, std::uint64_t seed, RayTally tally);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Topology& topology() const { return topology_; }
  [[nodiscard]] std::span<const PathPair> pairs() const { return pairs_; }
  [[nodiscard]] std::span<const PathPair> pairs(std::uint32_t face) const {
    return pairs().subspan(face_starts_[face], face_starts_[face + 1] - face_starts_[face]);
  }
  /// From the faces of a group that are not covered, as it would be with the `turned` faces turned.
  [[nodiscard]] View view(const Grouping& groups, std::uint32_t group, bool back,
                          const Flags& turned) const;

 private:
  void add_path(const Grouping& groups, std::uint32_t face, const Path& path, View& view) const;

  Model model_;
  Topology topology_;
  std::vector<std::uint32_t> face_starts_;
  std::vector<PathPair> pairs_;
};

}  // namespace rayface::checking
