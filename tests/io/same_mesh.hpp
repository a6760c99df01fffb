#pragma once

#include "rayface/mesh.hpp"

namespace rayface::test {

/// Whether the geometry and the names are the same, bit for bit.
inline bool same_mesh(const Mesh& a, const Mesh& b) {
  const auto same = [&](Labels Mesh::*labels) {
    return (a.*labels).names == (b.*labels).names && (a.*labels).of_face == (b.*labels).of_face;
  };
  return a.vertices == b.vertices && a.corners == b.corners && a.face_starts == b.face_starts &&
         same(&Mesh::objects) && same(&Mesh::groups) && same(&Mesh::materials);
}

}  // namespace rayface::test
