// The bottom of a box that stands on a floor is back to back with that floor, so its rays pass
// through and escape from a closed room. What tells it from one side of a sheet is that the floor
// there looks into the box, at backs.
#pragma once

#include "solve/enclosure.hpp"

namespace rayface::solve {

/// Takes what escapes from faces that are pressed flat against another as hidden, like a view of
/// backs. There is a view for the front of each face.
void hide_pressed_faces(const Scene& scene, std::span<Enclosure::View> views);

}  // namespace rayface::solve
