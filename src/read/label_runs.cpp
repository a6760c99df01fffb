#include "read/label_runs.hpp"

#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace rayface::read {

Labels label_faces(const std::vector<LabelRun>& runs, std::size_t face_count) {
  if (runs.empty()) return {.names = {""}, .of_face = {}};

  Labels labels;
  labels.of_face.reserve(face_count);
  std::unordered_map<std::string_view, std::uint32_t> index_of;
  const auto label_up_to = [&](std::size_t end_face, std::string_view name) {
    if (end_face == labels.of_face.size()) return;
    const auto [entry, is_new] = index_of.try_emplace(name, labels.names.size());
    if (is_new) labels.names.emplace_back(name);
    labels.of_face.resize(end_face, entry->second);
  };

  std::string_view name;
  for (const LabelRun& run : runs) {
    label_up_to(run.first_face, name);
    name = run.name;
  }
  label_up_to(face_count, name);
  return labels;
}

}  // namespace rayface::read
