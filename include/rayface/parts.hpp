#pragma once

#include <cstdint>
#include <vector>

#include "rayface/count.hpp"
#include "rayface/query.hpp"
#include "rayface/sun.hpp"

// A job in parts: each worker prepares the same mesh and runs a query on its own range of faces.
// The parts merge, in any order, into the result of one whole query, bit for bit. View factors
// merge through ViewFactorOptions::workers.

namespace rayface {

/// The faces of one of `workers` workers, which are numbered from 0. They lie in short runs all
/// over the mesh, so that no worker gets only its costly part or only the floors of its boxes.
/// Throws InputError unless `worker` is below `workers`.
[[nodiscard]] FaceRange faces_of_worker(std::uint64_t face_count, std::uint32_t worker,
                                        std::uint32_t workers);

/// Adds up counts. A sum of some parts is a part again. Throws InputError if there are none, or
/// their rows differ.
[[nodiscard]] Counts merge(std::vector<Counts> parts);

/// Puts the rows of all parts in the order of their faces. Throws InputError if a face is missing
/// or comes twice, or the parts' columns differ.
[[nodiscard]] Sunlight merge(std::vector<Sunlight> parts);

}  // namespace rayface
