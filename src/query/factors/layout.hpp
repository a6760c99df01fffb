#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "kernels/geometry/emitters.hpp"
#include "kernels/tally/factor_tally.hpp"
#include "rayface/view_factors.hpp"

namespace rayface::factors {

/// One side of a face, as a part of its surface.
struct Member {
  Emitter side;
  /// The share of the surface's open area in this member and those before it.
  double share_to_here;
};

/// How the faces of a scene make up the rows and columns of a matrix. It lives on the host.
struct Layout {
  bool two_sided = false;
  /// Whether the rays of both directions are pooled.
  bool reciprocal = false;
  /// As ViewFactors has them.
  std::vector<std::string> names;
  Values<double> areas;
  /// What rays leave and end on. It is in the back end's memory.
  Emitters open_parts{};
  /// For each surface, the area of those parts.
  Values<double> open_areas;
  /// As Estimate has them.
  std::vector<double> open_shares;

  /// As FactorTally has it.
  std::vector<std::uint32_t> column_of_side;
  /// The surfaces that shoot, by position.
  std::vector<std::uint32_t> emitters;
  /// As Symmetry has it.
  std::vector<std::uint8_t> mutual;

  /// The members of each surface that have open area, by position. Both are empty by face.
  std::vector<std::uint32_t> member_starts;
  std::vector<Member> members;

  [[nodiscard]] std::uint32_t size() const { return areas.size(); }
  [[nodiscard]] std::uint32_t columns() const { return size() + kSinks; }
  [[nodiscard]] bool by_face() const { return member_starts.empty(); }

  /// The side that a surface is, by face.
  [[nodiscard]] Emitter emitter_of(std::uint32_t surface) const {
    return two_sided ? Emitter{surface} : side_of<Emitter>(surface);
  }

  [[nodiscard]] std::span<const Member> members_of(std::uint32_t surface) const {
    return {members.data() + member_starts[surface], members.data() + member_starts[surface + 1]};
  }
};

/// `order` lists the faces by position. The layout borrows from the scene. Throws InputError if a
/// pattern matches no surface.
[[nodiscard]] Layout make_layout(const Scene& scene, std::vector<std::uint32_t> order,
                                 const ViewFactorOptions& options);

}  // namespace rayface::factors
