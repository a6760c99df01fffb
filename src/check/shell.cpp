#include "check/shell.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "backend/host_executor.hpp"

namespace rayface::checking {
namespace {

bool names_a_room(const std::string& name) {
  using namespace std::string_view_literals;
  std::string lowered = name;
  for (char& c : lowered) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  const auto has = [&](std::string_view word) { return lowered.find(word) != std::string::npos; };
  return std::ranges::any_of(std::array{"ceiling"sv, "room"sv, "enclosure"sv, "cavity"sv}, has) &&
         !has("shroom") && !has("broom");
}

bool has_names_of_a_room(const Mesh& mesh, const Flags& faces) {
  for (const Labels* labels : {&mesh.objects, &mesh.groups, &mesh.materials}) {
    std::vector<bool> is_used(labels->names.size());
    for (std::size_t face = 0; face < labels->of_face.size(); ++face) {
      if (faces[face] != 0) is_used[labels->of_face[face]] = true;
    }
    for (std::size_t name = 0; name < is_used.size(); ++name) {
      if (is_used[name] && names_a_room(labels->names[name])) return true;
    }
  }
  return false;
}

}  // namespace

Shell find_outward_shell(const Model& model, const Grouping& parts, const Views& views) {
  const Grouping& skins = views.groups();
  std::vector<std::uint32_t> part_of(skins.size());
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    part_of[skins.of_face[face]] = parts.of_face[face];
  }
  std::vector<double> sky(skins.size());
  HostExecutor().for_each("see the sky", skins.size(),
                          [&](std::uint32_t skin) { sky[skin] = views.front(skin).sky; });
  std::vector<double> outside(parts.size());
  double all_outside = 0;
  for (std::uint32_t skin = 0; skin < skins.size(); ++skin) {
    outside[part_of[skin]] += sky[skin] * skins.area[skin];
    all_outside += sky[skin] * skins.area[skin];
  }
  const auto part = static_cast<std::uint32_t>(std::ranges::max_element(outside) - outside.begin());
  if (outside[part] <= 0.95 * all_outside || outside[part] < 0.6 * parts.area[part]) return {};

  const auto meets_shell = [&](const Path& path) {
    return path.first != kNoSide && parts.of_face[path.first / 2] == part;
  };
  // Furniture does not reach outside, as the eyes of a statue do.
  const auto meets_furniture = [&](const Path& path) {
    return is_front(path.first) && parts.of_face[path.first / 2] != part &&
           sky[skins.of_face[path.first / 2]] < 0.1;
  };
  double enclosed = 0;
  double hollow = 0;
  double furnished = 0;
  for (std::uint32_t skin = 0; skin < skins.size(); ++skin) {
    if (part_of[skin] != part) continue;
    const double weight = skins.area[skin] / parts.area[part];
    enclosed += weight * views.share(skin, true, [](const Path& p) { return p.first != kNoSide; });
    hollow += weight * views.share(skin, true, meets_shell);
    furnished += weight * views.share(skin, true, meets_furniture);
  }
  if (enclosed < 0.7 || hollow < 0.2) return {};

  Shell shell{Flags(model.face_count())};
  for (std::uint32_t face = 0; face < model.face_count(); ++face) {
    shell.faces[face] =
        static_cast<std::uint8_t>(parts.of_face[face] == part && sky[skins.of_face[face]] > 0.1);
  }
  shell.is_room = furnished > 0.002 || has_names_of_a_room(model.mesh(), shell.faces);
  return shell;
}

}  // namespace rayface::checking
