// Cuts a triangle into convex cells, along the lines where other faces cover it, stand on it or
// pass through it. A cell that nothing cuts is wholly open or wholly buried.
#pragma once

#include "kernels/math/hash.hpp"
#include "scene/contact/prism.hpp"
#include "scene/contact/solids.hpp"

namespace rayface {

/// A plane, by a point and a unit normal. Corners within `tolerance` of it lie on it.
struct Cut {
  Vec3d point, normal;
  double tolerance;

  [[nodiscard]] RF_INLINE double height_of(const Vec3d& corner) const {
    const double height = dot(corner - point, normal);
    return abs(height) > tolerance ? height : 0;
  }
};

/// A convex polygon within a triangle.
struct Cell {
  static constexpr std::uint32_t kMaxCorners = 6;

  Array<Barycentric<double>, kMaxCorners> corners;
  std::uint32_t size;
  /// The number of its triangle's side among those that shoot.
  std::uint32_t source;

  static RF_INLINE Cell whole(std::uint32_t source) {
    return {{{{0, 0}, {1, 0}, {0, 1}}}, 3, source};
  }

  [[nodiscard]] RF_INLINE bool is_whole() const {
    return size == 3 && corners[0].b + corners[0].c == 0 && corners[1].b == 1 && corners[2].c == 1;
  }

  [[nodiscard]] RF_INLINE Subtriangle<double> fan(std::uint32_t i) const {
    return {corners[0], corners[i + 1], corners[i + 2]};
  }

  /// A place on the way from the middle to a corner.
  [[nodiscard]] RF_INLINE Barycentric<float> toward(std::uint32_t corner, double share) const {
    Barycentric<double> sum{};
    for (std::uint32_t i = 0; i < size; ++i) {
      const double weight = (1 - share) / size + (i == corner % size ? share : 0);
      sum = {sum.b + weight * corners[i].b, sum.c + weight * corners[i].c};
    }
    return {static_cast<float>(sum.b), static_cast<float>(sum.c)};
  }

  /// The part in front of a cut, or with a `sign` of -1 behind it. It must have space for a corner.
  [[nodiscard]] RF_INLINE Cell clipped(const Triangle<double>& triangle, const Cut& cut,
                                       double sign) const {
    Cell part{{}, 0, source};
    for (std::uint32_t i = 0; i < size; ++i) {
      const Barycentric<double>& a = corners[i];
      const Barycentric<double>& b = corners[(i + 1) % size];
      const double from = cut.height_of(triangle.at(a)) * sign;
      const double to = cut.height_of(triangle.at(b)) * sign;
      if (from >= 0 && part.size < kMaxCorners) part.corners[part.size++] = a;
      if (from * to >= 0 || part.size == kMaxCorners) continue;
      const double share = from / (from - to);
      part.corners[part.size++] = {a.b + (b.b - a.b) * share, a.c + (b.c - a.c) * share};
    }
    return part;
  }
};

/// What is to become of a cell.
struct Verdict {
  enum class Kind : std::uint8_t { open, buried, cut, halve };

  Kind kind;
  /// For a cut: the triangle, and which of its lines.
  std::uint8_t line;
  std::uint32_t cutter;
};

/// A cell where it lies in the scene.
class PlacedCell {
 public:
  /// With `two_sided`, every side is a surface, and there are no solids.
  RF_INLINE PlacedCell(const SceneView& scene, const Cell& cell, TriangleSide side, bool two_sided)
      : scene_(scene), cell_(cell), side_(side), two_sided_(two_sided), facet_(scene.faces, side) {}

  /// Of several cutters it picks one at random, which keeps the cells few (Paterson and Yao 1990).
  /// It `may_halve` a cell that has too many to look at.
  [[nodiscard]] RF_INLINE Verdict judge(bool may_cut, bool may_halve) const {
    constexpr std::uint32_t kMostCutters = 12;
    if (!may_cut) return classify();
    Array<std::uint64_t, kMostCutters> memory;
    Span<std::uint64_t> cutters{memory.items, 0};
    for_each_pair_where(scene_, prism(), [&](std::uint32_t pair) {
      for (std::uint32_t half = 0; half < scene_.faces.pairs[pair].size(); ++half) {
        const std::uint32_t other = 2 * pair + half;
        const int line = may_cut_at(other) ? cutting_line(other) : -1;
        if (line < 0) continue;
        const std::uint64_t key = hash(0, other) << 34 | std::uint64_t{other} << 2 | line;
        cutters.size =
            insert_sorted(cutters, kMostCutters, key, [](auto a, auto b) { return a < b; });
      }
      return !(may_halve && cutters.size == kMostCutters);
    });
    if (cutters.size == 0) return classify();
    if (cell_.size == Cell::kMaxCorners || (may_halve && cutters.size == kMostCutters)) {
      return {Verdict::Kind::halve, 0, 0};
    }
    return {Verdict::Kind::cut, static_cast<std::uint8_t>(cutters[0] % 4),
            static_cast<std::uint32_t>(cutters[0] / 4)};
  }

