#include "bench/obj_writer.hpp"

#include <spdlog/fmt/fmt.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "backend/threads.hpp"
#include "rayface/output_file.hpp"

namespace rayface::bench {
namespace {

/// Faces count their vertices back from the last, so the text may stand anywhere in a file.
std::string as_obj(const shapes::Shape& shape) {
  std::map<Point, std::ptrdiff_t> numbers;
  std::vector<std::ptrdiff_t> corners;
  std::string text;
  for (const shapes::Polygon& face : shape.faces) {
    for (const auto& [x, y, z] : face) {
      const auto [vertex, is_new] = numbers.try_emplace({x, y, z}, std::ssize(numbers));
      if (is_new) fmt::format_to(std::back_inserter(text), "v {} {} {}\n", x, y, z);
      corners.push_back(vertex->second);
    }
  }
  auto corner = corners.begin();
  for (const shapes::Polygon& face : shape.faces) {
    text += 'f';
    for (const auto end = corner + std::ssize(face); corner != end; ++corner) {
      fmt::format_to(std::back_inserter(text), " {}", *corner - std::ssize(numbers));
    }
    text += '\n';
  }
  return text;
}

}  // namespace

void write_obj(const Generator& generator, int faces, const std::filesystem::path& path) {
  constexpr double kMostFacesInTile = 125'000;
  const int side =
      generator.tiled ? static_cast<int>(std::ceil(std::sqrt(faces / kMostFacesInTile))) : 1;
  const int tiles = side * side;
  const auto threads = static_cast<int>(thread_count(0));
  OutputFile file(path);
  for (int first = 0; first < tiles; first += 2 * threads) {
    std::vector<std::string> texts(std::min(2 * threads, tiles - first));
    tbb::parallel_for(0, static_cast<int>(texts.size()), [&](int i) {
      texts[i] = as_obj(generator.make({faces / tiles, (first + i) % side, (first + i) / side}));
    });
    for (const std::string& text : texts) file.write(text);
  }
  file.commit();
}

}  // namespace rayface::bench
