// Joins faces into flat regions and ranks them, wherever that can matter: in the planes in which
// faces overlap. It also finds which of the opposed regions bound solids, and which rooms.
#pragma once

#include "backend/transfer.hpp"
#include "kernels/math/hash.hpp"
#include "kernels/trace/settle.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Disjoint sets that any number of threads may join. Each is known by its lowest member.
struct DisjointSets {
  std::uint32_t* parent;

  [[nodiscard]] RF_INLINE std::uint32_t find(std::uint32_t item) const {
    const auto link = [&](std::uint32_t i) { return AtomicRef<std::uint32_t>(parent[i]); };
    for (std::uint32_t above = link(item).load(kRelaxed); above != item;) {
      const std::uint32_t next = link(above).load(kRelaxed);
      if (next != above) link(item).store(next, kRelaxed);
      item = above;
      above = next;
    }
    return item;
  }

  RF_INLINE void join(std::uint32_t a, std::uint32_t b) const {
    for (a = find(a), b = find(b); a != b; a = find(a), b = find(b)) {
      std::uint32_t root = max(a, b);
      if (AtomicRef<std::uint32_t>(parent[root]).compare_exchange_strong(root, min(a, b), kRelaxed))
        return;
    }
  }
};

/// One of so many points along the edge from corner a to corner b. They avoid simple fractions,
/// where other edges often end.
RF_INLINE Vec3f point_on_edge(const Triangle<float>& t, int number = 0, int count = 1) {
  return advance(t.a, t.b - t.a, (static_cast<float>(number) + 0.47F) / static_cast<float>(count));
}

/// Calls `visit(index, Facet)` for the triangles that are within an epsilon of a point.
template <class Visit>
RF_INLINE void for_each_triangle_at(const SceneView& scene, const Vec3f& point, float epsilon,
                                    Visit visit) {
  for_each_triangle_in(scene, Box::around(point).widened(2 * epsilon), [&](std::uint32_t index) {
    const Facet facet(scene.faces, side_of<TriangleSide>(index));
    if (abs(dot(point - facet.triangle.a, facet.normal)) <= epsilon &&
        facet.triangle.is_within(point, facet.normal, epsilon)) {
      visit(index, facet);
    }
    return true;
  });
}

/// What a flat region adds up to. It is kept with the region's lowest face.
struct Region {
  /// The bits of its largest face's area, and its own area in 2^-32 of that.
  std::uint64_t largest_face, area;
  /// Lengths of its border that speak for each flag, less those that speak against.
  std::int64_t solid, room, lined;
  std::uint32_t opposed;
};

/// The steps of the search, each for one face or triangle.
struct RegionSearch {
  /// The directions of normals that are told apart, along each axis from 0 to 1.
  static constexpr float kCells = 16;

  SceneView scene;
  Layer* layer;
  // For each face.
  const double* area;
  const double* whole_area;
  const std::uint32_t* names;
  DisjointSets sets;
  Region* region;
  /// For each triangle: a bit for each edge on its region's border.
  std::uint8_t* border;
  /// A hash set of the names and normals of the faces that overlap, with an entry for each face.
  std::uint32_t* wanted;

  [[nodiscard]] RF_INLINE std::uint32_t cell_of(std::uint32_t face, const Vec3f& normal) const {
    std::uint64_t state = names[face];
    for (int axis = 0; axis < 3; ++axis) {
      state = hash(state, static_cast<std::uint32_t>(fma(normal[axis], kCells, 2 * kCells + 0.5F)));
    }
    return (state >> 32) * scene.faces.count >> 32;
  }

  [[nodiscard]] RF_INLINE bool takes_part(std::uint32_t index) const {
    return index % 2 < scene.faces.pairs[index / 2].size() &&
           scene.faces.coincident_with(index).is_empty() &&
           !scene.faces.layer_of(index).has(Layer::Flag::deep);
  }

  RF_INLINE void want_plane(std::uint32_t index) const {
    const std::uint32_t face = scene.faces.face_of(index);
    if (!layer[face].has(Layer::Flag::overlapped) && !layer[face].has(Layer::Flag::opposed)) return;
    // Rounding may put other faces of the region in a neighbouring cell.
    for (int corner = 0; corner < 8; ++corner) {
      const auto shift = [&](int bit) { return ((corner & bit) != 0 ? 0.25F : -0.25F) / kCells; };
      const Vec3f normal = scene.faces.planes[index].normal + Vec3f{shift(1), shift(2), shift(4)};
      AtomicRef<std::uint32_t>(wanted[cell_of(face, normal)]).store(1, kRelaxed);
    }
  }

