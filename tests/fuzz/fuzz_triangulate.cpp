// Any face gives n - 2 triangles that use all its edges.

#include <cmath>
#include <cstdint>
#include <span>

#include "fuzz/require.hpp"
#include "mesh/edge_balance.hpp"
#include "mesh/polygon/triangulate.hpp"

namespace rayface::test {
namespace {

/// Four bytes make a vertex on a coarse grid, where corners often coincide and line up. The last of
/// them scales it, as far as the ends of the range of a double.
Mesh face_from(std::span<const std::uint8_t> bytes) {
  Mesh mesh;
  for (; bytes.size() >= 4; bytes = bytes.subspan(4)) {
    const int exponent = 8 * static_cast<std::int8_t>(bytes[3]);
    const auto coordinate = [&](std::size_t axis) {
      return std::ldexp(bytes[axis] - 128, exponent);
    };
    mesh.corners.push_back(mesh.vertices.size());
    mesh.vertices.push_back({coordinate(0), coordinate(1), coordinate(2)});
  }
  mesh.face_starts.push_back(mesh.corners.size());
  return mesh;
}

}  // namespace
}  // namespace rayface::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rayface;
  const Mesh mesh = test::face_from({data, size});
  if (mesh.corners.size() < 3) return 0;
  test::require(test::triangles_span_face(triangulate(mesh, size % 2 == 1), mesh.face(0)));
  return 0;
}
