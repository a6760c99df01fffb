#include "rayface/check.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>

#include "shapes/dice.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
#include "support/generated.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

using Faces = std::vector<std::uint32_t>;
using testing::ElementsAre;
using testing::HasSubstr;

Faces faces_with(const CheckReport& report, Flaw flaw) {
  const auto found = std::ranges::find(report.findings, flaw, &Finding::flaw);
  Faces faces = found == report.findings.end() ? Faces() : found->faces;
  std::ranges::sort(faces);
  return faces;
}

/// Such as "reversed 3 4; bent 7".
std::string spelt_out(const CheckReport& report, bool with_notes = true) {
  std::string text;
  for (const Finding& finding : report.findings) {
    if (!finding.is_fault && !with_notes) continue;
    text += (text.empty() ? "" : "; ") + std::string(flaw_name(finding.flaw));
    for (const std::uint32_t face : faces_with(report, finding.flaw))
      text += " " + std::to_string(face);
  }
  return text;
}

CheckReport report_on(Mesh mesh) { return check(BackendTest::prepare(std::move(mesh))); }
std::string findings_in(Mesh mesh) { return spelt_out(report_on(std::move(mesh))); }
std::string faults_in(Mesh mesh) { return spelt_out(report_on(std::move(mesh)), false); }

/// The findings that `fixed_mesh` acts on.
std::string changes_in(Mesh mesh) {
  CheckReport report = report_on(std::move(mesh));
  std::erase_if(report.findings, [](const Finding& finding) {
    return finding.flaw > Flaw::reversed && finding.flaw != Flaw::duplicate;
  });
  return spelt_out(report);
}

/// Such as "reversed 3 4 5".
std::string with_faces(std::string flaw, std::size_t first, std::size_t count) {
  for (std::size_t face = first; face < first + count; ++face) flaw += " " + std::to_string(face);
  return flaw;
}

using Objects = std::vector<Shape>;

Shape joined(const Objects& objects) {
  return std::accumulate(objects.begin(), objects.end(), Shape());
}

/// Each shape is an object. Corners in one place have one vertex, as in most files.
Mesh as_objects(const Objects& objects) {
  Mesh mesh = joined(objects);
  for (const Shape& object : objects) {
    mesh.objects.of_face.insert(mesh.objects.of_face.end(), object.faces.size(),
                                mesh.objects.names.size());
    mesh.objects.names.push_back("bedroom " + std::to_string(mesh.objects.names.size()));
  }
  for (std::uint32_t& corner : mesh.corners) {
    corner = std::ranges::find(mesh.vertices, mesh.vertices[corner]) - mesh.vertices.begin();
  }
  return mesh;
}

Shape with_reversed(Shape shape, const Faces& faces) {
  for (const std::uint32_t face : faces) std::ranges::reverse(shape.faces[face]);
  return shape;
}

Shape without(Shape shape, std::size_t face) {
  shape.faces.erase(shape.faces.begin() + static_cast<std::ptrdiff_t>(face));
  return shape;
}

/// Each edge gets a vertex of its own on the way, so that no two faces share an edge.
Shape unwelded(const Shape& shape) {
  Dice dice(1);
  Shape split;
  for (const Polygon& face : shape.faces) {
    Polygon& corners = split.faces.emplace_back();
    for (std::size_t i = 0; i < face.size(); ++i) {
      const Vec3d edge = face[(i + 1) % face.size()] - face[i];
      corners.insert(corners.end(), {face[i], face[i] + edge * (0.5 + 0.3 * dice.number())});
    }
  }
  return split;
}

Shape l_shaped_room() {
  return prism({{0, 0, 0}, {4, 0, 0}, {4, 2, 0}, {2, 2, 0}, {2, 4, 0}, {0, 4, 0}}, 2.5).reversed();
}

Shape block() { return cuboid({0.3, 0.3, 0.2}, {0.6, 0.7, 0.5}); }

