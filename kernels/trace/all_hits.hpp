// Turns the crossings that a walk finds into the faces that a ray passes through. The walk may find
// a triangle twice, and the face test lets a ray on an edge into both triangles there.
#pragma once

#include "kernels/trace/layers.hpp"

namespace rayface {

/// Shell's sort, which is short and needs no memory.
template <class Before>
RF_INLINE void sort(StoredCrossing* crossings, std::uint32_t count, Before before) {
  for (std::uint32_t gap = count; gap > 1;) {
    gap = gap < 8 ? 1 : gap / 7 * 3 | 1U;
    for (std::uint32_t i = gap; i < count; ++i) {
      const StoredCrossing moved = crossings[i];
      std::uint32_t place = i;
      for (; place >= gap && before(moved, crossings[place - gap]); place -= gap) {
        crossings[place] = crossings[place - gap];
      }
      crossings[place] = moved;
    }
  }
}

enum class Landing {
  inside,
  own_border,    ///< On an edge or a corner, and inside once the ray is nudged.
  other_border,  ///< On one, and outside once it is nudged.
};

/// Where a ray crosses a triangle. The nudge is (e, e²) for a vanishing e, so of the triangles
/// around an edge or a corner it picks those that a ray just beside it would cross.
RF_INLINE Landing landing_in(const FaceRay<float>& ray, const Triangle<float>& triangle) {
  Triangle<float> turn = ray.project(triangle);
  bool on_border = false;
  int positive = 0;
  for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
    const float weight = edge_weight(turn.a, turn.b);
    const bool nudged = turn.a.y != turn.b.y ? turn.a.y > turn.b.y : turn.b.x > turn.a.x;
    on_border = on_border || weight == 0;
    positive += (weight != 0 ? weight > 0 : nudged) ? 1 : 0;
  }
  if (!on_border) return Landing::inside;
  return positive % 3 == 0 ? Landing::own_border : Landing::other_border;
}

/// Writes what counts of a tie to `kept`, in the order of the coplanar rule, and returns how much.
/// On borders the nudge decides how many fronts and backs count, and the rule which is the first of
/// each. Where the nudge leads past them all, as on a rim, the ray still touches one of each.
RF_INLINE std::uint32_t keep_of_tie(const Faces& faces, const FaceRay<float>& ray,
                                    StoredCrossing* tie, std::uint32_t count,
                                    StoredCrossing* kept) {
  sort(tie, count,
       [&](const StoredCrossing& a, const StoredCrossing& b) { return precedes(faces, a, b); });
  const auto landing_of = [&](std::uint32_t i) {
    return landing_in(ray, faces.triangle(index_of(tie[i].side)));
  };
  Array<bool, 2> owned{};
  for (std::uint32_t i = 0; i < count; ++i) {
    if (landing_of(i) == Landing::own_border) owned[ordinal(tie[i].side) % 2] = true;
  }

  Array<int, 2> borders{};
  Array<int, 2> own_borders{};
  std::uint32_t size = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const Landing landing = landing_of(i);
    const std::uint32_t back = ordinal(tie[i].side) % 2;
    const bool first = landing != Landing::inside && borders[back]++ == 0;
    const bool further = landing == Landing::own_border && own_borders[back]++ > 0;
    if (landing == Landing::inside || further || (first && (owned[back] || !owned[1 - back]))) {
      kept[size++] = tie[i];
    }
  }
  return size;
}

/// Sorts a ray's crossings, keeps those that count, and returns their number.
RF_COLD std::uint32_t count_each_once(const Faces& faces, const Ray<float>& ray,
                                      StoredCrossing* crossings, std::uint32_t found) {
  sort(crossings, found, [](const StoredCrossing& a, const StoredCrossing& b) {
    return a.distance != b.distance ? a.distance < b.distance : a.side < b.side;
  });
  std::uint32_t distinct = 0;
  for (std::uint32_t i = 0; i < found; ++i) {
    if (i == 0 || crossings[i].side != crossings[distinct - 1].side)
      crossings[distinct++] = crossings[i];
  }

  std::uint32_t size = 0;
  for (std::uint32_t first = 0, end = 0; first < distinct; first = end) {
    for (float limit = kInfinity; end < distinct && crossings[end].distance <= limit; ++end) {
      limit = min(crossings[end].stop, limit);
    }
    if (end - first == 1) {
      crossings[size++] = crossings[first];
    } else {
      size +=
          keep_of_tie(faces, FaceRay<float>(ray), crossings + first, end - first, crossings + size);
    }
  }
  // The rule may have put a layer before one that rounding made nearer.
  for (std::uint32_t i = 1; i < size; ++i) {
    crossings[i].distance = max(crossings[i].distance, crossings[i - 1].distance);
  }
  return size;
}

}  // namespace rayface