  /// Looks across each edge, so that neither T-junctions nor unwelded vertices part a region.
  RF_INLINE void join_neighbours(std::uint32_t index) const {
    const Faces& faces = scene.faces;
    const std::uint32_t face = faces.face_of(index);
    const Facet own(faces, side_of<TriangleSide>(index));
    border[index] = 0;
    if (!takes_part(index) || wanted[cell_of(face, own.normal)] == 0) return;
    // The edge that a pair shares is the second of its first triangle, and the first of its second.
    const bool has_twin = !faces.pairs[index / 2].is_lone() && faces.face_of(index ^ 1) == face;
    std::uint8_t bits = 0;
    Triangle<float> turn = own.triangle;
    for (std::uint32_t edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      if (has_twin && edge == 1 - index % 2) continue;
      bits |= join_across(index, own, turn) ? 0 : 1U << edge;
    }
    border[index] = bits;
  }

  RF_INLINE void find_largest(std::uint32_t face) const {
    Region& own = region[sets.find(face)];
    atomic_max(own.largest_face, bit_cast<std::uint64_t>(area[face]));
    if (layer[face].has(Layer::Flag::opposed)) atomic_max(own.opposed, 1U);
  }

  /// In fixed point, so that the order does not matter.
  RF_INLINE void add_area(std::uint32_t face) const {
    Region& own = region[sets.find(face)];
    if (area[face] == 0) return;
    atomic_add(own.area, static_cast<std::uint64_t>(area[face] /
                                                    bit_cast<double>(own.largest_face) * 0x1p32));
  }

  RF_INLINE void rank(std::uint32_t face, std::uint32_t first_triangle) const {
    if (first_triangle == kNoTriangle || !takes_part(first_triangle)) return;
    const Region& own = region[sets.find(face)];
    const double total =
        static_cast<double>(own.area) * 0x1p-32 * bit_cast<double>(own.largest_face);
    layer[face].bits = Layer::make(total, names[face], whole_area[face]).bits | layer[face].flags();
  }

  /// At the border of a solid's face, its other faces fold away behind it. At that of a room's
  /// wall they rise in front.
  RF_INLINE void weigh_border(std::uint32_t index, int samples) const {
    const Faces& faces = scene.faces;
    if (border[index] == 0) return;
    Region& sums = region[sets.find(faces.face_of(index))];
    if (sums.opposed == 0) return;
    const Facet own(faces, side_of<TriangleSide>(index));
    Triangle<float> turn = own.triangle;
    for (std::uint32_t edge = 0; edge < 3; ++edge, turn = turn.turned()) {
      if ((border[index] >> edge & 1U) == 0) continue;
      const auto size = static_cast<std::int64_t>(length(turn.b - turn.a) * 0x1p24F);
      for (int sample = 0; sample < samples; ++sample) {
        const Fold fold = fold_at(index, own, turn, point_on_edge(turn, sample, samples));
        atomic_add(sums.solid, fold.solid_votes() * size);
        if (fold.is_convex()) atomic_add(sums.lined, fold.lined_votes() * size);
        atomic_add(sums.room, fold.room_votes() * size);
      }
    }
  }

  RF_INLINE void set_kind(std::uint32_t face, bool is_last) const {
    const Region& sums = region[sets.find(face)];
    if (sums.solid > 0) layer[face].set(Layer::Flag::solid);
    if (is_last && (sums.solid > 0 ? sums.lined : sums.room) > 0) {
      layer[face].set(sums.solid > 0 ? Layer::Flag::lined : Layer::Flag::room);
    }
  }

 private:
  /// Joins the faces across the edge from corner a to corner b, and returns whether there are any.
  /// Where layers with the same names meet there, only those that have this very edge are joined.
  [[nodiscard]] RF_INLINE bool join_across(std::uint32_t index, const Facet& own,
                                           const Triangle<float>& turn) const {
    const Faces& faces = scene.faces;
    const std::uint32_t face = faces.face_of(index);
    std::uint32_t only = kNoFace;
    bool several = false;
    bool joined = false;
    for_each_triangle_at(
        scene, point_on_edge(turn), own.epsilon, [&](std::uint32_t other, const Facet& facet) {
          const std::uint32_t neighbour = faces.face_of(other);
          const auto has = [t = facet.triangle](const Vec3f& p) {
            return t.a == p || t.b == p || t.c == p;
          };
          const bool has_edge = other != index && has(turn.a) && has(turn.b);
          joined = joined || (neighbour == face && has_edge);
          if (neighbour == face || names[neighbour] != names[face] || !takes_part(other) ||
              dot(own.normal, facet.normal) <= 0.5F ||
              !(are_flush(faces, index, own, other, facet) || are_coplanar(faces, index, other))) {
            return;
          }
          const bool overlaps = own.overlaps(facet);
          several = several || overlaps || (only != kNoFace && only != neighbour);
          only = neighbour;
          if (overlaps || !has_edge) return;
          sets.join(face, neighbour);
          joined = true;
        });
    if (only == kNoFace || several) return joined;
    sets.join(face, only);
    return true;
  }

  /// What meets a region at one point of its border.
  struct Fold {
    /// Added to a size, so that a region with other names comes last.
    static constexpr std::uint32_t kOtherNames = 1U << 24;

