#pragma once

#include <span>

#include "picture/g_buffer.hpp"

namespace rayface::picture {

/// Blurs the light at each pixel of a G-buffer over about the size of the face that shows there,
/// but never across a crease, a silhouette or a change of material. Since it works on the screen,
/// faces need not share vertices, and hidden faces take no part.
void smooth(const GBuffer& g_buffer, std::span<Vec3f> light);

}  // namespace rayface::picture
