#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>

#include "kernels/math/vec3.hpp"
#include "mesh/edge_balance.hpp"
#include "mesh/polygon/triangulate.hpp"
#include "rayface/mesh.hpp"
#include "support/files.hpp"

namespace rayface::test {
namespace {

TEST(SampleScenes, HaveTheirFacesAndDefineEveryMaterial) {
  const std::map<std::string, std::size_t> face_counts = {
      {"cornell_box", 16},         {"cube", 6},    {"facing_plates", 2},
      {"perpendicular_plates", 2}, {"room", 1270}, {"shapiro", 4}};
  for (const auto& [name, faces] : face_counts) {
    const Mesh mesh = sample_scene(name);
    EXPECT_EQ(mesh.face_count(), faces) << name;
    for (const std::string& used : mesh.materials.names) {
      const auto defines = [&](const Material& it) { return it.name == used && it.reflectance; };
      EXPECT_TRUE(std::any_of(mesh.material_library.begin(), mesh.material_library.end(), defines))
          << used;
    }
  }
}

TEST(SampleScenes, CubeAndRoomAreClosedAndFaceInward) {
  for (const char* name : {"cube", "room"}) {
    const Mesh mesh = sample_scene(name);
    const auto triangles = triangulate(mesh, false);
    EdgeBalance edges;
    double volume = 0;
    for (std::size_t i = 0; i < triangles.size(); i += 3) {
      edges.add({&triangles[i], 3});
      const auto corner = [&](std::size_t k) {
        return bit_cast<Vec3d>(mesh.vertices[triangles[i + k]]);
      };
      volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    EXPECT_TRUE(edges.is_closed()) << name;
    EXPECT_LT(volume, 0) << name;
  }
}

}  // namespace
}  // namespace rayface::test
