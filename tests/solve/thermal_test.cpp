#include "rayface/thermal.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "rayface/error.hpp"
#include "rayface/patches.hpp"
#include "support/backends.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;
using Conditions = std::vector<Condition>;

const ThermalOptions kFewThermalRays{.exchange = {.rays = 512}};

/// Each part is an object.
Mesh objects(const std::vector<std::pair<std::string, Shape>>& parts) {
  Shape whole;
  Labels labels;
  for (const auto& [name, shape] : parts) {
    whole += shape;
    labels.of_face.resize(whole.faces.size(), labels.names.size());
    labels.names.push_back(name);
  }
  Mesh mesh = whole;
  mesh.objects = std::move(labels);
  return mesh;
}

Condition fixed(const std::string& name, double emissivity, double temperature) {
  return {name, emissivity, temperature};
}

Condition heated(const std::string& name, double flux) { return {name, 0.9, std::nullopt, flux}; }

/// A column of the table by object.
std::vector<double> by_object(const Scene& scene, const Heat& heat, const std::string& column) {
  const Table table = thermal_table(scene, heat, GroupBy::object);
  const auto values = std::get<Values<double>>(table[column]).view();
  return {values.begin(), values.end()};
}

/// A unit cube with a floor, a ceiling and sides.
std::vector<std::pair<std::string, Shape>> furnace() {
  const std::vector<Polygon> walls = unit_room().faces;
  return {{"floor", {{walls[4]}}},
          {"ceiling", {{walls[5]}}},
          {"sides", {{walls.begin(), walls.begin() + 4}}}};
}

const Conditions kFurnace{fixed("floor", 0.8, 1200), fixed("ceiling", 0.4, 500),
                          heated("sides", 0)};

RAYFACE_BACKEND_SUITE(Thermal);

TEST_P(Thermal, ACubeWithInsulatedSidesMatchesTheNetwork) {
  const Scene scene = prepare(objects(furnace()));
  const Heat heat = thermal(scene, kFurnace);
  EXPECT_THAT(by_object(scene, heat, "power"),
              testing::ElementsAre(DoubleNear(33374.3, 10), DoubleNear(-33374.3, 10), 0));
  EXPECT_NEAR(by_object(scene, heat, "temperature")[2], 1094.67, 0.1);
  EXPECT_NEAR(heat.to_ambient, 0, 1e-3);
}

TEST_P(Thermal, AGivenFluxFindsTheTemperatureThatHasIt) {
  const Conditions conditions{{"floor", 0.8, std::nullopt, 33374.3}, kFurnace[1], kFurnace[2]};
  const Heat heat = thermal(prepare(objects(furnace())), conditions);
  EXPECT_NEAR(heat.temperature[0], 1200, 0.1);
  EXPECT_EQ(heat.flux[0], 33374.3);
}

TEST_P(Thermal, ConcentricSpheresMatchTheClosedForm) {
  const Scene scene =
      prepare(objects({{"inner", sphere(1, 20)}, {"outer", sphere(2, 20).reversed()}}));
  const Heat heat = thermal(scene, Conditions{fixed("inner", 0.8, 1000), fixed("outer", 0.5, 500)},
                            kFewThermalRays);
  const double flattening = by_object(scene, heat, "area")[0] / (4 * std::numbers::pi);
  EXPECT_NEAR(by_object(scene, heat, "power")[0] / flattening, 445350.2, 200);
  EXPECT_NEAR(heat.to_ambient, 0, 1e-2);
}

TEST_P(Thermal, MillimetresGiveTheSameWatts) {
  auto parts = furnace();
  const Heat in_m = thermal(prepare(subdivide(objects(parts), 0.25)), kFurnace, kFewThermalRays);
  for (auto& [name, shape] : parts) shape = shape.scaled(1000);
  const Heat in_mm = thermal(prepare(subdivide(objects(parts), 250)), kFurnace,
                             {.unit = 1e-3, .exchange = kFewThermalRays.exchange});
  EXPECT_THAT(in_mm.flux, testing::Pointwise(DoubleNear(1), in_m.flux));
  EXPECT_THAT(in_mm.power, testing::Pointwise(DoubleNear(0.1), in_m.power));
}

