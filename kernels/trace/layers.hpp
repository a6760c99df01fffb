// The order in which a ray passes through faces that share a plane. Faces that point the same way
// are stacked by rank, and those that point opposite ways are back to back. But a face of a solid
// is pressed front to front against whatever opposes it. A room that lines a solid lies inside
// it, with its own overlays and furniture.
#pragma once

#include "kernels/trace/face_test.hpp"

namespace rayface {

/// The order of sides where none is pressed: a front comes before a back.
RF_INLINE bool meets_first(const Faces& faces, Side a, Side b) {
  if (is_back(a) != is_back(b)) return is_back(b);
  return is_back(a) ? faces.lies_on(index_of(b), index_of(a))
                    : faces.lies_on(index_of(a), index_of(b));
}

/// The same for crossings.
RF_INLINE bool precedes(const Faces& faces, const StoredCrossing& a, const StoredCrossing& b) {
  const Side first = faces.face_side(a.side);
  const Side second = faces.face_side(b.side);
  if (first != second) return meets_first(faces, first, second);
  return a.distance != b.distance ? a.distance < b.distance : a.side < b.side;
}

/// A crossing's place among those at one point.
struct LayerPlace {
  enum class Stage { leaving_a_room, outside, entering_a_room };
  enum class Level { pressed_back, front, back, pressed_front };

  Stage stage;
  Level level;
  StoredCrossing crossing;

  /// `shares_plane(other)` tells which of `all` are coplanar with it.
  template <class SharesPlane>
  static RF_INLINE LayerPlace among(const Faces& faces, const StoredCrossing& crossing,
                                    Span<const StoredCrossing> all, SharesPlane shares_plane) {
    const auto layer = [&](std::uint32_t i) { return faces.layer_of(index_of(all[i].side)); };
    const bool back = is_back(crossing.side);
    const Layer own = faces.layer_of(index_of(crossing.side));
    const bool solid = own.has(Layer::Flag::solid);
    LayerPlace place{Stage::outside, back ? Level::back : Level::front, crossing};
    for (std::uint32_t i = 0; i < all.size; ++i) {
      const bool opposed = is_back(all[i].side) != back;
      if (solid && opposed && shares_plane(all[i])) {
        place.level = back ? Level::pressed_back : Level::pressed_front;
      }
      const bool is_within =
          opposed ? solid && !layer(i).lines(own) : !solid && own.rank() <= layer(i).rank();
      for (std::uint32_t wall = 0; is_within && wall < all.size; ++wall) {
        if (is_back(all[wall].side) != is_back(all[i].side) && layer(i).lines(layer(wall)) &&
            shares_plane(all[i]) && shares_plane(all[wall])) {
          place.stage = is_back(all[i].side) ? Stage::entering_a_room : Stage::leaving_a_room;
        }
      }
    }
    return place;
  }

  [[nodiscard]] RF_INLINE bool is_before(const Faces& faces, const LayerPlace& other) const {
    if (stage != other.stage) return stage < other.stage;
    return level != other.level ? level < other.level : precedes(faces, crossing, other.crossing);
  }
};

/// The side of its source that a ray's line meets.
RF_INLINE TriangleSide met_side(TriangleSide source) {
  return side_of<TriangleSide>(index_of(source), !is_back(source));
}

/// Whether a layer that points as the source does lies in the way of its rays.
RF_INLINE bool is_ahead(const Faces& faces, TriangleSide source, TriangleSide met) {
  return is_back(met) != is_back(source) &&
         meets_first(faces, faces.face_side(met_side(source)), faces.face_side(met));
}

/// A search finds only the outermost of many coincident triangles. If `met` is one of those and is
/// ahead, this is the first of them that is.
RF_INLINE TriangleSide next_layer(const Faces& faces, TriangleSide source, TriangleSide met) {
  Coincident rest = faces.coincident_with(index_of(met));
  if (rest.is_empty() || !is_ahead(faces, source, met)) return met;
  const auto layer = [&](std::uint32_t i) {
    return side_of<TriangleSide>(faces.layers[i], is_back(met));
  };
  while (!rest.is_empty()) {
    const std::uint32_t middle = (rest.first + rest.end) / 2;
    const bool above = is_ahead(faces, source, layer(middle)) != is_back(source);
    rest = above ? Coincident{middle + 1, rest.end} : Coincident{rest.first, middle};
  }
  return layer(is_back(source) ? rest.first : rest.first - 1);
}

/// The triangle that buries a point of `source`, or none. The `layers` there start with the source.
RF_INLINE TriangleSide find_cover(const Faces& faces, Span<const StoredCrossing> layers) {
  const auto place_of = [&](const StoredCrossing& layer) {
    return LayerPlace::among(faces, layer, layers, [](const StoredCrossing&) { return true; });
  };
  const LayerPlace own = place_of(layers[0]);
  LayerPlace cover = own;
  bool found = false;
  for (std::uint32_t i = 1; i < layers.size; ++i) {
    const LayerPlace next = place_of(layers[i]);
    if (!own.is_before(faces, next) || (found && !next.is_before(faces, cover))) continue;
    cover = next;
    found = true;
  }
  return found ? cover.crossing.side : TriangleSide::none;
}

/// Calls `visit(TriangleSide)` for the sides that one found by a search stands for: itself, or all
/// the coincident ones, if it is the layer through which the ray leaves those.
template <class Visit>
RF_INLINE void for_each_layer(const Faces& faces, TriangleSide found, Visit visit) {
  const Coincident all = faces.coincident_with(index_of(found));
  if (all.is_empty()) return visit(found);
  if (faces.layers[is_back(found) ? all.first : all.end - 1] != index_of(found)) return;
  for (std::uint32_t layer = all.first; layer < all.end; ++layer) {
    visit(side_of<TriangleSide>(faces.layers[layer], is_back(found)));
  }
}

}  // namespace rayface
