// Where faces share a plane, the winner follows from the rule and never from rounding.
#include <algorithm>
#include <vector>

#include "support/backends.hpp"
#include "support/closed_forms.hpp"
#include "support/counting.hpp"
#include "support/shapes.hpp"

namespace rayface::test {
namespace {

RAYFACE_BACKEND_SUITE(Coplanar);

/// Faces in the plane z = 0, traced with two tiny probes that look at them from 1 above and below.
class Layers {
 public:
  Layers(const Mesh& with_probes, bool two_sided)
      : faces_(with_probes.face_count() - 2),
        sides_(two_sided ? 2 : 1),
        hits_(BackendTest::prepare(with_probes), {.rays = 2048, .two_sided = two_sided}) {}

  [[nodiscard]] Share from_above(int to) const { return from_front(faces_, to); }
  [[nodiscard]] Share from_below(int to) const { return from_front(faces_ + 1, to); }
  [[nodiscard]] Share from_front(int of, int to) const { return hits_.share(sides_ * of, to); }
  [[nodiscard]] Share from_back(int of, int to) const { return hits_.share(sides_ * of + 1, to); }

  /// The rays that ended on the back of a face.
  [[nodiscard]] std::uint64_t on_back(int of) const {
    return hits_.counts.received_back[sides_ * of + sides_ - 1];
  }

 private:
  int faces_;
  std::size_t sides_;
  HitTable hits_;
};

/// Calls `check(Layers)` with the plane level, tilted, and tilted in a file of six decimals.
template <class Check>
void in_each_pose(const Shape& faces, Check check, bool two_sided = false) {
  const Shape level = faces + square(0.01, 1).reversed() + square(0.01, -1);
  for (const auto& [name, shape] : {std::pair{"level", level},
                                    {"tilted", level.tilted(1)},
                                    {"tilted and rounded", level.tilted(2).rounded()}}) {
    SCOPED_TRACE(name);
    check(Layers(shape, two_sided));
  }
}

/// The same face from its next corner on, so that it is cut along the other diagonal.
Shape restarted(Shape shape) {
  Polygon& face = shape.faces[0];
  std::rotate(face.begin(), face.begin() + 1, face.end());
  return shape;
}

/// Squares of growing size, in an order that says nothing about it.
struct NestedSquares {
  int layers;

  /// Layer 0 is the smallest.
  [[nodiscard]] double side(int layer) const { return 2.0 * (layer + 1) / layers; }
  [[nodiscard]] int face(int layer) const { return (7 * layer + 2) % layers; }

  /// The share of a layer that the next smaller one covers.
  [[nodiscard]] double covered(int layer) const {
    return side(layer - 1) * side(layer - 1) / (side(layer) * side(layer));
  }

