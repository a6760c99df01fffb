#include "io/read/assimp_library.hpp"

#include <dlfcn.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string>
#include <string_view>

#include "io/read/text.hpp"
#include "rayface/error.hpp"

namespace rayface::read {
namespace {

/// Assimp only logs these, and returns a mesh with faces missing or made up.
constexpr std::array<std::string_view, 5> kSignsOfDamage = {
    "out-of-range indices", "unexpected EOF", "STL: A new facet begins", "STL: a facet with more",
    "number of vertices was not compatible"};

void* require(void* loaded) {
  if (loaded != nullptr) return loaded;
  throw Error(fmt::format("STL, PLY and glTF files need the Assimp library: {}", dlerror()));
}

AssimpLibrary load() {
  void* const handle = require(dlopen(RAYFACE_ASSIMP_SONAME, RTLD_LAZY | RTLD_LOCAL));
  const auto bind = [&]<typename Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(require(dlsym(handle, name)));
  };
  AssimpLibrary library{};
  bind(library.import_file, "aiImportFile");
  bind(library.import_bytes, "aiImportFileFromMemory");
  bind(library.release_import, "aiReleaseImport");
  bind(library.error_string, "aiGetErrorString");
  bind(library.attach_log, "aiAttachLogStream");
  bind(library.detach_log, "aiDetachLogStream");
  bind(library.material_string, "aiGetMaterialString");
  bind(library.material_colour, "aiGetMaterialColor");
  return library;
}

/// A log line reads `Warn,  T0: message`. The first that shows damage is kept in `damage`.
// NOLINTNEXTLINE(readability-non-const-parameter): Assimp fixes the signature.
void note_damage(const char* log_line, char* damage) {
  const std::string_view line = log_line;
  std::string& first = *reinterpret_cast<std::string*>(damage);
  const auto is_in_line = [&](std::string_view sign) {
    return line.find(sign) != std::string_view::npos;
  };
  if (first.empty() && !line.starts_with("Info") &&
      std::any_of(kSignsOfDamage.begin(), kSignsOfDamage.end(), is_in_line)) {
    first = line.substr(line.find(": ") + 2);
  }
}

}  // namespace

const AssimpLibrary& assimp() {
  static const AssimpLibrary library = load();
  return library;
}

AssimpScene import_scene(const std::filesystem::path& path, std::string_view bytes) {
  static std::mutex mutex;  // Assimp has one log and one error string for the whole process.
  const std::scoped_lock lock(mutex);

  std::string cause;
  const aiLogStream log{.callback = note_damage, .user = reinterpret_cast<char*>(&cause)};
  assimp().attach_log(&log);
  AssimpScene scene(bytes.empty() ? assimp().import_file(path.c_str(), 0)
                                  : assimp().import_bytes(bytes.data(), bytes.size(), 0,
                                                          path.extension().c_str() + 1),
                    assimp().release_import);
  assimp().detach_log(&log);

  if (scene && cause.empty()) return scene;
  if (!scene) cause = assimp().error_string();
  throw InputError(
      fmt::format("{}: {}", path.string(), valid_utf8(cause.substr(0, cause.find('\n')))));
}

}  // namespace rayface::read
