#include "bench/obj_writer.hpp"

#include <spdlog/fmt/fmt.h>

#include <iterator>
#include <map>
#include <string>

#include "rayface/output_file.hpp"

namespace rayface::bench {

void write_obj(const shapes::Shape& shape, const std::filesystem::path& path) {
  std::map<Point, std::size_t> numbers;
  std::string vertices;
  std::string faces;
  for (const shapes::Polygon& face : shape.faces) {
    faces += 'f';
    for (const auto& [x, y, z] : face) {
      const auto [vertex, is_new] = numbers.try_emplace({x, y, z}, numbers.size() + 1);
      if (is_new) fmt::format_to(std::back_inserter(vertices), "v {} {} {}\n", x, y, z);
      fmt::format_to(std::back_inserter(faces), " {}", vertex->second);
    }
    faces += '\n';
  }
  OutputFile file(path);
  file.write(vertices);
  file.write(faces);
  file.commit();
}

}  // namespace rayface::bench
