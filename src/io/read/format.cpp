#include "io/read/format.hpp"

#include <string>

#include "io/read/text.hpp"

namespace rayface::read {

Format format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".stl") return Format::stl;
  if (extension == ".ply") return Format::ply;
  if (extension == ".gltf" || extension == ".glb") return Format::gltf;
  if (extension == ".vs3") return Format::vs3;
  return Format::obj;
}

}  // namespace rayface::read
