#include "io/read/mtl.hpp"

#include <tiny_obj_loader.h>

#include <array>
#include <map>
#include <optional>
#include <sstream>
#include <string>

#include "backend/logger.hpp"
#include "io/read/fault.hpp"
#include "io/read/numbers.hpp"
#include "io/read/records.hpp"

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
  const std::size_t count = count_decimals(record);
  // Some exporters add an alpha value.
  if (count != 1 && count != 3 && count != 4) {
    throw Fault(record.position, fmt::format("a colour needs 1 or 3 values, but has {}", count));
  }
  Rgb colour = parse_colour(record.numbers());
  if (count == 1) colour = {colour[0], colour[0], colour[0]};
  if (!is_finite(colour)) throw Fault(record.position, "the colour is out of range");
  return colour;
}

bool is_rgb(const Record& record) {
  std::string_view words = record.rest;
  const std::string_view first = take_word(words);
  return first != "spectral" && first != "xyz";
}

std::vector<Material> read_materials(const Text& text) {
  std::vector<Material> materials;
  std::optional<Fault> skipped;
  for (RecordReader reader(text.view()); reader.advance();) {
    const Record& record = reader.record();
    const std::string keyword = lower_case(record.keyword);  // Exporters differ on `Kd` and `kd`.
    if (keyword == "newmtl") materials.emplace_back().name = valid_utf8(record.name());
    if (keyword != "kd" && keyword != "ke") continue;
    if (materials.empty()) throw Fault(record.position, "a colour comes before any 'newmtl'");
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

}  // namespace

std::vector<Material> read_mtl(const Text& text) {
  return locating_faults(text, [&] { return read_materials(text); });
}

}  // namespace rayface::read
