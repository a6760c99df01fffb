#include <array>

#include "backend/tabulate.hpp"
#include "scene/contact/regions.hpp"

namespace rayface {
namespace {

Values<std::uint64_t> hash_each(const std::vector<std::string>& names) {
  return tabulate(names.size(), [&](std::size_t i) {
    std::uint64_t state = 0;
    for (const char letter : names[i]) state = hash(state, static_cast<unsigned char>(letter));
    return state;
  });
}

}  // namespace

Values<std::uint32_t> hash_names(const Mesh& mesh) {
  const std::array kinds{&mesh.objects, &mesh.groups, &mesh.materials};
  const std::array hashes{hash_each(kinds[0]->names), hash_each(kinds[1]->names),
                          hash_each(kinds[2]->names)};
  return tabulate(mesh.face_count(), [&](std::size_t face) {
    std::uint64_t state = 0;
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      const std::vector<std::uint32_t>& label = kinds[kind]->of_face;
      state = hash(state, label.empty() ? 0 : hashes[kind][label[face]]);
    }
    return static_cast<std::uint32_t>(state);
  });
}

}  // namespace rayface