  [[nodiscard]] Shape shape() const {
    Shape shape{std::vector<Polygon>(layers)};
    for (int layer = 0; layer < layers; ++layer) {
      shape.faces[face(layer)] = square(side(layer)).faces[0];
    }
    return shape;
  }
};

Shape duplicates(int layers) {
  Shape shape;
  for (int layer = 0; layer < layers; ++layer) shape += square(2);
  return shape;
}

void expect_back_to_back(const Layers& layers, int up, int down) {
  EXPECT_TRUE(is_about(layers.from_above(up), point_to_square(2)));
  EXPECT_TRUE(is_about(layers.from_below(down), point_to_square(2)));
  EXPECT_EQ(layers.on_back(up) + layers.on_back(down), 0U);
  EXPECT_EQ(layers.from_front(up, down).hits + layers.from_front(down, up).hits, 0U);
}

TEST_P(Coplanar, BackToBackTheFrontWinsAndNeitherBlocks) {
  const Shape up = square(2);
  for (const Shape& down : {up.reversed(), restarted(up.reversed())}) {
    in_each_pose(up + down, [](const Layers& layers) { expect_back_to_back(layers, 0, 1); });
    in_each_pose(down + up, [](const Layers& layers) { expect_back_to_back(layers, 1, 0); });
  }
}

TEST_P(Coplanar, BackToBackALargerFrontBeatsASmallerBack) {
  in_each_pose(square(1).reversed() + square(2), [](const Layers& layers) {
    EXPECT_TRUE(is_about(layers.from_above(1), point_to_square(2)));
    EXPECT_TRUE(is_about(layers.from_below(0), point_to_square(1)));
    EXPECT_EQ(layers.on_back(0), 0U);
    EXPECT_EQ(layers.on_back(1), layers.from_below(1).hits);
  });
}

TEST_P(Coplanar, TheSmallerFaceGetsTheHitsFromTheFront) {
  for (const NestedSquares nest : {NestedSquares{2}, {3}, {20}}) {
    in_each_pose(nest.shape(), [&](const Layers& layers) {
      for (int layer = 0; layer < nest.layers; ++layer) {
        const double ring =
            point_to_square(nest.side(layer)) - point_to_square(nest.side(layer - 1));
        EXPECT_TRUE(is_about(layers.from_above(nest.face(layer)), ring));
        EXPECT_TRUE(is_about(layers.from_below(nest.face(layer)),
                             layer == nest.layers - 1 ? point_to_square(2) : 0));
      }
    });
  }
}

TEST_P(Coplanar, RaysFromACoveredPartEndOnTheBackOfTheNextSmallerFace) {
  for (const NestedSquares nest : {NestedSquares{2}, {3}, {20}}) {
    in_each_pose(nest.shape(), [&](const Layers& layers) {
      for (int from = 0; from < nest.layers; ++from) {
        for (int to = 0; to < nest.layers; ++to) {
          EXPECT_TRUE(is_about(layers.from_front(nest.face(from), nest.face(to)),
                               to == from - 1 ? nest.covered(from) : 0));
        }
        if (from == 0) continue;
        const int cover = nest.face(from - 1);
        EXPECT_EQ(layers.on_back(cover), layers.from_front(nest.face(from), cover).hits);
      }
    });
  }
}

TEST_P(Coplanar, TwoSidedABackShootsIntoTheNextLargerFace) {
  for (const NestedSquares nest : {NestedSquares{3}, {20}}) {
    const auto check = [&](const Layers& layers) {
      for (int layer = 1; layer < nest.layers; ++layer) {
        const int smaller = nest.face(layer - 1);
        EXPECT_TRUE(is_about(layers.from_back(smaller, nest.face(layer)), 1));
        EXPECT_TRUE(is_about(layers.from_back(nest.face(layer), smaller), 0));
        EXPECT_TRUE(is_about(layers.from_front(nest.face(layer), smaller), nest.covered(layer)));
      }
    };
    in_each_pose(nest.shape(), check, true);
  }
}

TEST_P(Coplanar, ASmallerFaceThatOverlapsAnEdgeCoversOnlyTheOverlap) {
  in_each_pose(square(2) + square(1).moved({1, 0, 0}), [](const Layers& layers) {
    EXPECT_TRUE(is_about(layers.from_front(0, 1), 0.125));
    EXPECT_TRUE(is_about(layers.from_front(1, 0), 0));
  });
}

TEST_P(Coplanar, TilesLieOnTopOfALargerFaceThatTheyCoverWhole) {
  in_each_pose(square(2) + square(2, 0, 3), [](const Layers& layers) {
    EXPECT_TRUE(is_about(layers.from_above(0), 0));
    for (int tile = 1; tile <= 9; ++tile) {
      EXPECT_TRUE(is_about(layers.from_front(0, tile), 1.0 / 9));
      EXPECT_EQ(layers.on_back(tile), layers.from_front(0, tile).hits);
    }
  });
}

void expect_stacked_by_number(const Layers& layers, int faces) {
  EXPECT_TRUE(is_about(layers.from_above(0), point_to_square(2)));
  EXPECT_TRUE(is_about(layers.from_below(faces - 1), point_to_square(2)));
  for (int face = 1; face < faces; ++face) {
    EXPECT_TRUE(is_about(layers.from_above(face), 0));
    EXPECT_TRUE(is_about(layers.from_below(face - 1), 0));
    EXPECT_TRUE(is_about(layers.from_front(face, face - 1), 1));
    EXPECT_TRUE(is_about(layers.from_front(face - 1, face), 0));
  }
}

TEST_P(Coplanar, OfEqualDuplicatesTheLowerNumberLiesOnTop) {
  for (const int faces : {2, 3, 20}) {
    in_each_pose(duplicates(faces),
                 [&](const Layers& layers) { expect_stacked_by_number(layers, faces); });
  }
}

TEST_P(Coplanar, DuplicatesAreEqualWhicheverCornerTheyStartAt) {
  const auto check = [](const Layers& layers) { expect_stacked_by_number(layers, 2); };
  in_each_pose(square(2) + restarted(square(2)), check);
  in_each_pose(restarted(square(2)) + square(2), check);
}

TEST_P(Coplanar, TwoSidedTheBackOfADuplicateShootsIntoTheNextNumber) {
  for (const int faces : {3, 20}) {
    const auto check = [&](const Layers& layers) {
      expect_stacked_by_number(layers, faces);
      for (int face = 1; face < faces; ++face) {
        EXPECT_TRUE(is_about(layers.from_back(face - 1, face), 1));
        EXPECT_TRUE(is_about(layers.from_back(face, face - 1), 0));
      }
    };
    in_each_pose(duplicates(faces), check, true);
  }
}

TEST_P(Coplanar, TwoSidedTheBacksOfBackToBackFacesAreBuried) {
  const auto check = [](const Layers& layers) {
    EXPECT_TRUE(is_about(layers.from_above(0), point_to_square(2)));
    EXPECT_TRUE(is_about(layers.from_below(1), point_to_square(2)));
    EXPECT_EQ(layers.from_front(0, 1).hits + layers.from_front(1, 0).hits, 0U);
    EXPECT_TRUE(is_about(layers.from_back(0, 1), 1));
    EXPECT_TRUE(is_about(layers.from_back(1, 0), 1));
  };
  in_each_pose(square(2) + square(2).reversed(), check, true);
}

}  // namespace
}  // namespace rayface::test
