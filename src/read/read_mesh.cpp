#include "rayface/mesh.hpp"
#include "read/obj.hpp"
#include "read/source.hpp"
#include "read/text.hpp"

namespace rayface {

Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  const read::Source source(path);
  return read::read_obj({source.name(), source.bytes()}, {.threads = options.threads}).mesh;
}

}  // namespace rayface
