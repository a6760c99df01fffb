// The layers of a pile that a search does not find. They have the corners of those that it does, so
// a ray that crosses one crosses all.
#pragma once

#include "kernels/trace/contact.hpp"
#include "kernels/trace/face_test.hpp"

namespace rayface {

/// Where a ray from `source` ends that is blocked by `met`. If that is a pile that covers the
/// source, it is on the layer next to the source.
RF_COLD Side next_layer(const Faces& faces, Side source, Side met) {
  Pile rest = faces.piles[met / 2];
  if (rest.is_empty() || is_back(met) == is_back(source)) return met;
  if (classify_contact(faces, source, met / 2) != Contact::covers) return met;
  const std::uint32_t own = faces.face_of(source / 2);
  while (!rest.is_empty()) {
    const std::uint32_t middle = (rest.first + rest.end) / 2;
    const std::uint32_t layer = faces.face_of(faces.layers[middle]);
    const bool above = is_back(source) ? !faces.lies_on(own, layer) : faces.lies_on(layer, own);
    rest = above ? Pile{middle + 1, rest.end} : Pile{rest.first, middle};
  }
  return 2 * faces.layers[is_back(source) ? rest.first : rest.first - 1] + met % 2;
}

template <Rarities Care>
RF_INLINE Side blocking_layer(const Faces& faces, Side source, Side met) {
  if constexpr (Care == Rarities::ignored) {
    return met;
  } else {
    return faces.piles == nullptr ? met : next_layer(faces, source, met);
  }
}

/// Calls `visit(Crossing)` for the crossings that one found by a search stands for: itself, or
/// those of a whole pile, if it is of the layer through which the ray leaves that.
template <class Visit>
RF_INLINE void for_each_layer(const Faces& faces, Crossing<float> crossing, Visit visit) {
  const Side found = crossing.side;
  const Pile pile = faces.piles != nullptr ? faces.piles[found / 2] : Pile{};
  if (pile.is_empty()) return visit(crossing);
  if (faces.layers[is_back(found) ? pile.first : pile.end - 1] != found / 2) return;
  for (std::uint32_t layer = pile.first; layer < pile.end; ++layer) {
    crossing.side = 2 * faces.layers[layer] + found % 2;
    visit(crossing);
  }
}

}  // namespace rayface
