#include "io/read/libraries.hpp"

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "backend/logger.hpp"
#include "io/read/mtl.hpp"
#include "io/read/records.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

namespace fs = std::filesystem;

std::string_view unquoted(std::string_view name) {
  if (name.starts_with('"')) name.remove_prefix(1);
  if (name.ends_with('"')) name.remove_suffix(1);
  return name;
}

/// Spaces both separate names and occur inside them, so a name runs on until it ends in `.mtl`.
std::vector<std::string_view> split_names(std::string_view record) {
  std::vector<std::string_view> names;
  const char* start = nullptr;
  for (auto word = take_word(record); !word.empty(); word = take_word(record)) {
    if (start == nullptr) start = word.data();
    if (record.empty() || lower_case(unquoted(word)).ends_with(".mtl")) {
      names.push_back(unquoted({std::exchange(start, nullptr), record.data()}));
    }
  }
  return names;
}

/// A backslash escapes a space, and is otherwise a Windows separator.
fs::path to_path(std::string_view name) {
  std::string path;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (!name.substr(i).starts_with("\\ ")) path += name[i] == '\\' ? '/' : name[i];
  }
  return path;
}

class LibraryFinder {
 public:
  explicit LibraryFinder(fs::path folder) : folder_(std::move(folder)) {}

  /// A name often holds a path from the exporter's machine, or a letter case that only Windows
  /// forgives. So if it leads nowhere, a file of that name beside the OBJ file will do.
  std::optional<fs::path> find(std::string_view name) {
    const fs::path path = to_path(name);
    for (const fs::path& place : {folder_ / path, folder_ / path.filename()}) {
      if (auto file = regular_file(place)) return file;
    }
    const auto neighbour = neighbours().find(lower_case(path.filename().string()));
    return neighbour == neighbours().end() ? std::nullopt : regular_file(neighbour->second);
  }

 private:
  static std::optional<fs::path> regular_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) ? std::optional(path.lexically_normal())
                                              : std::nullopt;
  }

  const std::map<std::string, fs::path>& neighbours() {
    if (neighbours_) return *neighbours_;
    std::error_code ignored;
    // Sorted first, so that the order of the directory does not pick between `A.mtl` and `a.mtl`.
    const std::set<fs::path> files(fs::directory_iterator(folder_ / ".", ignored), {});
    neighbours_.emplace();
    for (const fs::path& file : files)
      neighbours_->emplace(lower_case(file.filename().string()), file);
    return *neighbours_;
  }

  fs::path folder_;
  std::optional<std::map<std::string, fs::path>> neighbours_;
};

}  // namespace

std::vector<fs::path> find_libraries(const std::vector<std::string>& records,
                                     const fs::path& folder, std::vector<std::string>& missing) {
  LibraryFinder finder(folder);
  std::vector<fs::path> files;
  std::set<std::string_view> seen_names;
  std::set<fs::path> seen_files;
  for (const std::string& record : records) {
    for (const std::string_view name : split_names(record)) {
      if (!seen_names.insert(name).second) continue;
      const auto file = finder.find(name);
      if (!file) missing.push_back(valid_utf8(name));
      if (file && seen_files.insert(*file).second) files.push_back(*file);
    }
  }
  return files;
}

void add_libraries(const std::vector<std::string>& records, const fs::path& folder, Mesh& mesh) {
  std::set<std::string> defined;
  for (const fs::path& file : find_libraries(records, folder, mesh.missing_libraries)) {
    const Source source(file == "-" ? "./-" : file);
    for (Material& material : read_mtl({source.name(), source.bytes()})) {
      if (defined.insert(material.name).second)
        mesh.material_library.push_back(std::move(material));
    }
  }
  for (const std::string& name : mesh.missing_libraries) {
    logger()->debug("the material library {} was not found", name);
  }
}

}  // namespace rayface::read