  /// The two parts of a cell that is to be cut or halved.
  RF_INLINE void split(const Verdict& verdict, Cell* parts) const {
    const ExactTriangle own(scene_.faces, index_of(side_));
    const Cut cut = verdict.kind == Verdict::Kind::halve
                        ? halving(own)
                        : segment_of(own, verdict.cutter, verdict.line).cut;
    parts[0] = cell_.clipped(own.corners, cut, 1);
    parts[1] = cell_.clipped(own.corners, cut, -1);
  }

 private:
  /// A line in the triangle's plane, from `cut.point` to `end`.
  struct Segment {
    Cut cut;
    Vec3d end;
    bool exists;
  };

  /// Lines 0 to 2 are the edges of a coplanar triangle, and this is where any other meets the
  /// plane.
  static constexpr int kCrossingLine = 3;

  [[nodiscard]] RF_INLINE Prism prism() const {
    Box box = Box::empty();
    for (std::uint32_t i = 0; i < cell_.size; ++i)
      box = merge(box, facet_.triangle.at(cell_.toward(i, 1)));
    return {facet_, box.widened(facet_.epsilon), facet_.epsilon};
  }

  /// A quick test in single precision, which most neighbours fail.
  [[nodiscard]] RF_INLINE bool may_cut_at(std::uint32_t other) const {
    if (other == index_of(side_)) return false;
    const Facet facet(scene_.faces, side_of<TriangleSide>(other, is_back(side_)));
    const float alignment = dot(facet_.normal, facet.normal);
    if (abs(alignment) > kParallel && (facet_.is_near(facet) || facet.is_near(facet_))) {
      return may_bury(scene_.faces, side_, other, alignment < 0) && facet_.overlaps(facet);
    }
    const float rounding = kRoundingEpsilons * facet_.triangle.epsilon();
    const Vec3f rise = facet_.heights_of(facet);
    const Vec3f sides = facet.heights_of(facet_);
    return !two_sided_ && largest(rise) > facet_.epsilon / 4 && smallest(rise) <= facet_.epsilon &&
           largest(sides) > rounding && smallest(sides) < -rounding;
  }

  [[nodiscard]] RF_INLINE int cutting_line(std::uint32_t other) const {
    const Faces& faces = scene_.faces;
    const ExactTriangle own(faces, index_of(side_));
    const bool coplanar = abs(dot(facet_.normal, faces.planes[other].normal)) > kParallel &&
                          are_coplanar(faces, index_of(side_), other);
    if (!coplanar && two_sided_) return -1;
    for (int line = coplanar ? 0 : kCrossingLine; line < kCrossingLine + (coplanar ? 0 : 1);
         ++line) {
      if (is_cut_by(own, segment_of(own, other, line))) return line;
    }
    return -1;
  }

  [[nodiscard]] RF_INLINE Segment segment_of(const ExactTriangle& own, std::uint32_t index,
                                             int line) const {
    const ExactTriangle other(scene_.faces, index);
    const Frame& frame = scene_.faces.frame;
    // A gap that the probes start above is no gap.
    const double level = facet_.epsilon / 2.0;
    const Vec3d up = own.normal * (is_back(side_) ? -1.0 : 1.0);
    Array<Vec3d, 2> ends{};
    int count = 0;
    Triangle<double> turn = other.corners;
    for (int edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      const Cut plane{own.corners.a, up, level};
      const double from = plane.height_of(turn.a);
      const double to = plane.height_of(turn.b);
      if (edge == line) {
        ends = {{turn.a, turn.b}};
        count = 2;
      } else if (line == kCrossingLine && (from > 0) != (to > 0)) {
        ends[count++] = turn.a + (turn.b - turn.a) * (from / (from - to));
      }
    }
    const Vec3d across = cross(own.normal, ends[1] - ends[0]);
    const double size = length(across);
    // No cell is left narrower than the rounding that may have made it.
    const double strip = min(2 * length(frame.rounding), own.width / 16) +
                         kExporterSlack * min(own.width, other.longest) +
                         frame.noise(own.corners.reach());
    return {
        {ends[0], across * (1 / max(size, 1e-300)), strip}, ends[1], count == 2 && size > strip};
  }