/// Low and wide, without a floor, so that its roof sees mostly ground from inside.
Shape shed_on_ground() { return without(cuboid({-4, -4, 0}, {4, 4, 1}), 4) + square(30); }

/// Copies of a shape in a grid.
Objects repeated(const Shape& shape, const Vec3d& step, int nx, int ny, int nz) {
  Objects copies;
  for (int i = 0; i < nx * ny * nz; ++i) {
    const std::array at{i % nx, i / nx % ny, i / nx / ny};
    copies.push_back(shape.moved({step.x * at[0], step.y * at[1], step.z * at[2]}));
  }
  return copies;
}

Objects storeys() { return repeated(cuboid({0, 0, 0}, {20, 30, 3}), {0, 0, 3}, 1, 1, 3); }
Objects panels() {
  return repeated(patch({0, 0, 0}, {10, 0, 0}, {0, 1.7, 1}), {0, 2.5, 0}, 1, 5, 1);
}

Objects on_ground(Objects objects, int cells = 1) {
  objects.push_back(square(120, 0, cells));
  return objects;
}

RAYFACE_BACKEND_SUITE(Check);

TEST_P(Check, FixLeavesSolidsThatTouchStackOverlapOrStandAlone) {
  const Shape house = cuboid({0, 0, 0}, {10, 10, 8});
  const Shape bottomless = without(house, 4);
  const std::vector<Objects> scenes{
      storeys(),
      repeated(house, {10, 10, 0}, 3, 3, 1),
      repeated(house, {10, 10, 8}, 3, 3, 3),
      repeated(house, {7, 6, 0}, 3, 2, 1),
      repeated(bottomless, {10, 10, 0}, 3, 3, 1),
      repeated(bottomless, {10, 10, 8}, 2, 1, 3),
      repeated(bottomless, {9.9, 9.9, 0}, 3, 3, 1),
      {cuboid({0, 0, 0}, {2, 0.6, 2})},
      {bottomless},
      {house, house.moved({10, 0, 8})},
      {house, cuboid({0, 0, 0}, {10, 10, 12})},
      {house, cuboid({2, 2, 2}, {5, 5, 8.2})},
      {house, patch({0, 0, 4}, {10, 0, 0}, {0, 10, 0})},
      {house, cuboid({4, 4, 3}, {6, 6, 5}).reversed()},
      {house, cuboid({1, 1, 0}, {9, 9, 7}).reversed(), cuboid({2, 2, 0}, {3, 3, 1})},
      {house, cuboid({-1, -1, 7.9}, {11, 11, 8.1})}};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    for (const Objects& scene : {scenes[i], on_ground(scenes[i]), on_ground(scenes[i], 12)}) {
      SCOPED_TRACE(testing::Message() << i << " with " << joined(scene).faces.size() << " faces");
      EXPECT_EQ(changes_in(as_objects(scene)), "");
      EXPECT_EQ(changes_in(joined(scene).tilted(i).rounded()), "") << "without names";
    }
  }
}

TEST_P(Check, FixLeavesOpenSheetsAndReportsBacksThatAreInView) {
  const Shape wall = patch({0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  const Shape awning = patch({0, -0.5, 1}, {1, 0, 0}, {0, 0.5, 0});
  const Shape slats = joined(repeated(square(0.5).moved({0.5, 0.5, 0.4}), {0, 0, 0.02}, 1, 1, 4));
  const Shape end_of_street = without(cuboid({0, 0, 0}, {4, 4, 3}), 4) +
                              patch({0, 0, 0}, {4, 0, 0}, {0, 4, 0}) +
                              patch({4, 0, 0}, {30, 0, 0}, {0, 4, 0});
  for (const Shape& scene : {joined(on_ground(panels())), slats, slats + unit_room(), end_of_street,
                             square(0.3, 0.99).moved({0.5, 0.5, 0}) + unit_room()}) {
    EXPECT_EQ(changes_in(scene), "") << scene.faces.size();
  }
  EXPECT_EQ(findings_in(as_objects(panels())), "thin_sheet 0 1 2 3");
  EXPECT_EQ(findings_in(square(1) + square(1, 1)), "thin_sheet 1");
  EXPECT_EQ(findings_in(wall + awning), "thin_sheet 1");
}

TEST_P(Check, FixLeavesGeneratedRoomsAndSites) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    for (const Variant& variant : {Variant(), any_variant(seed)}) {
      for (const auto generate : {generated_rooms, generated_site}) {
        const Scene scene = prepare(generate(seed, variant).mesh());
        const CheckReport report = check(scene);
        SCOPED_TRACE(testing::Message()
                     << (generate == generated_site ? "site " : "rooms ") << seed);
        EXPECT_EQ(fixed_mesh(scene, report).corners, scene.mesh().corners);
        for (const Flaw flaw : {Flaw::hole, Flaw::opening, Flaw::thin_sheet, Flaw::bent}) {
          EXPECT_EQ(faces_with(report, flaw), Faces()) << flaw_name(flaw);
        }
      }
    }
  }
}

