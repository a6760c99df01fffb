#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "picture/lens.hpp"
#include "rayface/error.hpp"
#include "rayface/picture.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using picture::as_vector;
using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::ThrowsMessage;

RAYFACE_BACKEND_SUITE(Render);
using RenderGpu = GpuTest;

/// Too small for a legend, so the scene fills it.
constexpr int kSize = 96;
constexpr Colour kWhite{255, 255, 255};

/// A field `v` that is a function of each face's centre. It serves as numbers and as grey light.
Table field_of(const Shape& shape, const std::function<double(const Vec3d&)>& value) {
  std::vector<double> values;
  values.reserve(shape.faces.size());
  for (const Polygon& face : shape.faces) {
    values.push_back(
        value(std::accumulate(face.begin(), face.end(), Vec3d{}) * (1.0 / face.size())));
  }
  const Values<double> column(std::move(values));
  Table table;
  for (const char* name : {"v", "light_r", "light_g", "light_b"}) table.add(name, column);
  return table;
}

double one(const Vec3d& /*centre*/) { return 1; }

PictureOptions small(const std::string& field, const View& view = {.up = Up::z}) {
  return {.field = field, .view = view, .width = kSize, .height = kSize};
}

/// Straight down on the square from -1 to 1 at z = 0, which then fills the picture.
const View kPlan{Camera{{0, 0, 1}, Point{0, 0, 0}, 90}, false, Up::z};

Colour at(const Picture& picture, int x, int y = kSize / 2) {
  return picture.pixels[y * picture.width + x];
}

double share_of(const Picture& picture, const std::function<bool(Colour)>& holds) {
  return static_cast<double>(std::ranges::count_if(picture.pixels, holds)) / picture.pixels.size();
}

/// The top of the colour bar, however it is shaded.
bool is_yellow(Colour colour) { return colour[0] > 2 * colour[2] && colour[1] > 100; }

Shape furnished_room() {
  return cuboid({0, 0, 0}, {5, 4, 2.6}).reversed() + cuboid({1, 1, 0}, {2, 2, 0.8}) +
         cuboid({3, 2.5, 0}, {4.5, 3.5, 0.5}) + sphere(0.4, 8).moved({3, 1.2, 0.4});
}

bool is_within(const Point& point, const Vec3d& low, const Vec3d& high) {
  return smallest(as_vector(point) - low) > 0 && smallest(high - as_vector(point)) > 0;
}

TEST_P(Render, FramesAnObjectWholeInAnyUnitAndPlace) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    const Shape box = cuboid({0, 0, 0}, {2, 1, 1}).moved({5e5, 5e6, 0}).scaled(unit);
    const Picture picture = render(prepare(box), field_of(box, one), small("v"));
    EXPECT_GT(share_of(picture, is_yellow), 0.3) << unit;
    for (int i = 0; i < kSize; ++i) {
      EXPECT_THAT((std::array{at(picture, 0, i), at(picture, kSize - 1, i), at(picture, i, 0),
                              at(picture, i, kSize - 1)}),
                  testing::Each(kWhite));
    }
  }
}

TEST_P(Render, FramesWhatStandsOnAHugeGround) {
  for (const int cells : {1, 50}) {
    const Shape site = square(1e4, 0, cells) + cuboid({3, 3, 0}, {5, 4, 2});
    const Table height = field_of(site, [](const Vec3d& centre) { return centre.z > 0 ? 1 : 0; });
    const Picture picture = render(prepare(site), height, small("v"));
    EXPECT_GT(share_of(picture, is_yellow), 0.08) << cells;
    EXPECT_GT(picture.view.camera->position[2], 2) << cells;
  }
}

TEST_P(Render, IsNotMisledByAStrayFace) {
  const Shape parts = sphere(1, 8) + patch({900, 0, 0}, {0, 0.01, 0}, {0, 0, 0.01});
  EXPECT_GT(share_of(render(prepare(parts), field_of(parts, one), small("v")), is_yellow), 0.4);
}

TEST_P(Render, LooksIntoAClosedRoom) {
  const Shape room = furnished_room();
  const View view = render(prepare(room), field_of(room, one), small("v", {})).view;
  EXPECT_EQ(view.up, Up::z);
  EXPECT_TRUE(view.cutaway || is_within(view.camera->position, {0, 0, 0}, {5, 4, 2.6}));
}