TEST_P(Thermal, APlateLosesItsHeatToTheSurroundingsFromEachSide) {
  const Scene scene = prepare(square(2));
  const double flux = 0.5 * kStefanBoltzmann * (std::pow(400, 4) - std::pow(300, 4));
  const Heat heat = thermal(scene, Conditions{fixed("0", 0.5, 400)},
                            {.ambient = 300, .exchange = {.two_sided = true, .rays = 64}});
  EXPECT_THAT(heat.flux, testing::ElementsAre(DoubleNear(flux, 1e-9), DoubleNear(flux, 1e-9)));
  EXPECT_NEAR(heat.to_ambient, 8 * flux, 1e-8);
}

TEST_P(Thermal, NoHeatIsLostUnderABoxOnTheFloor) {
  auto parts = furnace();
  Shape box = cuboid({0.22, 0.22, 0}, {0.78, 0.78, 0.3});
  box.faces.erase(box.faces.begin() + 4);  // It has no bottom.
  parts.emplace_back("box", box);
  const Scene scene = prepare(subdivide(objects(parts), 0.125));
  Conditions conditions{heated("floor", 100), fixed("ceiling", 0.9, 300), heated("sides", 0),
                        heated("box", 0)};
  const Heat heat = thermal(scene, conditions, kFewThermalRays);
  const double power = 100 * (1 - 0.56 * 0.56);
  EXPECT_THAT(by_object(scene, heat, "power"),
              testing::ElementsAre(DoubleNear(power, 1e-9), DoubleNear(-power, 1e-5), 0, 0));
  EXPECT_THAT(heat.temperature, Each(testing::AllOf(testing::Ge(300), testing::Lt(400))));
  EXPECT_THAT(heat.cut_off, testing::IsEmpty());

  conditions[0] = fixed("floor", 0.3, 300);
  const Heat still = thermal(scene, conditions, kFewThermalRays);
  EXPECT_THAT(still.power, Each(0));
  EXPECT_THAT(still.temperature, Each(DoubleNear(300, 1e-9)));
}

TEST_P(Thermal, ACavityTakesTheMeanTemperatureOfItsSurface) {
  auto parts = furnace();
  parts[2].second += unit_room().moved({0, 0, -2});
  const Heat heat = thermal(prepare(objects(parts)), kFurnace, kFewThermalRays);
  EXPECT_THAT(heat.cut_off, testing::ElementsAre(6, 7, 8, 9, 10, 11));
  EXPECT_NEAR(heat.temperature[6], 1094.67, 5);
}

TEST_P(Thermal, TheBottomOfABoxDoesNotLookThroughTheFloor) {
  const auto powers = [&](const Shape& box, std::optional<double> ambient) {
    auto parts = furnace();
    parts.emplace_back("box", box);
    const Scene scene = prepare(subdivide(objects(parts), 0.25));
    const Conditions conditions{fixed("floor", 0.9, 300), fixed("ceiling", 0.9, 300),
                                heated("sides", 0), fixed("box", 0.9, 400)};
    return by_object(scene, thermal(scene, conditions, {.ambient = ambient}), "power");
  };
  const Shape in_corner = cuboid({0, 0, 0}, {0.5, 0.5, 0.25});
  const Shape open_sides{{in_corner.faces[1], in_corner.faces[3], in_corner.faces[5]}};
  const double expected = powers(open_sides, std::nullopt)[3];
  EXPECT_NEAR(powers(in_corner, std::nullopt)[3], expected, 1e-3 * expected);
  EXPECT_NEAR(powers(in_corner, 0)[3], expected, 1e-3 * expected);
}

TEST_P(Thermal, TheOutsideOfAWallThatIsModelledTwiceRadiates) {
  const Scene scene = prepare(objects({{"in", unit_room()}, {"out", unit_room().reversed()}}));
  const Conditions conditions{fixed("in", 1, 300), fixed("out", 1, 300)};
  EXPECT_NEAR(thermal(scene, conditions, {.ambient = 0}).to_ambient,
              6 * kStefanBoltzmann * std::pow(300, 4), 1e-6);
}

