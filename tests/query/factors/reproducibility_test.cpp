#include "backend/cpu/cpu_backend.hpp"
#include "query/factors/back_ends.hpp"
#include "query/factors/checks.hpp"
#include "query/factors/stream.hpp"
#include "rayface/error.hpp"
#include "rayface/parts.hpp"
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
  EXPECT_EQ(a.report.rays, b.report.rays);
  EXPECT_EQ(a.report.largest_error, b.report.largest_error);
  EXPECT_EQ(a.report.closure_residual, b.report.closure_residual);
  EXPECT_EQ(a.report.reciprocity_residual, b.report.reciprocity_residual);
}

/// Open, with backs in view, buried parts and faces of many sizes.
Mesh clutter() {
  return objects({{"floor", square(3, -1, 4)},
                  {"near", scattered(30, 0.9, 1)},
                  {"far", scattered(20, 0.5, 2)},
                  {"box", cuboid({0.7, 0.7, -1}, {1.2, 1.2, -0.8})}});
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

TEST(FactorBits, DoNotDependOnTheSizeOfRowBlocks) {
  const Scene scene(clutter(), {.backend = Backend::cpu});
  const PreparedScene& prepared = scene.tracer().prepared();
  CpuBackend backend(instruction_sets().front());
  for (const ViewFactorOptions& job : kJobs) {
    const auto layout = factors::make_layout(scene, face_order(backend, prepared), job);
    expect_same(view_factors(scene, job), view_factors_on(backend, prepared, layout, job, 1000));
  }
}

TEST(FactorBits, DependOnTheSeed) {
  const Scene scene(facing_squares(1), {.backend = Backend::cpu});
  EXPECT_NE(view_factors(scene).factors[0], view_factors(scene, {.seed = 1}).factors[0]);
}

/// Options whose rounds go to so many workers, the last first.
ViewFactorOptions shared_out(const Scene& scene, const ViewFactorOptions& job,
                             std::uint32_t workers) {
  ViewFactorOptions options = job;
  options.workers = [&scene, job, workers](const FactorRound& round) {
    std::vector<FactorPart> parts;
    for (std::uint32_t worker = workers; worker-- > 0;) {
      const FaceRange faces = faces_of_worker(scene.mesh().face_count(), worker, workers);
      parts.push_back(view_factor_part(scene, job, faces, round));
    }
    return parts;
  };
  return options;
}

RAYFACE_BACKEND_SUITE(FactorParts);

TEST_P(FactorParts, GiveTheBitsOfAWholeRun) {
  const Scene scene = prepare(clutter());
  const Scene on_cpu(clutter(), {.backend = Backend::cpu});
  for (const ViewFactorOptions& job : kJobs) {
    const ViewFactors whole = view_factors(on_cpu, job);
    expect_same(view_factors(scene, shared_out(scene, job, 3)), whole);
    if (on_gpu()) expect_same(view_factors(on_cpu, shared_out(scene, job, 2)), whole);
  }
}

TEST_P(FactorParts, MayOutnumberTheFaces) {
  const Scene scene = prepare(objects({{"plates", facing_squares(1)}}));
  for (const GroupBy by : {GroupBy::face, GroupBy::object}) {
    expect_same(view_factors(scene, shared_out(scene, {.by = by}, 5)),
                view_factors(scene, {.by = by}));
  }
}

TEST_P(FactorParts, ShareTheRaysOfOneLargeObject) {
  const Scene scene = prepare(objects({{"room", unit_room(4)}}));
  const ViewFactorOptions job{.by = GroupBy::object, .rays = 1024};
  const FactorPart half = view_factor_part(scene, job, faces_of_worker(96, 1, 2));
  EXPECT_EQ(std::reduce(half.shared_hits.begin(), half.shared_hits.end()), 48 * 1024);
}

TEST(FactorPartsOfAJobArray, NeedNoRoundAndAreRefusedUnlessTheyAddUp) {
  const Scene scene(clutter(), {.backend = Backend::cpu});
  for (const GroupBy by : {GroupBy::face, GroupBy::object}) {
    const ViewFactorOptions job{.by = by, .rays = 512};
    const auto finish = [&](const std::vector<FactorPart>& parts) {
      ViewFactorOptions options = job;
      options.workers = [&](const FactorRound& /*the only one*/) { return parts; };
      return view_factors(scene, options);
    };
    const auto expect_refused = [&](const std::vector<FactorPart>& parts, const char* words) {
      EXPECT_THAT([&] { return finish(parts); },
                  testing::ThrowsMessage<InputError>(testing::HasSubstr(words)));
    };
    const FactorPart low = view_factor_part(scene, job, {.end = 30});
    const FactorPart high = view_factor_part(scene, job, {.first = 30});
    expect_same(finish({low, high}), view_factors(scene, job));

    expect_refused({}, "no parts");
    expect_refused({low}, "each face must be in one part");
    expect_refused({low, high, high}, "each face must be in one part");
    expect_refused(
        {low, view_factor_part(scene, {.by = by, .rays = 512, .seed = 1}, {.first = 30})},
        "other options");
    FactorPart damaged = high;
    damaged.columns.push_back(1000);
    expect_refused({low, damaged}, "damaged");
  }
}

TEST(FactorBits, DoNotDependOnStreaming) {
  const Scene scene(clutter(), {.backend = Backend::cpu});
  CpuBackend backend(instruction_sets().front());
  const PreparedScene& prepared = scene.tracer().prepared();
  const auto make_rows = [&](const factors::Layout& rows, const ViewFactorOptions& options) {
    return view_factors_on(backend, prepared, rows, options);
  };
  for (ViewFactorOptions job : kJobs) {
    job.raw = true;
    std::vector<std::uint32_t> columns;
    std::vector<double> factors;
    std::vector<float> errors;
    std::vector<std::uint64_t> starts;
    int batches = 0;
    const auto take = [&](const ViewFactors& batch) {
      columns.insert(columns.end(), batch.columns.view().begin(), batch.columns.view().end());
      factors.insert(factors.end(), batch.factors.view().begin(), batch.factors.view().end());
      errors.insert(errors.end(), batch.errors.view().begin(), batch.errors.view().end());
      starts.resize(batch.row_starts.size());
      std::ranges::transform(starts, batch.row_starts, starts.begin(), std::plus());
      ++batches;
    };
    const auto layout = factors::make_layout(scene, face_order(backend, prepared), job);
    ViewFactors streamed =
        stream_rows(layout, job, std::uint64_t{3} * layout.size(), make_rows, take);
    streamed.row_starts = starts;
    streamed.columns = Values(std::move(columns));
    streamed.factors = Values(std::move(factors));
    streamed.errors = Values(std::move(errors));
    expect_same(streamed, view_factors(scene, job));
    EXPECT_GT(batches, 1);
  }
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
