#pragma once

#include <cstdint>

#include "cuda/launcher.hpp"

namespace rayface::test {

/// Adds 1 to the counter of each item, in row-major order.
template <int Rank>
Kernel<Rank, std::uint32_t*> mark_kernel();

/// Allows only 64 threads in a block.
Kernel<1> narrow_kernel();

/// Writes through its pointer.
Kernel<2, int*> stray_kernel();

}  // namespace rayface::test
