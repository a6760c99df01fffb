#pragma once

#include <span>
#include <vector>

#include "rayface/exchange.hpp"
#include "rayface/scene.hpp"
#include "rayface/surfaces.hpp"
#include "rayface/table.hpp"

namespace rayface {

struct RadiosityOptions {
  /// The irradiance of a face that sees nothing but the sky, which lies in all directions.
  Rgb sky{};
  /// Each is empty, or has a value for each face that takes the place of its material's `Kd` or
  /// `Ke`. A patch takes the value of the face that it was cut from.
  std::span<const Rgb> reflectance{}, emission{};
  ExchangeOptions exchange{};
};

/// Radiosity times open area, in the mesh's own unit. The first two add up to the other three.
struct LightBalance {
  Rgb emitted{}, from_sky{};
  Rgb absorbed{}, escaped{};
  /// What ends on the backs of faces and on blockers, which are black.
  Rgb on_backs{};
};

/// Columns with a row for each face, or for its front and then its back. Each value is the mean
/// over the open area, in the unit of `Ke`, or 0 if there is none.
struct Radiosity {
  bool two_sided = false;
  std::vector<Rgb> irradiance, radiosity;
  /// The shares of the open part's view that are backs, and sky.
  std::vector<double> covered, escaped;
  LightBalance balance;
  ExchangeReport report;
};

/// Solves for diffuse light. Throws InputError if nothing open emits, a face has no reflectance or
/// one outside 0 to 1, the matrix does not fit the scene, or the light has nowhere to be absorbed.
[[nodiscard]] Radiosity radiosity(const Scene& scene, const RadiosityOptions& options = {});

/// The columns of `rayface radiosity`, as means by open area. The table borrows from the scene.
[[nodiscard]] Table radiosity_table(const Scene& scene, const Radiosity& light,
                                    GroupBy by = GroupBy::face);

}  // namespace rayface
