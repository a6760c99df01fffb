#include "hints.hpp"

#include "rayface/surfaces.hpp"

namespace rayface::cli {

Text telling_names(const Mesh& mesh) {
  for (const GroupBy by : {GroupBy::object, GroupBy::group, GroupBy::material}) {
    Text names = surface_of_face(mesh, by);
    if (names.names.size() > 1) return names;
  }
  return surface_of_face(mesh, GroupBy::object);
}

}  // namespace rayface::cli
