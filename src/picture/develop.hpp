#pragma once

#include <span>

#include "picture/paint.hpp"
#include "picture/snapshot.hpp"

namespace rayface::picture {

/// Colours a shot's pixels, with more rays for those on an edge.
void develop(const Snapshot& shot, const Paint& paint, std::span<Colour> pixels);

}  // namespace rayface::picture
