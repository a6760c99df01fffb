#include <utility>

#include "rayface/mesh.hpp"
#include "read/assimp_mesh.hpp"
#include "read/format.hpp"
#include "read/libraries.hpp"
#include "read/obj.hpp"
#include "read/source.hpp"
#include "read/text.hpp"

namespace rayface {

Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  if (read::format_of(path) != read::Format::obj) return read::read_assimp_mesh(path);

  const read::Source source(path);
  read::Obj obj = read::read_obj({source.name(), source.bytes()}, {.threads = options.threads});
  read::add_libraries(obj.libraries, path.parent_path(), obj.mesh);
  return std::move(obj.mesh);
}

}  // namespace rayface
