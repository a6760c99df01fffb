// Turns a mesh into the buffers behind `Faces`, and those of its faces as `Emitters`.
#pragma once

#include <cfloat>
#include <span>

#include "mesh/measure.hpp"
#include "scene/pairing.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// What is known of each triangle before it is part of a pair.
struct LooseTriangles {
  Buffer<Triangle<float>> corners;
  Buffer<Vec3f> normal;
  Buffer<std::uint32_t> face;
  Buffer<std::uint32_t> partner;
};

/// Fills `first_piece`, `area` and `area_before`, and `areas` in the mesh's own unit.
template <Executor E>
LooseTriangles measure_faces(E& executor, const TriangulatedMesh& input, EmitterBuffers& buffers,
                             double* areas) {
  const std::size_t faces = input.mesh.face_count();
  const std::size_t triangles = input.corners.size() / 3;
  const auto vertices = executor.share(std::span<const Point>(input.mesh.vertices));
  const auto corners = executor.share(input.corners);
  const auto face_starts = executor.share(std::span<const std::uint32_t>(input.mesh.face_starts));
  const TriangleSoup soup{reinterpret_cast<const Vec3d*>(vertices.data()), corners.data(),
                          input.frame};

  buffers.first_piece = executor.template allocate<std::uint32_t>(faces + 1);
  buffers.area = executor.template allocate<float>(faces);
  buffers.area_before = executor.template allocate<std::uint32_t>(triangles);
  LooseTriangles loose{executor.template allocate<Triangle<float>>(triangles),
                       executor.template allocate<Vec3f>(triangles),
                       executor.template allocate<std::uint32_t>(triangles),
                       executor.template allocate<std::uint32_t>(triangles)};

  const std::uint32_t* const face_start = face_starts.data();
  std::uint32_t* const first_triangle = buffers.first_piece.data();
  executor.for_each("number triangles", faces + 1, [=] RF_SHARED(std::uint32_t face) {
    first_triangle[face] = face_start[face] - 2 * face;
  });

  float* const area = buffers.area.data();
  std::uint32_t* const area_before = buffers.area_before.data();
  Triangle<float>* const rounded = loose.corners.data();
  Vec3f* const normal = loose.normal.data();
  std::uint32_t* const face_of = loose.face.data();
  std::uint32_t* const partner = loose.partner.data();
  const bool flip = input.flip;
  executor.for_each("measure faces", faces, [=] RF_SHARED(std::uint32_t face) {
    const FaceShape shape(soup, first_triangle[face], first_triangle[face + 1]);
    const bool has_area = shape.area() > 0;
    const auto in_frame = static_cast<float>(shape.area() / (soup.frame.unit * soup.frame.unit));
    areas[face] = shape.area();
    area[face] = has_area ? max(in_frame, FLT_MIN) : 0;
    double before = 0;
    for (std::uint32_t i = first_triangle[face]; i < first_triangle[face + 1]; ++i) {
      const Triangle<float> t = soup.rounded(i);
      rounded[i] = flip ? Triangle<float>{t.a, t.c, t.b} : t;
      normal[i] = shape.normal_of(soup.exact(i)) * (flip ? -1.0F : 1.0F);
      face_of[i] = face;
      partner[i] = has_area ? kUnpaired : kLeftOut;
      area_before[i] = has_area ? static_cast<std::uint32_t>(before / shape.area() * ~0U) : 0;
      before += triangle_area(soup.exact(i));
    }
  });
  return loose;
}

/// Fills the `pairs` and `normal` of the faces, and the `triangle` of the emitters.
template <Executor E>
void pack_pairs(E& executor, const LooseTriangles& loose, FaceBuffers& buffers,
                EmitterBuffers& emitters) {
  const std::size_t count = loose.corners.size();
  const std::uint32_t* const partner = loose.partner.data();
  const auto pair_numbers = executor.template allocate<std::uint32_t>(count + 1);
  std::uint32_t* const pair_number = pair_numbers.data();
  executor.for_each("count pairs", count, [=] RF_SHARED(std::uint32_t i) {
    pair_number[i] = leads_pair(i, partner[i]) ? 1 : 0;
  });
  const std::size_t pair_count = sizes_to_starts(executor, pair_number, count);

  emitters.triangle = executor.template allocate<std::uint32_t>(count);
  buffers.pairs = executor.template allocate<TrianglePair>(pair_count);
  buffers.normal = executor.template allocate<Vec3f>(2 * pair_count);
  const Triangle<float>* const triangles = loose.corners.data();
  const Vec3f* const loose_normal = loose.normal.data();
  const std::uint32_t* const face_of = loose.face.data();
  std::uint32_t* const number = emitters.triangle.data();
  TrianglePair* const pairs = buffers.pairs.data();
  Vec3f* const normal = buffers.normal.data();
  executor.for_each("pack pairs", count, [=] RF_SHARED(std::uint32_t i) {
    if (partner[i] == kLeftOut) number[i] = kNoTriangle;
    if (!leads_pair(i, partner[i])) return;
    TrianglePair pair{};
    set_corners(pair, triangles, i, partner[i]);
    const Array<std::uint32_t, 2> members{i, partner[i] == kUnpaired ? i : partner[i]};
    // Backwards, so that a lone triangle ends up with the first number.
    for (int half = 1; half >= 0; --half) {
      const std::uint32_t member = members[half];
      const Triangle<float>& triangle = triangles[member];
      pair.thickness[half] =
          triangle.epsilon() *
          static_cast<float>(length(Triangle<double>{
              convert<double>(triangle.a), convert<double>(triangle.b), convert<double>(triangle.c)}
                                        .area_vector()));
      pair.face[half] = face_of[member];
      number[member] = 2 * pair_number[i] + half;
      normal[number[member]] = loose_normal[member];
    }
    pairs[pair_number[i]] = pair;
  });
}

/// Also writes each face's area, in the mesh's own unit, to `areas` in the executor's memory.
template <Executor E>
void make_face_buffers(E& executor, const TriangulatedMesh& input, PreparedScene& scene,
                       double* areas) {
  const LooseTriangles loose = measure_faces(executor, input, scene.emitters, areas);
  find_partners(executor, loose.corners.data(), static_cast<std::uint32_t>(loose.corners.size()),
                loose.partner.data());
  pack_pairs(executor, loose, scene.faces, scene.emitters);
}

}  // namespace rayface
