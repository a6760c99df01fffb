#pragma once

#include <span>

#include "picture/g_buffer.hpp"
#include "picture/paint.hpp"

namespace rayface::picture {

/// Colours a G-buffer's pixels, with more rays for those on an edge.
void antialias(const GBuffer& g_buffer, const Paint& paint, std::span<Colour> pixels);

}  // namespace rayface::picture
