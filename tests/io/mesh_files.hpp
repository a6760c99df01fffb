// What the tests of STL, PLY, glTF and Gmsh files share.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <initializer_list>
#include <string>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"
#include "mesh/polygon/area_vector.hpp"
#include "support/files.hpp"

namespace rayface::test {

inline Mesh read_file(const std::string& name, const std::string& bytes) {
  const ScratchFolder folder;
  folder.write(name, bytes);
  return read_mesh(folder / name);
}

inline std::string file_error(const std::string& name, const std::string& bytes) {
  return input_error_of([&] { read_file(name, bytes); });
}

template <typename Number>
std::string packed(std::initializer_list<Number> numbers, bool big_endian = false) {
  std::string bytes;
  for (const Number& number : numbers) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (big_endian) std::reverse(bytes.end() - sizeof number, bytes.end());
  }
  return bytes;
}

inline std::string replace_first(std::string text, const std::string& old,
                                 const std::string& fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

/// Along a face's normal, and as long as its area is large.
inline Vec3d area_vector(const Mesh& mesh, std::size_t face) {
  const std::vector<Point> corners = corners_of(mesh, face);
  const auto corner = [&](std::size_t i) { return std::bit_cast<Vec3d>(corners[i]); };
  return polygon::twice_area_vector(corners.size(), corner) * 0.5;
}

inline double area_of(const Mesh& mesh) {
  double sum = 0;
  for (std::size_t face = 0; face < mesh.face_count(); ++face)
    sum += length(area_vector(mesh, face));
  return sum;
}

/// A file in tests/io/files.
inline Mesh read_sample(const std::string& name) {
  return read_mesh(source_dir() / "tests/io/files" / name);
}

inline std::string sample_bytes(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(source_dir() / "tests/io/files" / name).rdbuf();
  return bytes.str();
}

inline const std::string kTriangleBytes = packed<float>({0, 0, 0, 1, 0, 0, 0, 2, 0});
inline const auto kIsTheTriangle =
    testing::ElementsAre(Point{0, 0, 0}, Point{1, 0, 0}, Point{0, 2, 0});

}  // namespace rayface::test
