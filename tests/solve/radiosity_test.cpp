#include "rayface/radiosity.hpp"

#include <gmock/gmock.h>

#include "rayface/error.hpp"
#include "rayface/patches.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

const ExchangeOptions kFewRays{.rays = 256};

Mesh painted(Mesh mesh, const Rgb& reflectance, const Rgb& emission = {}) {
  mesh.materials = {{"paint"}, std::vector<std::uint32_t>(mesh.face_count())};
  mesh.material_library = {{"paint", reflectance, emission}};
  return mesh;
}

void expect_balance(const LightBalance& balance) {
  for (std::size_t i = 0; i < 3; ++i) {
    const double given = balance.emitted[i] + balance.from_sky[i];
    EXPECT_NEAR(balance.absorbed[i] + balance.on_backs[i] + balance.escaped[i], given,
                1e-7 * given);
  }
}

auto is_refused(const std::string& cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); }

RAYFACE_BACKEND_SUITE(Light);

TEST_P(Light, AUniformClosedSceneHasEmissionOverAbsorptance) {
  const Shape furnished = unit_room(4) + cuboid({0.2, 0.2, 0.2}, {0.5, 0.6, 0.7});
  const Shape flat = unit_room(6).mapped([](const Vec3d& p) {
    return Vec3d{100 * p.x, 100 * p.y, 0.1 * p.z};
  });
  for (const Shape& shape : {furnished, flat}) {
    const Scene scene = prepare(painted(shape, {0, 0.5, 0.99}, {1, 2, 3}));
    const Radiosity light = radiosity(scene, {.exchange = kFewRays});
    EXPECT_THAT(light.radiosity, testing::Each(Pointwise(DoubleNear(1e-5), Rgb{1, 4, 300})));
  }
}

TEST_P(Light, ConvergesQuicklyAtAReflectanceOf99Percent) {
  Mesh mesh = sample_scene("room");
  for (Material& material : mesh.material_library) material.reflectance = {0.99, 0.99, 0.99};
  const Radiosity light = radiosity(prepare(mesh), {.exchange = kFewRays});
  EXPECT_LE(light.report.residual, 1e-9);
  EXPECT_LT(light.report.steps, 40);  // Plain bouncing would take 2,000.
  EXPECT_EQ(light.balance.escaped, Rgb{});
  expect_balance(light.balance);
}

TEST_P(Light, FacingPlatesMatchTheClosedForm) {
  constexpr double kFactor = 0.1998248957;
  const std::vector<Rgb> reflectance{{0.5, 0, 1}, {0.9, 0.9, 1}};
  const std::vector<Rgb> emission{{1, 2, 1e40}, {}};
  const Radiosity light =
      radiosity(prepare(square(1) + square(1, 1).reversed()), {{}, reflectance, emission});
  for (std::size_t i = 0; i < 3; ++i) {
    const double lamp =
        emission[0][i] / (1 - reflectance[0][i] * reflectance[1][i] * kFactor * kFactor);
    EXPECT_NEAR(light.radiosity[0][i] / lamp, 1, 1e-3);
    EXPECT_NEAR(light.irradiance[1][i] / lamp, kFactor, 5e-4);
  }
  expect_balance(light.balance);
}

TEST_P(Light, WhiteFacesUnderASkyAreAsBrightAsIt) {
  const Rgb sky{1, 2, 3};
  const Scene scene = prepare(painted(scattered(60, 0.8, 1), {1, 1, 1}));
  const Radiosity light =
      radiosity(scene, {.sky = sky, .exchange = {.two_sided = true, .rays = 256}});
  EXPECT_THAT(light.irradiance, testing::AllOf(testing::SizeIs(120),
                                               testing::Each(Pointwise(DoubleNear(1e-7), sky))));
  expect_balance(light.balance);
}

