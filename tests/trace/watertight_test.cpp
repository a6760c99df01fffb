// No ray is lost, and none hits what it cannot reach.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/backends.hpp"
#include "support/counting.hpp"
#include "support/files.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(HeavyClosedMesh);
RAYFACE_BACKEND_SUITE(OpenMesh);
RAYFACE_BACKEND_SUITE(OddFace);
using GpuHeavyCount = GpuTest;

Counts count_in_all(const Mesh& mesh, std::uint64_t rays, bool two_sided = false) {
  return count(BackendTest::prepare(mesh),
               {.rays = rays / mesh.face_count() + 1, .two_sided = two_sided});
}

testing::AssertionResult holds_every_ray(const Mesh& mesh) {
  return all_end_on_fronts(count_in_all(mesh, BackendTest::on_gpu() ? 1'000'000'000 : 300'000));
}

Polygon l_outline() { return {{2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 0, 0}, {2, 0, 0}}; }

TEST_P(HeavyClosedMesh, Cube) {
  EXPECT_TRUE(holds_every_ray(unit_room()));
  EXPECT_TRUE(holds_every_ray(unit_room(9).fanned()));
}

TEST_P(HeavyClosedMesh, Sphere) {
  EXPECT_TRUE(holds_every_ray(sphere(1, 5).reversed()));
  EXPECT_TRUE(holds_every_ray(sphere(1, 40).reversed().fanned().tilted(1).rounded()));
}

TEST_P(HeavyClosedMesh, TiltedBoxRoundedToSixDecimals) {
  for (const int cells : {1, 2, 7, 30}) {
    const Shape room = cuboid({0, 0, 0}, {3, 2, 1}, cells).reversed();
    EXPECT_TRUE(holds_every_ray(room.tilted(cells).rounded())) << cells;
  }
}

TEST_P(HeavyClosedMesh, SharpWedge) {
  for (const double degrees : {10.0, 1.0, 0.1}) {
    const double opening = std::tan(degrees * std::numbers::pi / 180);
    const Shape wedge = prism({{0, 0, 0}, {1, 0, 0}, {1, opening, 0}}, 1).reversed();
    EXPECT_TRUE(holds_every_ray(wedge)) << degrees;
    EXPECT_TRUE(holds_every_ray(wedge.tilted(1).rounded())) << degrees << ", tilted";
  }
}

TEST_P(HeavyClosedMesh, BentQuads) {
  for (const double bend : {1e-5, 1e-3, 3e-2}) {
    const auto warp = [&](const Vec3d& p) {
      return p +
             Vec3d{std::sin(40 * p.y * p.z), std::sin(50 * p.z * p.x), std::sin(60 * p.x * p.y)} *
                 bend;
    };
    EXPECT_TRUE(holds_every_ray(unit_room(4).mapped(warp))) << bend;
  }
}

TEST_P(HeavyClosedMesh, LowWideRoom) {
  EXPECT_TRUE(holds_every_ray(cuboid({0, 0, 0}, {100, 100, 0.1}).reversed().tilted(1)));
}

TEST_P(HeavyClosedMesh, LShapedRoom) {
  EXPECT_TRUE(holds_every_ray(prism(l_outline(), 1).reversed().tilted(1).rounded()));
}

TEST_P(HeavyClosedMesh, FurnishedRoom) { EXPECT_TRUE(holds_every_ray(sample_scene("room"))); }

/// A closed shape from z = 0 to 1 that faces inward. Its rings have these radii along x and y.
Shape spindle(int sides, Vec3d bottom, Vec3d top) {
  const auto corner = [&](const Vec3d& radii, int i, double z) {
    const double angle = 2 * std::numbers::pi * (i % sides) / sides;
    return Vec3d{radii.x * std::cos(angle), radii.y * std::sin(angle), z};
  };
  Shape shape;
  for (int i = 0; i < sides; ++i) {
    const Vec3d a = corner(bottom, i, 0);
    const Vec3d b = corner(bottom, i + 1, 0);
    shape += face_through({{0, 0, 0}, a, b}) + face_through({a, corner(top, i + 1, 1), b});
    if (top.x == 0) continue;
    shape += face_through({a, corner(top, i, 1), corner(top, i + 1, 1)}) +
             face_through({{0, 0, 1}, corner(top, i + 1, 1), corner(top, i, 1)});
  }
  return shape;
}

