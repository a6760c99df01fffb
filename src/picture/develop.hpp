#pragma once

#include <span>

#include "picture/paint.hpp"
#include "picture/shot.hpp"

namespace rayface {

/// Colours a shot's pixels, with more rays for those on an edge.
void develop(const Shot& shot, const Paint& paint, std::span<Colour> pixels);

}  // namespace rayface