TEST_P(Check, StackedSolidsHideTheirSlabsAndHaveNoThinSheets) {
  EXPECT_EQ(faults_in(as_objects(on_ground(storeys()))), "hidden 4 5 10 11 16");
  EXPECT_EQ(faults_in(joined(on_ground(storeys()))), "hidden 4 5 10 11 16");
}

TEST_P(Check, FaultsAmongSolidsThatTouchAreMended) {
  const Objects street = on_ground(repeated(cuboid({0, 0, 0}, {10, 10, 8}), {10, 0, 0}, 3, 1, 1));
  for (const Objects& sound : {street, on_ground(storeys())}) {
    for (std::uint32_t face = 0; face < 6; ++face) {
      Objects scene = sound;
      scene[1] = with_reversed(scene[1], {face});
      EXPECT_EQ(changes_in(as_objects(scene)), with_faces("reversed", 6 + face, 1));
    }
    Objects scene = sound;
    scene[1] = scene[1].reversed();
    EXPECT_EQ(changes_in(as_objects(scene)), with_faces("reversed", 6, 6));
    scene[1] = with_reversed(sound[1], {2});
    EXPECT_EQ(changes_in(joined(scene)), "reversed 8");
  }
}

TEST_P(Check, AFaceThatDisagreesWithAnOpenSurfaceIsTurned) {
  EXPECT_EQ(findings_in(with_reversed(square(1, 0, 3), {0})), "reversed 0");
  EXPECT_EQ(faults_in(with_reversed(without(unit_room(), 0), {1})), "reversed 1");
  EXPECT_EQ(faults_in(unwelded(with_reversed(without(unit_room(), 0), {1}))), "reversed 1");
}

TEST_P(Check, ARoomOnTheGroundIsNoInvertedSolidIfItHoldsSomething) {
  EXPECT_EQ(changes_in(unit_room() + block() + square(10)), "");
  EXPECT_EQ(changes_in(unit_room() + square(0.05).moved({0.5, 0.5, 0}) + square(10)), "");
  EXPECT_EQ(changes_in(unit_room() + square(10)), with_faces("reversed", 0, 6));
}

TEST_P(Check, CleanScenesHaveNoFaults) {
  for (const char* name : kSampleScenes) EXPECT_EQ(faults_in(sample_scene(name)), "") << name;
  const Shape sheet = patch({0.2, 0.2, 0.5}, {0.5, 0, 0}, {0, 0.5, 0}, 3);
  const std::vector<Shape> scenes{l_shaped_room().tilted(1).rounded(),
                                  unit_room(4).fanned().scaled(1e-5).moved({1, 2, 3}),
                                  unit_room() + block(),
                                  unit_room() + without(block().moved({0, 0, -0.2}), 4),
                                  unit_room() + sheet + sheet.reversed(),
                                  unit_room() + sheet + sheet.fanned().reversed(),
                                  unit_room(2) + unit_room(2).reversed(),
                                  unit_room() + unit_room().moved({1, 0, 0}),
                                  sphere(1, 8) + sphere(2, 8).reversed(),
                                  sphere(1, 8) + sphere(1, 8).moved({3, 0, 0}),
                                  l_shaped_room().reversed(),
                                  square(1),
                                  square(1) + square(1, 0.01).reversed(),
                                  shed_on_ground()};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    EXPECT_EQ(faults_in(scenes[i]), "") << i;
    EXPECT_EQ(faults_in(unwelded(scenes[i])), "") << i << " unwelded";
  }
}

