#include <utility>

#include "backend/threads.hpp"
#include "io/read/formats.hpp"
#include "io/read/mtl.hpp"
#include "io/read/obj.hpp"
#include "io/read/source.hpp"
#include "rayface/mesh_format.hpp"

namespace rayface {
namespace {

Mesh read_any_format(const std::filesystem::path& path) {
  const read::Source source(path);
  switch (mesh_format(path)) {
    case MeshFormat::stl:
      return read::read_stl(source.name(), source.bytes());
    case MeshFormat::ply:
      return read::read_ply({source.name(), source.bytes()});
    case MeshFormat::gltf:
      return read::read_gltf(source.name(), source.bytes(), path.parent_path());
    case MeshFormat::gmsh:
      return read::read_msh({source.name(), source.bytes()});
    case MeshFormat::view3d:
      return read::read_vs3({source.name(), source.bytes()});
    default:
      read::Obj obj = read::read_obj({source.name(), source.bytes()});
      read::add_libraries(obj.libraries, path.parent_path(), obj.mesh);
      return std::move(obj.mesh);
  }
}

}  // namespace

MeshFormat mesh_format(const std::filesystem::path& path) {
  const std::string extension =
      read::lower_case((read::ends_in_gz(path) ? path.stem() : path).extension().string());
  if (extension == ".stl" || extension == ".stlb") return MeshFormat::stl;
  if (extension == ".ply") return MeshFormat::ply;
  if (extension == ".gltf" || extension == ".glb") return MeshFormat::gltf;
  if (extension == ".msh") return MeshFormat::gmsh;
  if (extension == ".vs3") return MeshFormat::view3d;
  return MeshFormat::obj;
}

Mesh read_mesh(const std::filesystem::path& path, const ReadOptions& options) {
  return with_threads(options.threads, [&] { return read_any_format(path); });
}

}  // namespace rayface