  /// Whether the segment runs through the cell, and leaves more than a strip on either side.
  [[nodiscard]] RF_INLINE bool is_cut_by(const ExactTriangle& own, const Segment& segment) const {
    if (!segment.exists) return false;
    const Cut& cut = segment.cut;
    const Vec3d along = cross(cut.normal, own.normal);
    double lowest = 0;
    double highest = 0;
    double first = kInfinity;
    double last = -kInfinity;
    for (std::uint32_t i = 0; i < cell_.size; ++i) {
      const Vec3d a = own.corners.at(cell_.corners[i]);
      const Vec3d b = own.corners.at(cell_.corners[(i + 1) % cell_.size]);
      const double from = cut.height_of(a);
      const double to = cut.height_of(b);
      lowest = min(from, lowest);
      highest = max(from, highest);
      if (from != 0 && from * to >= 0) continue;
      const double place =
          dot(a + (b - a) * (from != 0 ? from / (from - to) : 0) - cut.point, along);
      first = min(place, first);
      last = max(place, last);
    }
    const double inside = min(last, dot(segment.end - cut.point, along)) - max(first, 0.0);
    return lowest < 0 && highest > 0 && inside > cut.tolerance;
  }

  /// Across the middle of the cell's longest chord or, if it is full, through two of its corners.
  [[nodiscard]] RF_INLINE Cut halving(const ExactTriangle& own) const {
    const auto corner = [&](std::uint32_t i) { return own.corners.at(cell_.corners[i]); };
    Vec3d from = corner(0);
    Vec3d chord = cross(own.normal, corner(cell_.size / 2) - from);
    if (cell_.size < Cell::kMaxCorners) {
      chord = {};
      for (std::uint32_t i = 0; i < cell_.size; ++i) {
        for (std::uint32_t k = 0; k < i; ++k) {
          const Vec3d next = corner(i) - corner(k);
          if (dot(next, next) <= dot(chord, chord)) continue;
          chord = next;
          from = corner(k) + next * 0.5;
        }
      }
    }
    return {from, chord * (1 / max(length(chord), 1e-300)),
            scene_.faces.frame.noise(own.corners.reach())};
  }

  /// Whether it is a strip that only the rounding of the file has left between two cuts.
  [[nodiscard]] RF_INLINE bool is_offcut() const {
    if (cell_.is_whole()) return false;
    const ExactTriangle own(scene_.faces, index_of(side_));
    double twice_area = 0;
    double longest = 0;
    for (std::uint32_t i = 0; i + 2 < cell_.size; ++i) {
      const auto [a, b, c] = cell_.fan(i);
      const Triangle<double> part{own.corners.at(a), own.corners.at(b), own.corners.at(c)};
      twice_area += length(part.area_vector());
      longest = max(part.longest_edge(), longest);
    }
    return twice_area < longest * min(6 * length(scene_.faces.frame.rounding), own.width / 64);
  }

  [[nodiscard]] RF_INLINE Verdict classify() const {
    const Layer layer = scene_.faces.layer_of(index_of(side_));
    const bool has_layers = layer.has(Layer::Flag::overlapped) || layer.has(Layer::Flag::opposed) ||
                            !scene_.faces.coincident_with(index_of(side_)).is_empty();
    // Off the middle, which the edges of a layer with the same outline would run through.
    const auto point = [&](int i, bool again) {
      return facet_.triangle.at(
          cell_.toward(i, (i < Probes::kCount ? 0.13 : 0.9) - (again ? 0.1 : 0)));
    };
    const bool buried = is_offcut() ||
                        (has_layers && is_covered(scene_, side_, cell_.toward(0, 0.13))) ||
                        (!two_sided_ && is_in_solid(scene_, side_, point));
    return {buried ? Verdict::Kind::buried : Verdict::Kind::open, 0, 0};
  }

  const SceneView& scene_;
  const Cell& cell_;
  TriangleSide side_;
  bool two_sided_;
  Facet facet_;
};

}  // namespace rayface