TEST_P(Check, OneReversedFaceOfAnLShapedRoomIsNamedAndNoOther) {
  for (std::uint32_t face = 0; face < 8; ++face) {
    const Shape room = with_reversed(l_shaped_room(), {face});
    EXPECT_EQ(findings_in(room), "reversed " + std::to_string(face));
    EXPECT_EQ(findings_in(unwelded(room)), "reversed " + std::to_string(face));
  }
}

TEST_P(Check, ReversedFacesOfSolidsAreNamed) {
  for (const auto& weld : {+[](const Shape& shape) { return shape; }, &unwelded}) {
    EXPECT_EQ(faults_in(weld(with_reversed(block(), {2}))), "reversed 2");
    EXPECT_EQ(faults_in(weld(with_reversed(shed_on_ground(), {1}))), "reversed 1");
    EXPECT_EQ(faults_in(weld(with_reversed(shed_on_ground(), {4}))), "reversed 4");
    EXPECT_EQ(faults_in(weld(block().reversed() + unit_room())), "reversed 0 1 2 3 4 5");
  }
  EXPECT_EQ(faults_in(with_reversed(shed_on_ground(), {0, 1, 2, 3, 4})), "reversed 0 1 2 3 4");
}

TEST_P(Check, RandomlyReversedFacesAreAllFoundAndStayMended) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Shape room = (unit_room(3) + sphere(0.2, 4).moved({0.5, 0.5, 0.5})).fanned().tilted(seed);
    Dice dice(seed);
    Faces reversed;
    for (std::uint32_t face = 0; face < room.faces.size(); ++face) {
      if (dice.number() > 0.5) reversed.push_back(face);
    }
    const Shape spoilt = with_reversed(room, reversed);
    const Scene scene = prepare(seed % 2 == 0 ? spoilt : unwelded(spoilt));
    const CheckReport report = check(scene, {.seed = seed});
    EXPECT_EQ(faces_with(report, Flaw::reversed), reversed) << seed;
    EXPECT_EQ(findings_in(fixed_mesh(scene, report)), "") << seed;
  }
}

TEST_P(Check, AMendedTangleHasNothingLeftToTurn) {
  // Blocks that touch or cut into each other, with a third of their faces reversed.
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Dice dice(seed);
    const auto step = [&] { return std::round(4 + 3 * dice.number()) / 10; };
    Shape room = unit_room();
    for (int i = 0; i < 24; ++i) {
      room = room + cuboid({0, 0, 0}, {0.2, 0.1, 0.2}).moved({step(), step(), step()});
    }
    for (Polygon& face : room.faces) {
      if (dice.number() > 1.0 / 3) std::ranges::reverse(face);
    }
    const Scene scene = prepare(room);
    const CheckReport report = check(scene);
    EXPECT_GT(faces_with(report, Flaw::reversed).size(), 30) << seed;
    EXPECT_EQ(faces_with(report_on(fixed_mesh(scene, report)), Flaw::reversed), Faces()) << seed;
  }
}

TEST_P(Check, WhatHidesBehindReversedFacesIsFoundAtOnce) {
  const Shape sunken = block().moved({0, 0, -0.2}).reversed();
  EXPECT_THAT(faces_with(report_on(sunken + unit_room()), Flaw::hidden), ElementsAre(4));
}

