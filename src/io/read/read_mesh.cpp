#include <utility>

#include "backend/threads.hpp"
#include "io/read/assimp_mesh.hpp"
#include "io/read/format.hpp"
#include "io/read/libraries.hpp"
#include "io/read/obj.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"
#include "io/read/vs3.hpp"
#include "rayface/mesh.hpp"

namespace rayface {
namespace {

Mesh read_any_format(const std::filesystem::path& path) {
  const read::Format format = read::format_of(path);
  if (format != read::Format::obj && format != read::Format::vs3) {
    return read::read_assimp_mesh(path);
  }
  const read::Source source(path);
  if (format == read::Format::vs3) return read::read_vs3({source.name(), source.bytes()});

  read::Obj obj = read::read_obj({source.name(), source.bytes()});
  read::add_libraries(obj.libraries, path.parent_path(), obj.mesh);
  return std::move(obj.mesh);
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  return with_threads(options.threads, [&] { return read_any_format(path); });
}

}  // namespace rayface
