#pragma once

#include <cstdint>

#include "bench/figures.hpp"
#include "rayface/scene.hpp"

namespace rayface::bench {

#ifdef RAYFACE_EMBREE
inline constexpr bool kHasEmbree = true;
#else
inline constexpr bool kHasEmbree = false;
#endif

/// Times Embree on the rays that `count` shoots in a scene on the CPU, in the same order, and
/// compares where each of them ends. Embree's time holds neither making the rays nor counting by
/// face, while rayface's holds both. It is defined only with kHasEmbree.
[[nodiscard]] EmbreeFigures compare_with_embree(const Scene& scene, std::uint64_t rays,
                                                unsigned threads, int repeats);

}  // namespace rayface::bench