TEST_P(Check, AnOutwardShellIsARoomIfItHasFurnitureOrALamp) {
  const Shape shell = unit_room().reversed();
  const Shape standing = block().moved({0, 0, -0.2});
  const std::string inside_out = with_faces("inside_out", 0, 6);
  EXPECT_EQ(findings_in(as_objects({shell})), with_faces("outward", 0, 6));
  EXPECT_EQ(findings_in(shell + block()), inside_out);
  EXPECT_EQ(findings_in(unwelded(shell + block())), inside_out);
  EXPECT_EQ(changes_in(shell + standing), inside_out);
  EXPECT_EQ(changes_in(shell + without(standing, 4)), inside_out);
  EXPECT_EQ(changes_in(shell + standing.reversed()),
            inside_out + "; " + with_faces("reversed", 6, 6));
  EXPECT_EQ(findings_in(shell + block().reversed()), with_faces("outward", 0, 6));
  EXPECT_EQ(spelt_out(check(prepare(shell, {.flip = true}))), "");
  EXPECT_EQ(spelt_out(check(prepare(shell + block()), {.two_sided = true})), "");

  Mesh lit = shell + square(0.1, 1).reversed().moved({0.5, 0.5, 0});
  lit.materials = {{"paint", "lamp"}, {0, 0, 0, 0, 0, 0, 1}};
  lit.material_library = {{"lamp", {}, {1, 1, 1}}};
  EXPECT_EQ(findings_in(lit), inside_out + "; inset 6");
}

TEST_P(Check, TheSampleRoomIsMendedIfAllOfItIsInsideOut) {
  const Mesh room = sample_scene("room");
  const Scene flipped = prepare(room, {.flip = true});
  EXPECT_EQ(fixed_mesh(flipped, check(flipped)).corners, room.corners);
}

TEST_P(Check, AHoleIsNamedByTheFacesAroundIt) {
  const CheckReport report = report_on(without(unit_room(3), 4));
  EXPECT_EQ(spelt_out(report), "hole 1 3 4 6");
  EXPECT_NEAR(report.findings.at(0).share, 1.0 / 54, 0.005);
  EXPECT_EQ(findings_in(without(unit_room(), 0)), "opening 1 2 3 4");
}

TEST_P(Check, ACrackIsAHoleButATJunctionIsNot) {
  const auto room_with_gap = [](double gap) {
    return without(unit_room(), 5) + patch({0, 0, 1}, {0, 1, 0}, {0.5, 0, 0}) +
           patch({0.5 + gap, 0, 1}, {0, 1, 0}, {0.5 - gap, 0, 0});
  };
  EXPECT_EQ(findings_in(room_with_gap(0).tilted(2).rounded()), "");
  EXPECT_THAT(faces_with(report_on(room_with_gap(1e-4)), Flaw::hole),
              testing::IsSupersetOf({5, 6}));
}

TEST_P(Check, ADuplicateIsNamedWithItsOriginalWhereverItStarts) {
  Shape room = unit_room();
  const Polygon wall = room.faces[2];
  room.faces.push_back({wall[1], wall[2], wall[3], wall[0]});
  const CheckReport report = report_on(room);
  EXPECT_EQ(spelt_out(report), "duplicate 6");
  EXPECT_THAT(report.findings.at(0).others, ElementsAre(2));
}

TEST_P(Check, ASolidThatIsRepeatedIsADuplicate) {
  EXPECT_EQ(findings_in(block() + block() + unit_room()), with_faces("duplicate", 6, 6));
  EXPECT_EQ(findings_in(square(1) + square(1)), "duplicate 1");
}

TEST_P(Check, ACopyWithOtherNamesIsNoDuplicate) {
  Mesh mesh = unit_room(2) + face_through(unit_room(2).faces[20]);
  mesh.materials = {{"paint", "lamp"}, Faces(25)};
  mesh.materials.of_face[24] = 1;
  EXPECT_EQ(findings_in(mesh), "hidden 20; inset 24");
  EXPECT_EQ(changes_in(as_objects({square(1), square(1)})), "");
}