/// Tubes, needles, ribbons and flat fans whose length is `aspect` times their width.
std::vector<Shape> thin_shapes(double aspect) {
  const Vec3d round = splat(0.5 / aspect);
  const auto flattened = [&](const Vec3d& p) { return Vec3d{p.x, p.y, p.z / aspect}; };
  return {
      spindle(3, round, round),
      spindle(64, round, round),
      spindle(16, round, {}),
      spindle(12, round.with(0, 0.5 / std::sqrt(aspect)), round.with(0, 0.5 / std::sqrt(aspect))),
      spindle(100, splat(0.5), {}).mapped(flattened),
      unit_room().mapped(flattened)};
}

/// Each shape level, tilted, and tilted in a corner of a site a thousand times its length.
void expect_thin_shapes_hold(std::uint64_t rays_in_all) {
  const Shape site = square(1000, -2, 8).reversed();
  const std::array aspects{1e2, 1e3, 1e4, 1e5, 1e6};
  const std::uint64_t rays = rays_in_all / (aspects.size() * thin_shapes(1).size() * 3);
  for (const double aspect : aspects) {
    for (int kind = 0; const Shape& shape : thin_shapes(aspect)) {
      SCOPED_TRACE(testing::Message() << "shape " << kind++ << " of aspect " << aspect);
      EXPECT_TRUE(all_end_on_fronts(count_in_all(shape, rays)));
      EXPECT_TRUE(all_end_on_fronts(count_in_all(shape.tilted(kind), rays))) << "tilted";
      const Scene in_site = BackendTest::prepare(shape.tilted(kind).moved({400, -300, 9}) + site);
      const std::uint64_t faces = shape.faces.size();
      EXPECT_TRUE(
          all_end_on_fronts(count(in_site, {.rays = rays / faces + 1, .faces = {.end = faces}})))
          << "in a site";
    }
  }
}

TEST_P(HeavyClosedMesh, TubesNeedlesAndFans) {
  expect_thin_shapes_hold(on_gpu() ? 1'000'000'000 : 200'000);
}