TEST_P(Render, CutsAwayAWallOfABareRoom) {
  EXPECT_TRUE(render(prepare(unit_room()), field_of(unit_room(), one), small("v")).view.cutaway);
}

TEST_P(Render, StandsInsideARoomWithThickWalls) {
  const Shape house = furnished_room() + cuboid({-0.3, -0.3, -0.3}, {5.3, 4.3, 2.9});
  const View view = render(prepare(house), field_of(house, one), small("v")).view;
  EXPECT_TRUE(is_within(view.camera->position, {0, 0, 0}, {5, 4, 2.6}));
}

TEST_P(Render, SeesTheCornellBoxFromItsOpenSide) {
  const Scene box = prepare(sample_scene("cornell_box"));
  Table fields;
  fields.add("area", Values<double>::borrow(box.areas()));
  const View view = render(box, fields, small("area", {})).view;
  EXPECT_EQ(view.up, Up::y);
  EXPECT_FALSE(view.cutaway);
  EXPECT_TRUE(is_within(view.camera->position, {260, 260, -2000}, {290, 290, -500}));
}

TEST_P(Render, MakesTheSamePictureFromTheViewThatItChose) {
  const Shape room = furnished_room();
  const Table fields = field_of(room, [](const Vec3d& centre) { return centre.x; });
  const Picture chosen = render(prepare(room), fields, small("v"));
  EXPECT_EQ(render(prepare(room, {.threads = 1}), fields, small("v", chosen.view)).pixels,
            chosen.pixels);
}

TEST_P(Render, ChoosesOneViewWhateverTheNumbers) {
  const Shape room = furnished_room();
  const auto position = [&](double way) {
    const Table half =
        field_of(room, [&](const Vec3d& at) { return way * (at.x - 2.5) > 0 ? 1 : 0; });
    return render(prepare(room), half, small("v")).view.camera->position;
  };
  EXPECT_EQ(position(1), position(-1));
}

TEST_P(Render, PutsEastToTheRightAndNorthAtTheTop) {
  const Shape floor = square(2, 0, 2);
  const Table north_east =
      field_of(floor, [](const Vec3d& centre) { return centre.x > 0 && centre.y > 0 ? 1 : 0; });
  const Picture picture = render(prepare(floor), north_east, small("v", kPlan));
  EXPECT_TRUE(is_yellow(at(picture, 3 * kSize / 4, kSize / 4)));
  EXPECT_NEAR(share_of(picture, is_yellow), 0.25, 0.02);
}

TEST_P(Render, PaintsEachSideWithItsOwnRow) {
  const Scene sheet = prepare(square(2));
  Table sides;
  sides.add("v", Values(std::vector<double>{0, 1}));
  PictureOptions options = small("v", kPlan);
  options.range = {0, 1};
  EXPECT_EQ(share_of(render(sheet, sides, options), is_yellow), 0);
  options.view.camera->position = {0, 0, -1};
  EXPECT_EQ(share_of(render(sheet, sides, options), is_yellow), 1);
}

TEST_P(Render, GivesASlantedEdgeManyShades) {
  const Shape wedge = face_through({{-2, -2, 0}, {0, -2, 0}, {0.05, 2, 0}, {-2, 2, 0}});
  const Picture picture = render(prepare(wedge), field_of(wedge, one), small("light", kPlan));
  EXPECT_GE(std::set(picture.pixels.begin(), picture.pixels.end()).size(), 7);
}

TEST_P(Render, SmoothsLightAcrossPatches) {
  const Shape floor = square(2, 0, 8);
  const Table ramp = field_of(floor, [](const Vec3d& centre) { return 1.5 + centre.x; });
  const Picture picture = render(prepare(floor), ramp, small("light", kPlan));
  EXPECT_GT(at(picture, kSize - 1)[0] - at(picture, 0)[0], 60);
  for (int x = 1; x < kSize; ++x) {
    EXPECT_THAT(at(picture, x)[0] - at(picture, x - 1)[0], AllOf(Ge(0), Le(2))) << x;
  }
}

