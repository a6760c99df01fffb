#include "io/read/mtl.hpp"

#include <tiny_obj_loader.h>

#include <array>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "backend/logger.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"

namespace rayface::read {
namespace {

/// tinyobjloader gets one colour at a time, since it cannot tell a missing one from black.
Rgb parse_colour(std::string_view numbers) {
  std::istringstream stream(fmt::format("newmtl colour\nKd {}\n", numbers));
  std::map<std::string, int> indices;
  std::vector<tinyobj::material_t> materials;
  tinyobj::LoadMtl(&indices, &materials, &stream, nullptr, nullptr);
  return std::to_array(materials.at(0).diffuse);
}

Rgb read_colour(const Record& record) {
  // Only a command that needs the colour refuses it.
  std::string_view words = record.numbers();
  for (int channel = 0; channel < 3; ++channel) {
    if (is_nan_or_infinity(take_word(words))) return {NAN, NAN, NAN};
  }
  const std::size_t count = count_decimals(record, 3);
  // Some exporters add an alpha value.
  if (count != 1 && count < 3) {
    throw ParseError(record.position,
                     fmt::format("a colour needs 1 or 3 values, but has {}", count));
  }
  Rgb colour = parse_colour(record.numbers());
  if (count == 1) colour = {colour[0], colour[0], colour[0]};
  if (!is_finite(colour)) throw ParseError(record.position, "the colour is out of range");
  return colour;
}

bool is_rgb(const Record& record) {
  std::string_view words = record.rest;
  const std::string_view first = take_word(words);
  return first != "spectral" && first != "xyz";
}

std::vector<Material> read_materials(const Text& text) {
  std::vector<Material> materials;
  std::optional<ParseError> skipped;
  for (RecordReader reader(text.view()); reader.advance();) {
    const Record& record = reader.record();
    const std::string_view keyword = record.keyword;
    if (keyword == "newmtl") materials.emplace_back().name = valid_utf8(record.name());
    if (keyword != "kd" && keyword != "ke") continue;
    if (materials.empty()) throw ParseError(record.position, "a colour comes before any 'newmtl'");
    if (!is_rgb(record)) {
      if (!skipped) skipped.emplace(record.position, "skipped a colour that is not RGB");
    } else if (keyword == "kd") {
      materials.back().reflectance = read_colour(record);
    } else {
      materials.back().emission = read_colour(record);
    }
  }
  if (skipped) logger()->warn("{}", skipped->located(text).what());
  return materials;
}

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
      if (auto file = find_file(place)) return file;
    }
    const auto neighbour = neighbours().find(lower_case(path.filename().string()));
    return neighbour == neighbours().end() ? std::nullopt : find_file(neighbour->second);
  }

 private:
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

std::vector<Material> read_mtl(const Text& text) {
  return with_line_numbers(text, [&] { return read_materials(text); });
}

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
    const Source source(file);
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
