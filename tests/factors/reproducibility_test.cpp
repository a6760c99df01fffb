#include "cpu/cpu_shooter.hpp"
#include "factors/back_ends.hpp"
#include "factors/checks.hpp"
#include "scene/tracer.hpp"

namespace rayface::test {
namespace {

void expect_same(const ViewFactors& a, const ViewFactors& b) {
  EXPECT_EQ(a.rays, b.rays);
  EXPECT_EQ(a.row_starts, b.row_starts);
  EXPECT_TRUE(std::ranges::equal(a.columns.view(), b.columns.view()));
  EXPECT_TRUE(std::ranges::equal(a.factors.view(), b.factors.view()));
  EXPECT_TRUE(std::ranges::equal(a.errors.view(), b.errors.view()));
  EXPECT_EQ(a.escaped.factors, b.escaped.factors);
  EXPECT_EQ(a.back.factors, b.back.factors);
  EXPECT_EQ(a.back.errors, b.back.errors);
  EXPECT_EQ(a.report.received_back, b.report.received_back);
  EXPECT_EQ(a.report.closure_residual, b.report.closure_residual);
  EXPECT_EQ(a.report.reciprocity_residual, b.report.reciprocity_residual);
}

/// Open, with backs in view and with faces of many sizes.
Mesh clutter() {
  return objects({{"floor", square(3, -1, 4)},
                  {"near", scattered(30, 0.9, 1)},
                  {"far", scattered(20, 0.5, 2)}});
}

/// Keys and cells, one round and many, pooled and raw.
const std::vector<ViewFactorOptions> kJobs{{.rays = 1024},
                                           {.two_sided = true, .rays = 77},
                                           {.rays = 3000, .raw = true},
                                           {.tolerance = 3e-3},
                                           {.by = GroupBy::object, .tolerance = 2e-3},
                                           {.by = GroupBy::object, .rays = 9, .to = {"far"}}};

void expect_same_as_one_thread(const SceneOptions& other) {
  const Scene reference(clutter(), {.backend = Backend::cpu, .threads = 1});
  const Scene scene(clutter(), other);
  for (const ViewFactorOptions& job : kJobs) {
    expect_same(view_factors(reference, job), view_factors(scene, job));
  }
}

TEST(FactorBits, DoNotDependOnThreadsOrMethod) {
  expect_same_as_one_thread({.backend = Backend::cpu, .threads = 0, .method = Method::brute});
}

TEST(FactorBits, DoNotDependOnTheBatchSize) {
  const Scene scene(clutter(), {.backend = Backend::cpu});
  CpuShooter shooter(instruction_sets().front());
  for (const ViewFactorOptions& job : kJobs) {
    expect_same(view_factors(scene, job),
                view_factors_on(shooter, scene.mesh(), scene.tracer().prepared(), job, 1000));
  }
}

TEST(FactorBits, DependOnTheSeed) {
  const Scene scene(facing_squares(1), {.backend = Backend::cpu});
  EXPECT_NE(view_factors(scene).factors[0], view_factors(scene, {.seed = 1}).factors[0]);
}

using FactorBitsOnGpu = GpuTest;

TEST_F(FactorBitsOnGpu, EqualTheCpus) { expect_same_as_one_thread({.backend = Backend::cuda}); }

TEST_F(FactorBitsOnGpu, HeavyLongRowsOfKeysAndSeveralBatchesEqualTheCpus) {
  const Mesh mesh = room_with_cube(32, 8);
  const Scene cpu(mesh, {.backend = Backend::cpu});
  const Scene gpu(mesh, {.backend = Backend::cuda});
  for (const ViewFactorOptions& job : {ViewFactorOptions{.rays = 12'000}, {.rays = 16'384}}) {
    expect_same(view_factors(cpu, job), view_factors(gpu, job));
  }
}

}  // namespace
}  // namespace rayface::test
