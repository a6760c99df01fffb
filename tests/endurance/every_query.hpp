#pragma once

#include <vector>

#include "rayface/scene.hpp"

namespace rayface::test {

/// A closed room with a block in it, in two objects. It has 12 × `cells`² faces.
[[nodiscard]] Mesh small_room(int cells = 1);

/// Runs each kind of query on a `small_room`, and returns the numbers that they gave.
[[nodiscard]] std::vector<double> run_every_query(const Scene& scene, std::uint64_t rays);

/// The same for the two jobs that choose their own rays, and are too slow to repeat very often.
[[nodiscard]] std::vector<double> check_and_render(const Scene& scene);

}  // namespace rayface::test
