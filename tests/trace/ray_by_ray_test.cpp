// Each ray ends where an independent tracer says, and on the same face however it is traced.
#include <algorithm>
#include <vector>

#include "backend/cpu/runs.hpp"
#include "mesh/frame.hpp"
#include "query/sample_table.hpp"
#include "scene/tracer.hpp"
#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"
#include "trace/reference.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(RayByRay);
using GpuAgainstCpu = GpuTest;

/// The rays that `count` shoots from the fronts of a mesh with seed 0.
class HostRays {
 public:
  HostRays(const Mesh& mesh, std::uint64_t rays)
      : scene_(mesh, {.backend = Backend::cpu}),
        frame_(fit_frame(mesh)),
        table_(make_sample_table(rays, 0)) {
    batch_.scene = scene_.tracer().prepared().view();
    batch_.emitters = scene_.tracer().prepared().emitters.view();
    batch_.samples = {table_.data(), rays, hash(0, 0)};
    batch_.rows = mesh.face_count();
    batch_.rays = rays;
  }

  [[nodiscard]] ReferenceRay in_mesh_coordinates(std::uint32_t face, std::uint64_t number) const {
    const Ray<float> ray = batch_.emit<float>(side_of<Emitter>(face), number);
    return {frame_.centre + convert<double>(ray.origin) * frame_.unit,
            convert<double>(ray.direction), face};
  }

  /// The side on which each ray ends, face after face.
  [[nodiscard]] std::vector<Side> trace(InstructionSet instructions, Method method) const {
    const auto rays = static_cast<std::uint32_t>(batch_.rays);
    std::vector<Side> hits(batch_.rows * rays);
    for (std::uint32_t face = 0; face < batch_.rows; ++face) {
      trace_run_for(instructions)(batch_, method, {side_of<Emitter>(face), 0, rays},
                                  &hits[face * batch_.rays]);
    }
    return hits;
  }

 private:
  Scene scene_;
  Frame frame_;
  std::vector<Sample> table_;
  RayBatch batch_{};
};

/// How the rays of a table compare with the reference's.
struct Comparison {
  std::uint64_t stray_origins = 0, wrong_faces = 0, too_close_to_call = 0, on_backs = 0;

  void add(const Shape& shape, const ReferenceRay& ray, std::int32_t face) {
    constexpr double kBlur = 2e-5;
    if (!leaves_its_source(shape, ray, kBlur)) ++stray_origins;
    if (const auto hit = trace_reference(shape, ray, kBlur)) {
      if (hit->face != face) ++wrong_faces;
      if (hit->on_back) ++on_backs;
    } else {
      ++too_close_to_call;
    }
  }
};

void expect_reference_hits(const Shape& shape, std::uint64_t rays) {
  const HitTable hits(BackendTest::prepare(shape), {.rays = rays});
  const HostRays host(shape, rays);
  Comparison found;
  for (std::uint32_t face = 0; face < shape.faces.size(); ++face) {
    for (std::uint64_t ray = 0; ray < rays; ++ray) {
      found.add(shape, host.in_mesh_coordinates(face, ray), hits.row(face)[ray]);
    }
  }
  EXPECT_EQ(found.stray_origins, 0U);
  EXPECT_EQ(found.wrong_faces, 0U);
  EXPECT_LT(found.too_close_to_call, hits.faces.size() / 100);
  EXPECT_NEAR(total(hits.counts.hit_back), found.on_backs, found.too_close_to_call);
}

TEST_P(RayByRay, MatchesTheReferenceAmongFacesThatCrossEachOther) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    expect_reference_hits(scattered(60, 2, seed).moved({70, -3, 900}), 301);
  }
}

TEST_P(RayByRay, MatchesTheReferenceAmongManySmallFaces) {
  expect_reference_hits(scattered(600, 0.6, 7), 33);
}

TEST_P(RayByRay, MatchesTheReferenceInARoomWithBodies) {
  const Shape room = cuboid(splat(-1.0), splat(1.0), 2).reversed();
  expect_reference_hits((room + sphere(0.5, 6) + scattered(40, 1, 8)).tilted(1), 200);
}