TEST_P(Thermal, ACoveredPartOfAFaceExchangesNothing) {
  // Half of the plate lies under an insulated patch.
  const Scene scene = prepare(square(1) + patch({-0.5, -0.5, 0}, {0.5, 0, 0}, {0, 1, 0}));
  const Heat heat = thermal(scene, Conditions{fixed("0", 0.3, 500), heated("1", 0)},
                            {.ambient = 0, .exchange = {.rays = 1 << 16}});
  EXPECT_NEAR(heat.power[0] / (0.3 * kStefanBoltzmann * std::pow(500, 4)), 0.5, 2e-3);
}

TEST(ThermalErrors, NameTheSurfaces) {
  const auto refusal = [](const Mesh& mesh, const Conditions& conditions,
                          GroupBy by = GroupBy::object) -> std::string {
    try {
      static_cast<void>(thermal(Scene(mesh, {.backend = Backend::cpu}), conditions,
                                {.by = by, .exchange = {.rays = 256}}));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  auto parts = furnace();
  const Mesh cube = objects(parts);
  const auto with = [](const Conditions& more, Conditions conditions = kFurnace) {
    conditions.insert(conditions.end(), more.begin(), more.end());
    return conditions;
  };
  const Conditions ends{kFurnace[0], kFurnace[1]};
  EXPECT_THAT(refusal(cube, with({heated("roof", 0)})),
              HasSubstr("unknown in the scene: object 'roof'"));
  EXPECT_THAT(refusal(cube, with({heated("floor", 0)})), HasSubstr("repeat 'floor'"));
  EXPECT_THAT(refusal(cube, ends), HasSubstr("missing from the conditions: object 'sides'"));
  EXPECT_THAT(refusal(cube, with({{"sides"}}, ends)),
              HasSubstr("'sides' needs a temperature or a flux"));
  EXPECT_THAT(refusal(cube, with({{"sides", 1, 300, 0}}, ends)), HasSubstr("'sides' has both"));
  EXPECT_THAT(refusal(cube, with({fixed("sides", 1.1, 300)}, ends)),
              HasSubstr("emissivity of 1.1"));
  EXPECT_THAT(refusal(cube, with({fixed("sides", 1, -5)}, ends)), HasSubstr("temperature of -5"));
  EXPECT_THAT(refusal(cube, with({heated("sides", -1e6)}, ends)),
              HasSubstr("'sides' cannot take in"));
  EXPECT_THAT(refusal(cube, {heated("floor", 1), heated("ceiling", -1), heated("sides", 0)}),
              HasSubstr("'floor', 'ceiling', 'sides' to a fixed temperature"));
  EXPECT_THAT(refusal(objects({parts[0], parts[1]}), ends), HasSubstr("--ambient"));

  parts.emplace_back("cellar", unit_room().moved({0, 0, -2}));
  EXPECT_THAT(refusal(objects(parts), with({heated("cellar", 0)})),
              HasSubstr("joins 'cellar' to a fixed"));
}

TEST(ThermalErrors, NamesThatFitTwoGroupingsAreNotGuessed) {
  Mesh mesh = objects(furnace());
  mesh.groups = {{"floor", "ceiling", "sides"}, {0, 1, 1, 2, 2, 2}};
  EXPECT_THAT([&] { return thermal(Scene(mesh, {.backend = Backend::cpu}), kFurnace); },
              testing::ThrowsMessage<InputError>(HasSubstr("objects or groups")));
}

using ThermalOnGpu = GpuTest;

TEST_F(ThermalOnGpu, HasTheBitsOfTheCpu) {
  const Mesh mesh = subdivide(objects(furnace()), 0.1);
  EXPECT_EQ(thermal(Scene(mesh, {.backend = Backend::cuda}), kFurnace, kFewThermalRays).temperature,
            thermal(Scene(mesh, {.backend = Backend::cpu}), kFurnace, kFewThermalRays).temperature);
}

}  // namespace
}  // namespace rayface::test