TEST_P(Render, KeepsLightFromCrossingACreaseAStepOrAChangeOfMaterial) {
  const Shape left = patch({-2, -2, 0}, {2, 0, 0}, {0, 4, 0});
  const Shape crease = left + patch({0, -2, 0}, {2, 0, 2}, {0, 4, 0});
  const Shape step = left + patch({-0.5, -2, -0.1}, {3, 0, 0}, {0, 4, 0});
  Mesh two_materials = left + left.moved({2, 0, 0});
  two_materials.materials = {{"dark", "bright"}, {0, 1}};
  const Table fields = field_of(step, [](const Vec3d& centre) { return centre.x < 0 ? 1 : 3; });

  for (const Mesh& mesh : {Mesh(crease), Mesh(step), two_materials}) {
    const Picture picture = render(prepare(mesh), fields, small("light", kPlan));
    EXPECT_EQ(at(picture, kSize / 2 - 2), at(picture, 0));
    EXPECT_GT(at(picture, kSize / 2 + 1)[0], at(picture, 0)[0] + 40);
  }
}

TEST_P(Render, DoesNotDarkenPatchesThatAreHalfCovered) {
  // The lid hides one column of patches and half of the next.
  const Shape floor = square(2, 0, 4) + patch({-1, -1, 0.1}, {0.75, 0, 0}, {0, 2, 0});
  const auto covered = [](const Vec3d& centre) {
    return centre.z > 0 ? 0 : std::clamp(-2 * centre.x, 0.0, 1.0);
  };
  PictureOptions options = small("light", kPlan);
  options.covered = std::get<Values<double>>(field_of(floor, covered)["v"]);
  const Table light = field_of(floor, [&](const Vec3d& centre) { return 1 - covered(centre); });
  const Picture picture = render(prepare(floor), light, options);
  for (int x = 0; x < kSize; ++x) EXPECT_NEAR(at(picture, x)[0], at(picture, 0)[0], 1) << x;
}

TEST_P(Render, ExposesForTheRoomHoweverBrightTheLampOrTheUnit) {
  Mesh mesh = square(2) + square(0.4);
  mesh.materials = {{"ceiling", "lamp"}, {0, 1}};
  const Scene scene = prepare(mesh);
  for (const auto& [room, lamp] : {std::pair(1.0, 100.0), {1.0, 1e12}, {1e-9, 1e-5}}) {
    Table fields;
    for (const char* name : {"light_r", "light_g", "light_b"}) {
      fields.add(name, Values(std::vector{room, lamp}));
    }
    const Picture picture = render(scene, fields, small("light", kPlan));
    EXPECT_THAT(at(picture, kSize / 2 - 12)[0], AllOf(Ge(150), Le(200)));
    EXPECT_EQ(at(picture, kSize / 2), kWhite);
  }
}

TEST_P(Render, PaintsNamedFacesAndLeavesTheRestGrey) {
  Table fields;
  fields.add("flaw", Text{Values(std::vector<std::string>{"", "reversed"}),
                          Values(std::vector<std::uint32_t>{0, 0, 1, 0})});
  PictureOptions options = small("flaw", kPlan);
  options.width = options.height = kMinPictureSize;
  const Picture picture = render(prepare(square(2, 0, 2)), fields, options);
  EXPECT_NEAR(share_of(picture, [](Colour colour) { return colour[0] == colour[2]; }), 0.75, 0.02);
}

TEST_P(Render, RefusesFieldsAndOptionsThatDoNotFit) {
  const Scene scene = prepare(square(2));
  const Table fields = field_of(square(2), one);
  const auto refuses = [&](const Table& table, const PictureOptions& options, const char* cause) {
    EXPECT_THAT([&] { static_cast<void>(render(scene, table, options)); },
                ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses(field_of(square(2, 0, 2), one), small("v"), "4 rows");
  refuses(fields, small("heat"), "heat");
  refuses(fields, {.field = "v", .width = 10}, "pixels");
  refuses(fields, {.field = "v", .range = std::array{1.0, 1.0}}, "colour bar");
  refuses(fields, small("v", {Camera{{1, 2, 3}, Point{1, 2, 3}}}), "own position");
  refuses(fields, {.field = "light", .covered = Values(std::vector<double>(3))}, "covered");
}

TEST_F(RenderGpu, MakesThePictureThatTheCpuMakes) {
  const Shape room = furnished_room() + scattered(500, 0.2, 1).moved({2, 2, 1.3});
  const Table fields = field_of(room, [](const Vec3d& centre) { return centre.x; });
  for (const char* field : {"v", "light"}) {
    const PictureOptions options{.field = field, .width = 400, .height = 301};
    EXPECT_TRUE(render(Scene(room, {.backend = Backend::cuda}), fields, options).pixels ==
                render(Scene(room, {.backend = Backend::cpu}), fields, options).pixels);
  }
}

}  // namespace
}  // namespace rayface::test
