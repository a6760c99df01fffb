#include "rayface/check.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "shapes/dice.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"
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

RAYFACE_BACKEND_SUITE(Check);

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

TEST_P(Check, ReversedFacesOfObjectsAndPlatesAreNamed) {
  for (const auto& weld : {+[](const Shape& shape) { return shape; }, &unwelded}) {
    EXPECT_EQ(faults_in(weld(with_reversed(block(), {2}))), "reversed 2");
    EXPECT_EQ(faults_in(weld(with_reversed(shed_on_ground(), {1}))), "reversed 1");
    EXPECT_EQ(faults_in(weld(with_reversed(shed_on_ground(), {4}))), "reversed 4");
    EXPECT_EQ(faults_in(weld(block().reversed() + unit_room())), "reversed 0 1 2 3 4 5");
    EXPECT_EQ(faults_in(weld(square(1) + square(1, 1))), "reversed 1");
    EXPECT_EQ(faults_in(weld(square(1) + patch({-0.5, -0.5, 0}, {1, 0, 0}, {0, 0, 1}))),
              "reversed 1");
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
  int missed_at_first = 0;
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
    const auto left_by = [&](bool recheck) {
      const Scene mended = prepare(fixed_mesh(scene, check(scene, {.recheck = recheck})));
      return faces_with(check(mended, {.recheck = false}), Flaw::reversed);
    };
    EXPECT_EQ(left_by(true), Faces()) << seed;
    missed_at_first += static_cast<int>(left_by(false).size());
  }
  EXPECT_GT(missed_at_first, 0);
}

TEST_P(Check, WhatHidesBehindReversedFacesIsFoundAtOnce) {
  const Shape sunken = block().moved({0, 0, -0.2}).reversed();
  EXPECT_THAT(faces_with(report_on(sunken + unit_room()), Flaw::hidden), ElementsAre(4));
}

TEST_P(Check, AnOutwardShellIsARoomIfItHasFurnitureOrARoomsNames) {
  const Shape shell = unit_room().reversed();
  EXPECT_EQ(findings_in(shell), "outward 0 1 2 3 4 5");
  EXPECT_EQ(findings_in(shell + block()), "inside_out 0 1 2 3 4 5");
  EXPECT_EQ(findings_in(unwelded(shell + block())), "inside_out 0 1 2 3 4 5");
  Mesh named = shell;
  named.groups = {{"Walls", "Ceiling"}, {0, 0, 0, 0, 0, 1}};
  EXPECT_EQ(findings_in(named), "inside_out 0 1 2 3 4 5");
  EXPECT_EQ(spelt_out(check(prepare(named, {.flip = true}))), "");
  EXPECT_EQ(spelt_out(check(prepare(named), {.two_sided = true})), "");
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
