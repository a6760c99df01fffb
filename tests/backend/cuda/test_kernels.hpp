#pragma once

#include <cstdint>

#include "backend/cuda/launcher.hpp"
#include "rayface/scene.hpp"

namespace rayface::test {

/// Adds 1 to the counter of each item, in row-major order.
template <int Rank>
Kernel<Rank, std::uint32_t*> mark_kernel();

/// Allows only 64 threads in a block.
Kernel<1> narrow_kernel();

/// Writes through its pointer.
Kernel<2, int*> stray_kernel();

/// What a query on the scene could take: the card's free memory, and what its pool has idle.
std::int64_t card_memory_left(const Scene& scene);

}  // namespace rayface::test