/// It takes minutes: run it with --gtest_also_run_disabled_tests.
TEST_P(HeavyClosedMesh, DISABLED_TubesNeedlesAndFansForLong) {
  expect_thin_shapes_hold(on_gpu() ? 100'000'000'000 : 100'000'000);
}

TEST_P(HeavyClosedMesh, ThinTubeRoundedToSixDecimals) {
  for (const double radius : {1e-2, 1e-3, 1e-4}) {
    const Shape tube = prism(disc(radius, 0, 32).faces[0], 1).reversed().tilted(1).rounded();
    EXPECT_TRUE(all_end_on_fronts(count_in_all(tube, on_gpu() ? 100'000'000 : 50'000))) << radius;
  }
}

/// A room whose walls each have a mesh of their own, so that every edge is full of T-junctions.
Shape room_of_unlike_walls() {
  Shape room;
  for (int wall = 0; wall < 6; ++wall) {
    const std::ptrdiff_t cells = 3 + 2 * wall;
    const Shape all = unit_room(static_cast<int>(cells));
    const auto first = all.faces.begin() + wall * cells * cells;
    room.faces.insert(room.faces.end(), first, first + cells * cells);
  }
  return room;
}

TEST_P(HeavyClosedMesh, CracksAtTJunctionsAreNoOpenings) {
  const Shape room = room_of_unlike_walls().tilted(1);
  EXPECT_TRUE(holds_every_ray(room));
  EXPECT_TRUE(holds_every_ray(room.rounded()));
  // Six decimals leave so small a room cracks through which one ray in 10,000 would get out.
  EXPECT_TRUE(all_end_on_fronts(count_in_all(room.scaled(0.01).rounded(), 1'000'000)));
}

TEST_P(HeavyClosedMesh, MoreThan65535Faces) {
  const Counts counts = count(prepare(unit_room(105)), {.rays = 3});
  EXPECT_EQ(total(counts.rays), 6U * 105 * 105 * 3);
  EXPECT_TRUE(all_end_on_fronts(counts));
  EXPECT_LE(std::ranges::max(counts.launch_stats.max_grid), 65'535U);
}

TEST_F(GpuHeavyCount, AccountsForAnOddNumberOfRaysPast2To32InAll) {
  constexpr std::uint64_t kRays = 71'583;
  const Counts counts = count(Scene(unit_room(101), {.backend = Backend::cuda}), {.rays = kRays});
  EXPECT_EQ(total(counts.rays), kRays * 6 * 101 * 101);
  EXPECT_TRUE(all_end_on_fronts(counts));
}

TEST_F(GpuHeavyCount, AccountsForAnOddNumberOfRaysPast2To32FromOneFace) {
  constexpr std::uint64_t kRays = 5'500'000'001;
  const Scene plates(square(1) + square(1, 0.1).reversed(), {.backend = Backend::cuda});
  const Counts counts = count(plates, {.rays = kRays});
  for (const int face : {0, 1}) {
    EXPECT_EQ(counts.received_front[1 - face] + counts.escaped[face], kRays);
    EXPECT_TRUE(is_about({counts.received_front[face], kRays}, 0.8269945224));
  }
  EXPECT_LE(std::ranges::max(counts.launch_stats.max_grid), 65'535U);
}

constexpr std::uint64_t kOpenRays = 200'000;

TEST_P(OpenMesh, TiltedFlatGridNeverHitsItself) {
  for (const int cells : {2, 5, 40}) {
    const Shape grid = square(2, 0, cells).tilted(cells);
    EXPECT_TRUE(all_escape(count_in_all(grid, kOpenRays, true))) << cells;
    EXPECT_TRUE(all_escape(count_in_all(grid.fanned().rounded(), kOpenRays, true))) << cells;
  }
}

TEST_P(OpenMesh, ConvexBodyNeverHitsItself) {
  EXPECT_TRUE(all_escape(count_in_all(sphere(1, 30).tilted(1), kOpenRays)));
  EXPECT_TRUE(all_escape(count_in_all(prism(disc(1, 0, 99).faces[0], 1).tilted(2), kOpenRays)));
  EXPECT_TRUE(all_escape(count_in_all(cuboid({}, {3, 2, 1}, 6).tilted(3).rounded(), kOpenRays)));
}

TEST_P(OpenMesh, ReversedWallAloneLosesRaysAndIsHitOnItsBack) {
  constexpr std::size_t kWall = 5;
  Shape room = prism(l_outline(), 1).reversed();
  std::ranges::reverse(room.faces[kWall]);
  const Counts counts = count(prepare(room));
  for (std::size_t face = 0; face < room.faces.size(); ++face) {
    EXPECT_EQ(counts.escaped[face], face == kWall ? counts.rays[face] : 0) << face;
    EXPECT_EQ(counts.received_back[face] > 0, face == kWall) << face;
  }
}

TEST_P(OddFace, NotchOfAConcaveFaceIsOpen) {
  const Shape probe = square(0.01, 1e-4).reversed();
  const Scene scene =
      prepare(face_through(l_outline()) + probe.moved({1.2, 1.2, 0}) + probe.moved({0.5, 1.5, 0}));
  const HitTable hits(scene, {});
  EXPECT_DOUBLE_EQ(scene.areas()[0], 3);
  EXPECT_EQ(hits.share(1, kEscaped).hits, hits.rays);
  EXPECT_EQ(hits.share(2, 0).hits, hits.rays);
}

TEST_P(OddFace, ConcaveFaceShootsEvenlyFromItsAreaAndNotFromItsNotch) {
  const Shape lids = patch({0, 0, 1e-4}, {2, 0, 0}, {0, 2, 0}, 2).reversed();
  const HitTable hits(prepare(lids + face_through(l_outline())), {.rays = 1 << 16});
  // The rim of a lid lets up to 2e-4 of the rays under it out.
  for (const int lid : {0, 1, 2}) EXPECT_TRUE(is_about(hits.share(4, lid), 1.0 / 3, 2e-4));
  EXPECT_TRUE(is_about(hits.share(4, 3), 0, 2e-4));
}

TEST_P(OddFace, FaceWithoutAreaKeepsItsRowAndNeitherShootsNorBlocks) {
  const Vec3d a{0.1, 0.2, 0.3};
  const Vec3d b{0.9, 0.8, 0.7};
  const Shape lines{{{a, b, b}, {a, a, a}, {a, (a + b) * 0.5, b}, {a, b, a, b}}};
  const Scene scene = prepare(lines + unit_room());
  const HitTable hits(scene, {});
  EXPECT_TRUE(all_end_on_fronts(hits.counts));
  for (std::size_t face = 0; face < 10; ++face) {
    const bool is_line = face < lines.faces.size();
    EXPECT_EQ(scene.areas()[face], is_line ? 0 : 1) << face;
    EXPECT_EQ(hits.counts.rays[face], is_line ? 0 : hits.rays) << face;
    EXPECT_EQ(hits.share(face, kNotShot).hits, is_line ? hits.rays : 0) << face;
    EXPECT_EQ(hits.counts.received_front[face] == 0, is_line) << face;
  }
}

TEST_P(OddFace, MeshWithoutAnyAreaShootsNothing) {
  const Counts counts = count(prepare(face_through({{1, 2, 3}, {1, 2, 3}, {1, 2, 3}})));
  EXPECT_EQ(counts.rays, std::vector<std::uint64_t>{0});
}

TEST_P(OddFace, RepeatedCornerOpensNoCrack) {
  Shape room = unit_room().tilted(1);
  for (Polygon& face : room.faces) face.push_back(face.back());
  EXPECT_TRUE(all_end_on_fronts(count_in_all(room, kOpenRays)));
}

/// A unit room in which a wall has a strip of the given width, from `start` on.
Shape room_with_sliver(double start, double width) {
  Polygon outline{{start, 0, 0}, {start + width, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  if (start > 0) outline.push_back({0, 0, 0});
  return prism(outline, 1).reversed();
}

void expect_slivers_hold_every_ray(double start) {
  for (const double width : {1e-3, 1e-5, 1e-7, 1e-10}) {
    const Shape room = room_with_sliver(start, width);
    EXPECT_TRUE(all_end_on_fronts(count_in_all(room, 50'000))) << width;
    EXPECT_TRUE(all_end_on_fronts(count_in_all(room.tilted(1), 50'000))) << width << ", tilted";
  }
}

TEST_P(OddFace, SliverWithinAWallKeepsItsRaysInTheRoom) { expect_slivers_hold_every_ray(0.4); }

TEST_P(OddFace, SliverAtACornerKeepsItsRaysInTheRoom) { expect_slivers_hold_every_ray(0); }

TEST_P(OddFace, NeedleInMidAirDrawsNoHits) {
  const Shape needle = face_through({{0.1, 0.2, 0.3}, {0.9, 0.8, 0.7}, {0.5, 0.5, 0.5 + 1e-12}});
  const Counts counts = count(prepare(needle + unit_room()), {.rays = 1 << 14});
  EXPECT_TRUE(all_end_on_fronts(counts));
  EXPECT_EQ(counts.rays[0], 1U << 14);
  EXPECT_EQ(counts.received_front[0], 0U);
}

}  // namespace
}  // namespace rayface::test
