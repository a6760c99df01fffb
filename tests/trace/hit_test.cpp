// The hit record, and rays that leave a hit or a patch.
#include <gtest/gtest.h>

#include <vector>

#include "backend/cpu/runs.hpp"
#include "query/sample_table.hpp"
#include "scene/tracer.hpp"
#include "support/closed_forms.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

Hit closest_hit(const SceneView& scene, const Ray<float>& ray) {
  RootStackMemory<float> memory;
  Hit found;
  closest_hits<Method::bvh, Alone>(
      scene, ray, from_root(scene.tree.root, memory), [&](int /*lane*/) { return RayQuery{ray}; },
      [&](int /*lane*/, const Hit& hit) { found = hit; });
  return found;
}

TEST(HitRecord, PlacesTheHitAndStartsTheNextRayWithoutALeak) {
  const Shape room = prism({{0, 0, 0}, {1, 0, 0}, {1, 0.01, 0}}, 1).reversed().tilted(1).rounded();
  const Scene scene(room, {.backend = Backend::cpu});
  const SceneView view = scene.tracer().prepared().view();
  Hit hit{.triangle = side_of<TriangleSide>(0), .place = {0.3F, 0.3F}};
  for (std::uint64_t bounce = 0; bounce < 100'000; ++bounce) {
    const std::uint64_t bits = hash(1, bounce);
    const Ray<float> ray = spawn_diffuse_ray(surface_point(view.faces, hit.triangle, hit.place),
                                             to_unit(bits), to_unit(bits >> 32));
    const Side last = view.faces.face_side(hit.triangle);
    hit = closest_hit(view, ray);
    ASSERT_TRUE(is_front(hit.side)) << bounce;
    ASSERT_NE(hit.side, last) << bounce;
    const Vec3f point = view.faces.triangle(index_of(hit.triangle)).at(hit.place);
    ASSERT_LT(length(point - advance(ray.origin, ray.direction, hit.distance)), 1e-4F) << bounce;
  }
}

TEST(Patch, ShootsFromItsOwnPartOfAFaceOverTheSameTree) {
  // A large triangle with its centroid at the origin, and a lid above that.
  const Scene scene(face_through({{-4, -3, 0}, {4, -3, 0}, {0, 6, 0}}) + square(2, 1).reversed(),
                    {.backend = Backend::cpu});
  const PreparedScene& prepared = scene.tracer().prepared();
  constexpr std::uint32_t kRays = 4096;
  constexpr float kThird = 1 / 3.0F;
  const std::vector<std::uint32_t> first_piece{0, 1, 2};
  const std::vector<float> areas{1, 1};
  const std::vector<std::uint32_t> triangles(2, prepared.emitters.triangle.data()[0]);
  const std::vector<std::uint32_t> area_before{0, 0};
  const std::vector<Subtriangle<float>> parts{
      {{kThird, kThird}, {kThird + 1e-3F, kThird}, {kThird, kThird + 1e-3F}},
      {{0, 0}, {1e-2F, 0}, {0, 1e-2F}}};
  const std::vector<Sample> table = make_sample_table(kRays, 0);
  RayBatch batch{};
  batch.scene = prepared.view();
  batch.emitters = {first_piece.data(), areas.data(), triangles.data(), area_before.data(),
                    parts.data()};
  batch.samples = {table.data(), kRays, 0};
  batch.rays = kRays;

  const auto share_on_lid = [&](std::uint32_t patch) {
    std::vector<Side> hits(kRays);
    trace_run_for(instruction_sets().front())(batch, Method::bvh,
                                              {side_of<Emitter>(patch), 0, kRays}, hits.data());
    return Share{static_cast<std::uint64_t>(std::ranges::count(hits, side_of<Side>(1))), kRays};
  };
  EXPECT_TRUE(is_about(share_on_lid(0), point_to_square(2)));
  EXPECT_LT(share_on_lid(1).hits, kRays / 100);
}

}  // namespace
}  // namespace rayface::test
