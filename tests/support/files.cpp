#include "support/files.hpp"

#include <cstdlib>

namespace rayface::test {

std::filesystem::path source_dir() {
  const char* const moved = std::getenv("RAYFACE_SOURCE_DIR");
  return moved != nullptr ? moved : RAYFACE_SOURCE_DIR;
}

}  // namespace rayface::test