TEST_P(Light, TheCornellBoxBalancesAndIsTheSameInMetres) {
  const auto irradiance_in = [](double unit) {
    Mesh box = sample_scene("cornell_box");
    for (Point& vertex : box.vertices) vertex = bit_cast<Point>(bit_cast<Vec3d>(vertex) * unit);
    const Scene scene = prepare(subdivide(box, 100 * unit));
    const Radiosity light = radiosity(scene, {.exchange = {.rays = 1024}});
    expect_balance(light.balance);
    EXPECT_GT(light.balance.escaped[0], 0);
    EXPECT_LT(light.balance.on_backs[0], 1e-4 * light.balance.emitted[0]);
    const Table table = radiosity_table(scene, light);
    const auto values = std::get<Values<double>>(table["irradiance_r"]).view();
    return std::vector(values.begin(), values.end());
  };
  EXPECT_THAT(irradiance_in(1e-3), Pointwise(DoubleNear(2e-3), irradiance_in(1)));
}

/// Two runs with independent noise differ by √2 times the error of each.
void expect_smooth_light(const Scene& scene) {
  const Radiosity one = radiosity(scene, {.exchange = {.rays = 1024, .seed = 1}});
  const Radiosity other = radiosity(scene, {.exchange = {.rays = 1024, .seed = 2}});
  double squares = 0;
  double sum = 0;
  for (std::size_t row = 0; row < one.irradiance.size(); ++row) {
    squares += std::pow(one.irradiance[row][1] - other.irradiance[row][1], 2) / 2;
    sum += one.irradiance[row][1];
  }
  EXPECT_LT(std::sqrt(squares * static_cast<double>(one.irradiance.size())) / sum, 0.02);
}

TEST_P(Light, ASmallLampGivesSmoothLight) {
  Mesh box = sample_scene("cornell_box");
  for (const std::uint32_t corner : box.face(2)) {
    for (const int axis : {0, 2})
      box.vertices[corner][axis] = 278 + (box.vertices[corner][axis] - 278) / 30;
  }
  expect_smooth_light(prepare(subdivide(box, 60)));
}

TEST_P(Light, ASavedMatrixIsSolvedAsItStands) {
  // More rows than one tile has columns, and the lamp's is longer than a segment.
  const Scene scene = prepare(subdivide(sample_scene("cornell_box"), 20));
  const ViewFactors matrix = view_factors(scene, {.rays = 64, .open_area = true});
  const Radiosity light = radiosity(scene, {.sky = {0, 0.5, 0}, .exchange = {.matrix = &matrix}});
  EXPECT_EQ(light.report.rays, 0);
  ASSERT_GT(matrix.size(), 4096);
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    double arriving = 0.5 * matrix.escaped.factors[row];
    for (std::size_t i = matrix.row_starts[row]; i < matrix.row_starts[row + 1]; ++i) {
      arriving += matrix.factors[i] * light.radiosity[matrix.columns[i]][1];
    }
    ASSERT_NEAR(light.irradiance[row][1], arriving, 1e-6);
  }
}

TEST_P(Light, AToleranceSetsTheRays) {
  const Scene scene = prepare(sample_scene("facing_plates"));
  const Radiosity rough = radiosity(scene, {.exchange = {.tolerance = 1e-2}});
  const Radiosity fine = radiosity(scene, {.exchange = {.tolerance = 1e-4}});
  EXPECT_GT(fine.report.rays, 100 * rough.report.rays);
  EXPECT_NEAR(fine.irradiance[1][0] / fine.radiosity[0][0], 0.1998248957, 4e-4);
}

TEST_P(Light, ProgressCanCancel) {
  const Scene scene = prepare(sample_scene("cube"));
  const Progress cancel = [](std::uint64_t, std::uint64_t) { throw std::range_error("stop"); };
  EXPECT_THROW(static_cast<void>(radiosity(scene, {.exchange = {.progress = cancel}})),
               std::range_error);
}

