// The coincident triangles that a search does not find. They have the corners of those that it
// does, so a ray that crosses one crosses all.
#pragma once

#include "kernels/trace/contact.hpp"
#include "kernels/trace/face_test.hpp"

namespace rayface {

/// Where a ray from `source` ends that is blocked by `met`. If that is one of many coincident
/// triangles that cover the source, it is on the layer next to the source.
RF_INLINE TriangleSide next_layer(const Faces& faces, TriangleSide source, TriangleSide met) {
  Coincident rest = faces.coincident != nullptr ? faces.coincident[index_of(met)] : Coincident{};
  if (rest.is_empty() || is_back(met) == is_back(source)) return met;
  if (classify_contact(faces, source, index_of(met)) != Contact::covers) return met;
  const std::uint32_t own = faces.face_of(index_of(source));
  while (!rest.is_empty()) {
    const std::uint32_t middle = (rest.first + rest.end) / 2;
    const std::uint32_t layer = faces.face_of(faces.layers[middle]);
    const bool above = is_back(source) ? !faces.lies_on(own, layer) : faces.lies_on(layer, own);
    rest = above ? Coincident{middle + 1, rest.end} : Coincident{rest.first, middle};
  }
  return side_of<TriangleSide>(faces.layers[is_back(source) ? rest.first : rest.first - 1],
                               is_back(met));
}

/// Calls `visit(TriangleSide)` for the sides that one found by a search stands for: itself, or all
/// the coincident ones, if it is the layer through which the ray leaves those.
template <class Visit>
RF_INLINE void for_each_layer(const Faces& faces, TriangleSide found, Visit visit) {
  const Coincident all =
      faces.coincident != nullptr ? faces.coincident[index_of(found)] : Coincident{};
  if (all.is_empty()) return visit(found);
  if (faces.layers[is_back(found) ? all.first : all.end - 1] != index_of(found)) return;
  for (std::uint32_t layer = all.first; layer < all.end; ++layer) {
    visit(side_of<TriangleSide>(faces.layers[layer], is_back(found)));
  }
}

}  // namespace rayface