    /// The sizes of the smallest regions behind it that turn their back and their front to it.
    std::uint32_t solid_side = ~0U, lining = ~0U;
    bool concave = false, on_a_face = false;

    [[nodiscard]] RF_INLINE bool is_convex() const { return !concave && solid_side != ~0U; }

    /// A solid may lack a face, but an edge that lies free on another face is an overlay's.
    [[nodiscard]] RF_INLINE int solid_votes() const {
      if (is_convex()) return 1;
      if (concave || lining != ~0U) return 0;
      return on_a_face ? -64 : -1;
    }

    /// A front that is no larger than the back lines that from inside.
    [[nodiscard]] RF_INLINE int lined_votes() const {
      return lining <= solid_side % kOtherNames + 1 ? 1 : -1;
    }

    /// More than three fifths of a wall's border must be concave.
    [[nodiscard]] RF_INLINE int room_votes() const { return concave ? 2 : -3; }
  };

  /// At a point of the edge from corner a to corner b of `turn`, which is triangle `index`.
  [[nodiscard]] RF_INLINE Fold fold_at(std::uint32_t index, const Facet& own,
                                       const Triangle<float>& turn, const Vec3f& point) const {
    const Faces& faces = scene.faces;
    const std::uint32_t face = faces.face_of(index);
    const Vec3f inward = turn.inward(own.normal);
    Fold fold;
    for_each_triangle_at(scene, point, own.epsilon, [&](std::uint32_t other, const Facet& facet) {
      const Layer beside = faces.layer_of(other);
      fold.on_a_face = fold.on_a_face || (dot(own.normal, facet.normal) > kParallel &&
                                          layer[face].is_smaller_than(beside));
      const float facing = dot(facet.normal, inward);
      if (abs(facing) <= 0.1F * length(inward)) return;
      const Vec3f heights = own.heights_of(facet);
      fold.concave = fold.concave || (facing > 0 && largest(heights) > own.epsilon);
      if (smallest(heights) >= -own.epsilon / 4) return;
      if (facing < 0) {
        const std::uint32_t last =
            names[faces.face_of(other)] != names[face] ? Fold::kOtherNames : 0;
        fold.solid_side = min(last + beside.region_size(), fold.solid_side);
      } else if (!beside.has(Layer::Flag::solid)) {
        fold.lining = min(beside.region_size(), fold.lining);
      }
    });
    return fold;
  }
};

/// For each face, a hash of the text of its names.
[[nodiscard]] Values<std::uint32_t> hash_names(const Mesh& mesh);

/// Completes the scene's layers, whose overlaps are marked. The areas are in the executor's memory:
/// each face's own, and that of the face from which it was cut.
template <Executor E>
void find_regions(E& executor, const Mesh& mesh, const double* area, const double* whole_area,
                  PreparedScene& scene) {
  const std::size_t faces = mesh.face_count();
  const std::size_t triangles = std::size_t{2} * scene.faces.view().pair_count;
  const Values<std::uint32_t> hashes = hash_names(mesh);
  const auto names = executor.share(hashes.view());
  const auto parents = executor.template allocate<std::uint32_t>(faces);
  const auto regions = executor.template allocate<Region>(faces);
  const auto borders = executor.template allocate<std::uint8_t>(triangles);
  const auto wanted = zeros<std::uint32_t>(executor, faces);
  const RegionSearch search{scene.view(), scene.faces.layer.data(), area,           whole_area,
                            names.data(), {parents.data()},         regions.data(), borders.data(),
                            wanted.data()};
  const Emitters whole = scene.emitters.view();

  executor.for_each("start regions", faces, [=] RF_SHARED(std::uint32_t face) {
    search.sets.parent[face] = face;
    search.region[face] = {};
  });
  executor.for_each("want planes", triangles,
                    [=] RF_SHARED(std::uint32_t i) { search.want_plane(i); });
  executor.for_each("join regions", triangles,
                    [=] RF_SHARED(std::uint32_t i) { search.join_neighbours(i); });
  executor.for_each("scale regions", faces,
                    [=] RF_SHARED(std::uint32_t i) { search.find_largest(i); });
  executor.for_each("measure regions", faces,
                    [=] RF_SHARED(std::uint32_t i) { search.add_area(i); });
  executor.for_each("rank regions", faces, [=] RF_SHARED(std::uint32_t face) {
    search.rank(face, whole.triangle[whole.first_piece[face]]);
  });
  // A solid among others is taken for lined, until those are known to be solids too.
  for (const bool is_last : {false, true}) {
    executor.for_each("weigh borders", triangles,
                      [=] RF_SHARED(std::uint32_t i) { search.weigh_border(i, is_last ? 3 : 1); });
    executor.for_each("mark solids", faces,
                      [=] RF_SHARED(std::uint32_t i) { search.set_kind(i, is_last); });
    if (is_last) break;
    executor.for_each("clear borders", faces, [=] RF_SHARED(std::uint32_t i) {
      search.region[i].solid = search.region[i].room = search.region[i].lined = 0;
    });
  }
}

}  // namespace rayface
