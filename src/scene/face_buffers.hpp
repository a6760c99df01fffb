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
  /// Three vertices for each, before any flip.
  Buffer<const std::uint32_t> vertices;
  Buffer<const Point> points;
  Buffer<Plane> plane;
  Buffer<std::uint32_t> face;
  Buffer<std::uint32_t> partner;

  [[nodiscard]] Neighbours neighbours(const TriangulatedMesh& input) const {
    return {corners.data(), vertices.data(), reinterpret_cast<const Vec3d*>(points.data()),
            input.flip};
  }
};

/// A triangle's epsilon allows for the rounding of its file too, as far as that leaves it a face.
/// The slivers of a polygon take its `least_width`.
RF_INLINE float epsilon_of(const Triangle<float>& triangle, float least_width, const Frame& frame) {
  const auto crack = static_cast<float>(2 * length(frame.rounding));
  const float width = length(triangle.area_vector()) / max(triangle.edge_bound(), FLT_MIN);
  return max(min(crack / kRoundingEpsilons, max(width, least_width) / 16), triangle.epsilon());
}

/// Fills `first_piece`, `area` and `area_before`, and `areas` in the mesh's own unit.
template <Executor E>
LooseTriangles measure_faces(E& executor, const TriangulatedMesh& input, PreparedScene& scene,
                             double* areas) {
  EmitterBuffers& buffers = scene.emitters;
  const std::size_t faces = input.mesh.face_count();
  const std::size_t triangles = input.corners.size() / 3;
  auto points = executor.share(std::span<const Point>(input.mesh.vertices));
  scene.faces.frame = input.frame;
  auto corners = executor.share(input.corners);
  const auto face_starts = executor.share(std::span<const std::uint32_t>(input.mesh.face_starts));
  const TriangleSoup soup{reinterpret_cast<const Vec3d*>(points.data()), corners.data(),
                          input.frame};

  buffers.first_piece = executor.template allocate<std::uint32_t>(faces + 1);
  buffers.area = executor.template allocate<float>(faces);
  buffers.area_before = executor.template allocate<std::uint32_t>(triangles);
  LooseTriangles loose{executor.template allocate<Triangle<float>>(triangles),
                       std::move(corners),
                       std::move(points),
                       executor.template allocate<Plane>(triangles),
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
  Plane* const plane = loose.plane.data();
  std::uint32_t* const face_of = loose.face.data();
  std::uint32_t* const partner = loose.partner.data();
  const bool flip = input.flip;
  executor.for_each("measure faces", faces, [=] RF_SHARED(std::uint32_t face) {
    const FaceShape shape(soup, first_triangle[face], first_triangle[face + 1]);
    const bool has_area = shape.area() > 0;
    const auto in_frame = static_cast<float>(shape.area() / (soup.frame.unit * soup.frame.unit));
    areas[face] = shape.area();
    area[face] = has_area ? max(in_frame, FLT_MIN) : 0;
    const float least_width =
        first_triangle[face + 1] - first_triangle[face] > 2 ? sqrt(in_frame) : 0;
    double before = 0;
    for (std::uint32_t i = first_triangle[face]; i < first_triangle[face + 1]; ++i) {
      const Triangle<float> t = soup.rounded(i);
      rounded[i] = flip ? Triangle<float>{t.a, t.c, t.b} : t;
      plane[i] = {shape.normal_of(soup.exact(i)) * (flip ? -1.0F : 1.0F),
                  epsilon_of(t, least_width, soup.frame)};
      face_of[i] = face;
      partner[i] = has_area ? kUnpaired : kLeftOut;
      area_before[i] = has_area ? static_cast<std::uint32_t>(before / shape.area() * ~0U) : 0;
      before += triangle_area(soup.exact(i));
    }
  });
  return loose;
}

/// Fills the pairs and their planes and residuals, and the `triangle` of the emitters.
template <Executor E>
void pack_pairs(E& executor, const LooseTriangles& loose, const Neighbours& all,
                FaceBuffers& buffers, EmitterBuffers& emitters) {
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
  buffers.planes = executor.template allocate<Plane>(2 * pair_count);
  buffers.residuals = executor.template allocate<PairResiduals>(pair_count);
  const Triangle<float>* const triangles = loose.corners.data();
  const Plane* const loose_plane = loose.plane.data();
  const std::uint32_t* const face_of = loose.face.data();
  std::uint32_t* const number = emitters.triangle.data();
  TrianglePair* const pairs = buffers.pairs.data();
  PairResiduals* const residuals = buffers.residuals.data();
  const Frame frame = buffers.frame;
  Plane* const plane = buffers.planes.data();
  executor.for_each("pack pairs", count, [=] RF_SHARED(std::uint32_t i) {
    if (partner[i] == kLeftOut) number[i] = kNoTriangle;
    if (!leads_pair(i, partner[i])) return;
    const std::uint32_t index = pair_number[i];
    TrianglePair pair{};
    PairResiduals residual{};
    const Array<std::uint32_t, 4> corners = choose_corners(all, i, partner[i]);
    for (int k = 0; k < 4; ++k) {
      const std::uint32_t turn = corners[k] % 3;
      const Triangle<float>& from = triangles[corners[k] / 3];
      const Vec3f corner = turn == 0 ? from.a : turn == 1 ? from.b : from.c;
      for (int axis = 0; axis < 3; ++axis) pair.rows[axis][k] = corner[axis];
      residual.set(k, frame.to_frame(all.points[all.vertex(corners[k])]), corner);
    }
    const Array<std::uint32_t, 2> members{i, partner[i] == kUnpaired ? i : partner[i]};
    Array<float, 2> thickness{};
    // Backwards, so that a lone triangle ends up with the first number.
    for (int half = 1; half >= 0; --half) {
      const std::uint32_t member = members[half];
      const Triangle<float>& t = triangles[member];
      const float epsilon = loose_plane[member].epsilon;
      const Triangle<double> wide{convert<double>(t.a), convert<double>(t.b), convert<double>(t.c)};
      thickness[half] = epsilon * static_cast<float>(length(wide.area_vector()));
      // Shearing stretches an edge weight by up to the root of 3.
      pair.margin = max(1.75F * kRoundingEpsilons * epsilon * t.longest_edge(), pair.margin);
      pair.face[half] = face_of[member];
      number[member] = 2 * index + half;
      plane[2 * index + half] = loose_plane[member];
    }
    pair.thickness = {thickness[0], thickness[1]};
    pairs[index] = pair;
    residuals[index] = residual;
  });
}

/// Also writes each face's area, in the mesh's own unit, to `areas` in the executor's memory.
template <Executor E>
void make_face_buffers(E& executor, const TriangulatedMesh& input, PreparedScene& scene,
                       double* areas) {
  const LooseTriangles loose = measure_faces(executor, input, scene, areas);
  find_partners(executor, loose.neighbours(input), static_cast<std::uint32_t>(loose.corners.size()),
                loose.partner.data());
  pack_pairs(executor, loose, loose.neighbours(input), scene.faces, scene.emitters);
}

}  // namespace rayface