TEST_P(Check, OverlapsAreFaultsUnlessTheyAreInsetsOfAnotherName) {
  EXPECT_EQ(findings_in(square(1) + square(0.9).moved({0.93, 0, 0})), "overlapping 1");
  EXPECT_EQ(findings_in(square(1) + square(1).fanned()), "overlapping 1 2; hidden 0");
  EXPECT_EQ(findings_in(square(1) + square(1).moved({1, 0, 0})), "");
  Mesh lamp = unit_room() + square(0.01).moved({0.5, 0.5, 0});
  EXPECT_EQ(findings_in(lamp), "overlapping 6");
  lamp.materials = {{"paint", "lamp"}, {0, 0, 0, 0, 0, 0, 1}};
  EXPECT_EQ(findings_in(lamp), "inset 6");
}

TEST_P(Check, BentFacesAndThoseWithoutAreaAreNamed) {
  const auto lifted = [](double z) {
    return face_through({{0, 0, 0}, {1, 0, 0}, {1, 1, z}, {0, 1, 0}});
  };
  const Shape line = face_through({{0, 0, 0}, {1, 1, 1}, {2, 2, 2}});
  EXPECT_EQ(findings_in(lifted(0.02) + line + line), "bent 0; no_area 1 2");
  EXPECT_EQ(findings_in(lifted(0.001)), "");
  EXPECT_EQ(findings_in(line), "no_area 0");
}

TEST_P(Check, HiddenFacesAreNamed) {
  const Shape core = cuboid({0.4, 0.4, 0.3}, {0.5, 0.5, 0.4});
  EXPECT_EQ(findings_in(core + block() + unit_room()), "hidden 0 1 2 3 4 5");
  EXPECT_EQ(findings_in(block().moved({0, 0, -0.2}) + unit_room()), "hidden 4");
}

TEST_P(Check, ASheetThatIsSeenFromBothSidesIsNotTurned) {
  EXPECT_EQ(findings_in(square(0.5).moved({0.5, 0.5, 0.5}) + unit_room()), "thin_sheet 0");
  EXPECT_EQ(findings_in(square(1, 1) + square(10)), "thin_sheet 0");
}

TEST_P(Check, ItsTableGivesEachFacesGravestFlawAndEachSurfacesCounts) {
  Mesh mesh = with_reversed(unit_room(), {1}) + face_through(unit_room().faces[3]);
  mesh.objects = {{"a", "b"}, {0, 0, 0, 1, 1, 1, 1}};
  const Scene scene = prepare(mesh);
  const CheckReport report = check(scene);
  const Table faces = check_table(scene, report);
  const Text& flaws = std::get<Text>(faces["flaw"]);
  EXPECT_THAT((std::array{flaws[0], flaws[1], flaws[6]}), ElementsAre("", "reversed", "duplicate"));
  EXPECT_EQ(std::get<Values<std::int64_t>>(faces["other"])[6], 3);
  const Table objects = check_table(scene, report, GroupBy::object);
  EXPECT_THAT(std::get<Values<std::uint64_t>>(objects["reversed"]).view(), ElementsAre(1, 0));
  EXPECT_THROW((void)check_table(prepare(square(1)), report), InputError);
}

using CheckOnGpu = GpuTest;

TEST_F(CheckOnGpu, GivesTheReportOfTheCpu) {
  const Mesh tangle = unit_room(4).scaled(4).moved({-2, -2, -2}) + scattered(2000, 0.5, 1);
  const auto on = [&](Backend backend) {
    return spelt_out(check(Scene(tangle, {.backend = backend})));
  };
  EXPECT_THAT(on(Backend::cpu), HasSubstr("thin_sheet"));
  EXPECT_EQ(on(Backend::cuda), on(Backend::cpu));
}

TEST(CheckOnThreads, GivesTheSameReport) {
  const Mesh tangle = unit_room(8) + scattered(500, 0.5, 1);
  const auto on = [&](unsigned threads) {
    return spelt_out(check(Scene(tangle, {.backend = Backend::cpu, .threads = threads})));
  };
  EXPECT_NE(on(1), "");
  EXPECT_EQ(on(0), on(1));
}

}  // namespace
}  // namespace rayface::test
