#pragma once

#include "picture/model.hpp"
#include "picture/paint.hpp"

namespace rayface::picture {

/// Fills in what a view leaves empty, for a picture whose width is `aspect` times its height.
[[nodiscard]] View choose_view(const Model& model, const Paint& paint, View view, double aspect);

}  // namespace rayface::picture
