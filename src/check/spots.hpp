// Random points on the faces. They depend on where a triangle lies and not on its number or its
// winding, so a mended copy is judged by the same rays as the mesh that it was made from.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "check/model.hpp"
#include "check/prober.hpp"

namespace rayface::checking {

struct Spot {
  std::uint32_t face, triangle;
  /// Among those of its triangle.
  std::uint32_t number;
};

/// A spot's place, the normal of the front there, and a seed for its rays.
struct Site {
  Vec3d point, normal;
  std::uint64_t seed;
};

class Spots {
 public:
  /// How many spots a triangle of that area should have, on average.
  using Wanted = std::function<double(std::uint32_t face, double area)>;

  /// A triangle only a few epsilons wide gets none. With `at_corners`, the second to fourth spots
  /// of a triangle lie just inside its corners.
  Spots(const Model& model, std::uint64_t seed, const Wanted& wanted, bool at_corners = false);

  /// How many spots to spread by area, beside those that each triangle or component needs.
  [[nodiscard]] static double budget(const Model& model);

  [[nodiscard]] std::size_t size() const { return spots_.size(); }
  /// They come in the order of their faces.
  [[nodiscard]] const Spot& operator[](std::size_t index) const { return spots_[index]; }
  [[nodiscard]] std::span<const std::uint32_t> face_starts() const { return face_starts_; }
  [[nodiscard]] Site site(std::size_t index) const;

  /// For each spot, the side of another face that one meets there from behind, or Side::none. A
  /// front is back to back with the spot's face, and a back lies under it.
  [[nodiscard]] std::vector<Side> look_from_behind(const Prober& prober) const;

 private:
  const Model* model_;
  std::uint64_t seed_;
  bool at_corners_;
  std::vector<std::uint32_t> face_starts_;
  std::vector<Spot> spots_;
};

/// The `draw`th number from 0 to 1 that a seed gives.
[[nodiscard]] float random_share(std::uint64_t seed, unsigned draw);

}  // namespace rayface::checking