/// Meshes with the cases in which rounding or the order of a walk could decide.
std::vector<Mesh> contested_meshes() {
  Shape layers = scattered(100, 1.5, 1) + square(1.5).reversed() + square(2, 0, 4).fanned();
  for (int layer = 0; layer < 12; ++layer) {
    // Some are within an epsilon of the next but not of the next but one.
    layers += square(1 + 0.1 * (layer / 2 % 4), layer % 3 * 3e-6);
  }
  return {sample_scene("cornell_box"), layers, layers.tilted(1).rounded(),
          scattered(300, 0.5, 2) + square(1e4, -0.5) + unit_room(3)};
}

TEST_P(RayByRay, TreeAndBruteForceAgree) {
  for (const Mesh& mesh : contested_meshes()) {
    const CountOptions options{.rays = 257, .seed = 5, .two_sided = true};
    EXPECT_TRUE(
        same_hits({prepare(mesh), options}, {prepare(mesh, {.method = Method::brute}), options}));
  }
}

TEST_P(RayByRay, TreeAndBruteForceAgreeOnFewRays) {
  std::vector<Mesh> meshes = contested_meshes();
  Shape stacked = unit_room();
  for (int layer = 0; layer < 20; ++layer) stacked += square(0.5, 0.5).moved({0.5, 0.5, 0});
  meshes.emplace_back(stacked + face_through({{0, 0, 0}, {1, 1, 1}, {0.5, 0.5, 0.5}}));
  for (const Mesh& mesh : meshes) {
    for (const std::uint64_t rays : {1, 7, 24}) {
      const CountOptions options{.rays = rays, .two_sided = true};
      EXPECT_TRUE(
          same_hits({prepare(mesh), options}, {prepare(mesh, {.method = Method::brute}), options}));
    }
  }
}

TEST_P(RayByRay, TreeAndBruteForceAgreeInTheFurnishedRoom) {
  const Mesh room = sample_scene("room");
  EXPECT_TRUE(same_hits({prepare(room), {.rays = 64}},
                        {prepare(room, {.method = Method::brute}), {.rays = 64}}));
}

TEST_P(RayByRay, EffortSpentOnTheTreeChangesNoRay) {
  const Mesh mesh = contested_meshes().back();
  EXPECT_TRUE(same_hits({prepare(mesh), {.rays = 100}},
                        {prepare(mesh, {.expected_rays = 1}), {.rays = 100}}));
}

TEST_P(RayByRay, NumberOfThreadsChangesNoCount) {
  const Mesh mesh = scattered(5000, 0.3, 3);
  const Counts alone = count(prepare(mesh, {.threads = 1}), {.rays = 20});
  for (const unsigned threads : {2, 3, 0}) {
    EXPECT_TRUE(same_counts(count(prepare(mesh, {.threads = threads}), {.rays = 20}), alone));
  }
}

TEST(InstructionSets, EachGivesTheSameHitsByEitherMethod) {
  const std::vector<InstructionSet> sets = instruction_sets();
  for (const Mesh& mesh : contested_meshes()) {
    const HostRays rays(mesh, 101);
    const std::vector<Side> plain = rays.trace(sets.back(), Method::bvh);
    for (const InstructionSet set : sets) {
      EXPECT_TRUE(rays.trace(set, Method::bvh) == plain) << name_of(set);
      EXPECT_TRUE(rays.trace(set, Method::brute) == plain) << name_of(set) << ", by brute force";
    }
  }
}

void expect_same_on_both(const Mesh& mesh, const CountOptions& options, bool flip = false) {
  const Scene gpu(mesh, {.backend = Backend::cuda, .flip = flip});
  const Scene cpu(mesh, {.backend = Backend::cpu, .flip = flip});
  EXPECT_TRUE(std::ranges::equal(gpu.areas(), cpu.areas()));
  EXPECT_TRUE(same_hits({gpu, options}, {cpu, options}));
}

TEST_F(GpuAgainstCpu, EveryRayEndsOnTheSameFace) {
  for (const Mesh& mesh : contested_meshes()) {
    expect_same_on_both(mesh, {.rays = 625});
    expect_same_on_both(mesh, {.rays = 33, .seed = ~0ULL, .two_sided = true}, true);
  }
}

TEST_F(GpuAgainstCpu, EveryRayEndsOnTheSameFacePastOneSampleTile) {
  expect_same_on_both(sample_scene("shapiro"), {.rays = 2 * kSamplesPerTile + 77});
}

TEST_F(GpuAgainstCpu, EveryRayEndsOnTheSameFacePast65535Faces) {
  expect_same_on_both(scattered(70'000, 0.1, 4), {.rays = 5});
}

}  // namespace
}  // namespace rayface::test