TEST(LightErrors, NameTheirCause) {
  const auto solving = [](const Mesh& mesh,
                          const RadiosityOptions& options = {.exchange = kFewRays}) {
    return [=] { return radiosity(Scene(mesh, {.backend = Backend::cpu}), options); };
  };
  const Rgb grey{0.5, 0.5, 0.5};
  EXPECT_THAT(solving(painted(unit_room(), grey)), is_refused("no emitter"));
  EXPECT_THAT(solving(unit_room()), is_refused("face 0 has no material"));
  EXPECT_THAT(solving(painted(unit_room(), {0.5, 1.2, 0.5}, grey)),
              is_refused("material 'paint' has a reflectance (Kd) of 0.5 1.2 0.5"));
  EXPECT_THAT(solving(painted(unit_room(), grey, {1, -1, 0})), is_refused("emission (Ke)"));
  EXPECT_THAT(solving(painted(unit_room(), {0.5, 1, 0.5}, grey)), is_refused("without end"));
  EXPECT_THAT(solving(painted(unit_room(), grey), {.sky = {1, -1, 1}}), is_refused("sky"));
  EXPECT_THAT(solving(unit_room(), {.reflectance = {&grey, 1}}), is_refused("for 6 faces"));

  Mesh mesh = painted(unit_room(), grey);
  mesh.material_library.front().reflectance.reset();
  EXPECT_THAT(solving(mesh), is_refused("material 'paint' has no reflectance"));
  mesh.material_library.clear();
  mesh.missing_libraries = {"lost.mtl"};
  EXPECT_THAT(solving(mesh), is_refused("material 'paint', and 'lost.mtl' was not found"));
}

TEST(LightErrors, AMatrixOfAnotherKindOrSceneIsRefused) {
  const SceneOptions on_cpu{.backend = Backend::cpu};
  const Shape shape = unit_room(2) + square(0.2).moved({0.5, 0.5, 0.5});
  const Scene scene(painted(shape, {0.5, 0.5, 0.5}, {1, 1, 1}), on_cpu);
  const auto reusing = [&](const Scene& source, ViewFactorOptions options) {
    options.rays = 256;
    return [&scene, matrix = view_factors(source, options)] {
      return radiosity(scene, {.exchange = {.matrix = &matrix}});
    };
  };
  EXPECT_NO_THROW(reusing(Scene(shape, on_cpu), {})());
  EXPECT_THAT(reusing(Scene(unit_room(2) + square(0.2).moved({0.5, 0.5, 0.6}), on_cpu), {}),
              is_refused("moved"));
  EXPECT_THAT(reusing(Scene(shape, {.backend = Backend::cpu, .flip = true}), {}),
              is_refused("--flip"));
  EXPECT_THAT(reusing(Scene(shape.scaled(2), on_cpu), {}), is_refused("area of face 0"));
  EXPECT_THAT(reusing(Scene(subdivide(shape, 0.3), on_cpu), {}), is_refused("--max-edge"));
  EXPECT_THAT(reusing(scene, {.by = GroupBy::material}), is_refused("--by"));
  EXPECT_THAT(reusing(scene, {.two_sided = true}), is_refused("--two-sided"));
  EXPECT_THAT(reusing(scene, {.raw = true}), is_refused("--raw"));
  EXPECT_THAT(reusing(scene, {.from = {"3"}}), is_refused("--from"));
  EXPECT_THAT(reusing(scene, {.to = {"3"}}), is_refused("--to"));
}

Radiosity lit_box(const SceneOptions& options) {
  return radiosity(Scene(subdivide(sample_scene("cornell_box"), 20), options),
                   {.exchange = {.rays = 32}});
}

TEST(LightBits, DoNotDependOnTheThreads) {
  EXPECT_EQ(lit_box({.backend = Backend::cpu, .threads = 1}).radiosity,
            lit_box({.backend = Backend::cpu, .threads = 3}).radiosity);
}

using LightOnGpu = GpuTest;

TEST_F(LightOnGpu, HasTheBitsOfTheCpu) {
  EXPECT_EQ(lit_box({.backend = Backend::cuda}).radiosity,
            lit_box({.backend = Backend::cpu}).radiosity);
}

TEST_F(LightOnGpu, HeavyCornellBoxOf20000PatchesIsWithinTwoPercent) {
  expect_smooth_light(
      Scene(subdivide(sample_scene("cornell_box"), 10), {.backend = Backend::cuda}));
}

}  // namespace
}  // namespace rayface::test
