#include "read/stl_names.hpp"

#include <string>
#include <string_view>
#include <vector>

#include "read/fault.hpp"
#include "read/records.hpp"
#include "read/text.hpp"

namespace rayface::read {
namespace {

std::vector<std::string> solid_names(std::string_view text) {
  std::vector<std::string> names;
  for (RecordReader reader(text); reader.advance();) {
    if (reader.record().keyword == "solid") names.emplace_back(reader.record().name());
  }
  return names;
}

}  // namespace

void restore_solid_names(aiNode& root, const Source& source) {
  if (std::string_view(root.mName.C_Str()) == "<STL_BINARY>") return;
  const Text text(source.name(), source.bytes());
  const auto names = locating_faults(text, [&] { return solid_names(text.view()); });
  if (names.size() != root.mNumChildren) return;
  for (std::size_t i = 0; i < names.size(); ++i) root.mChildren[i]->mName = aiString(names[i]);
}

}  // namespace rayface::read
