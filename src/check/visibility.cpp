#include "check/visibility.hpp"

#include <vector>

#include "backend/host_executor.hpp"
#include "check/views.hpp"

namespace rayface::checking {
namespace {

struct Place {
  /// It lies within a solid, though its faces may see each other.
  bool is_buried = false;
  bool is_lit_from_behind = false;
  /// So much of what it sees is to be turned that its counts say nothing.
  bool sees_turned_faces = false;
};

Place place_of(std::uint32_t component, const Views& views, const Flags& turned) {
  constexpr std::uint32_t kLeastPaths = 16;
  const auto meets_turned = [&](const Path& path) {
    return path.first != Side::none && turned[index_of(path.first)] != 0;
  };
  const View front = views.front(component);
  const View back = views.back(component);
  // A solid that others cut into has their fronts inside it, but from those one sees its back
  // again.
  const bool is_in_the_open = back.lit > 0.6 * (1 - back.sky - back.itself);
  return {.is_buried =
              front.paths >= kLeastPaths && front.sky == 0 && front.lit == 0 && front.backs > 0.75,
          .is_lit_from_behind = back.is_lit() && is_in_the_open,
          .sees_turned_faces = views.share(component, false, meets_turned) > 0.25};
}

}  // namespace

Visibility judge_visibility(const Model& model, const Grouping& components,
                            std::span<const PathPair> pairs, const Flags& turned,
                            std::span<const Layering> layers, const Counts& counts) {
  const Views views(components, pairs, turned);
  std::vector<Place> places(components.size());
  HostExecutor executor;
  executor.for_each("place components", places.size(), [&](std::uint32_t component) {
    places[component] = place_of(component, views, turned);
  });

  Visibility visibility{Flags(model.face_count()), Flags(model.face_count())};
  executor.for_each("judge faces", model.face_count(), [&](std::uint32_t face) {
    const Place& place = places[components.of_face[face]];
    if (model.area(face) == 0 || turned[face] != 0 || place.sees_turned_faces) return;
    const std::uint32_t front = 2 * face;
    const std::uint32_t back = front + 1;
    const std::uint64_t rays = counts.rays[front];
    // Behind a sheet that is modelled twice lies open space, and behind the base of a box its
    // inside.
    const bool is_pressed = layers[face].is_backed && 2 * counts.hit_back[back] > rays;
    if (place.is_buried || is_pressed || counts.hit_back[front] == rays) {
      visibility.hidden[face] = 1;
    } else if (place.is_lit_from_behind && !layers[face].is_backed &&
               10 * counts.hit_front[back] > rays) {
      visibility.thin_sheets[face] = 1;
    }
  });
  return visibility;
}

}  // namespace rayface::checking
