// A path is a ray from one side of a face, and a second from where the first ended. Its first hit
// alone would mislead: from inside a house without a floor, the roof sees the front of the ground.
// The second tells that this ground is in the dark.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "check/model.hpp"
#include "check/prober.hpp"
#include "check/topology.hpp"

namespace rayface::checking {

/// The sides that a path meets. Either may be Side::none.
struct Path {
  Side first = Side::none, second = Side::none;
};

/// The paths from both sides of one point of a face.
struct PathPair {
  std::uint32_t face = 0;
  /// Another face is back to back with it there, so it says nothing of where the face should point.
  bool is_backed = false;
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

/// Traces paths that are spread evenly over each component, with enough for even the smallest.
[[nodiscard]] std::vector<PathPair> trace_paths(const Model& model, const Grouping& components,
                                                const Prober& prober, std::uint64_t seed);

}  // namespace rayface::checking
