// Finds the faces that overlap in one plane, or nearly so.
#pragma once

#include "backend/transfer.hpp"
#include "kernels/trace/settle.hpp"
#include "scene/contact/prism.hpp"

namespace rayface {

/// The triangles of one pair, and their search for others that overlap them.
class OverlapSearch {
 public:
  /// A pair with more than this near it, such as a ground plane under a city, is *crowded*.
  static constexpr int kMostLeaves = 96;

  RF_INLINE OverlapSearch(const Faces& faces, std::uint32_t pair)
      : faces_(faces),
        pair_(pair),
        size_(faces.pairs[pair].size()),
        own_{{facet(2 * pair), facet(2 * pair + size_ - 1)}} {}

  [[nodiscard]] RF_INLINE std::uint32_t size() const { return size_; }

  /// Holds all that lies on a triangle and `is_near` it.
  [[nodiscard]] RF_INLINE Box reach_of(std::uint32_t half) const {
    const Box box = bounds(own_[half].triangle);
    const Vec3f margin = abs(own_[half].normal) * (kContactEpsilons * own_[half].epsilon);
    return {box.low - margin, box.high + margin};
  }

  [[nodiscard]] RF_INLINE Prism prism_of(std::uint32_t half, const Box& within) const {
    return {own_[half], within, (kContactEpsilons + 1) * own_[half].epsilon};
  }

  /// Calls `visit(own triangle, other triangle, whether opposed)` for the parallel triangles of
  /// another pair that overlap one of these, and are near it. Returns whether there are any.
  template <class Visit>
  [[nodiscard]] RF_INLINE bool compare(std::uint32_t pair, Visit visit) const {
    bool found = false;
    for (std::uint32_t index = 2 * pair; index < 2 * pair + 2; ++index) {
      const Vec3f normal = faces_.planes[index].normal;
      for (std::uint32_t half = 0; half < size_; ++half) {
        const float alignment = dot(own_[half].normal, normal);
        if (abs(alignment) <= kParallel || (pair == pair_ && alignment > 0)) continue;
        if (index % 2 == 1 && faces_.pairs[pair].is_lone()) continue;
        const Facet other = facet(index);
        if (own_[half].is_near(other) && own_[half].overlaps(other)) {
          visit(2 * pair_ + half, index, alignment < 0);
          found = true;
        }
      }
    }
    return found;
  }

  /// Whether so many layers lie at its middle that comparing each with each would take too long.
  [[nodiscard]] RF_INLINE bool is_deep(const SceneView& scene) const {
    const Facet& own = own_[0];
    const Vec3f middle = own.triangle.at({1 / 3.0F, 1 / 3.0F});
    int left = 2 * kMostLeaves;
    for_each_triangle_in(scene, Box::around(middle).widened(own.epsilon), [&](std::uint32_t index) {
      const Facet other = facet(index);
      if (own.is_near(other) && other.triangle.holds(middle, own.normal, 0)) --left;
      return left > 0;
    });
    return left == 0;
  }

 private:
  [[nodiscard]] RF_INLINE Facet facet(std::uint32_t index) const {
    return {faces_, side_of<TriangleSide>(index)};
  }

  const Faces& faces_;
  std::uint32_t pair_, size_;
  Array<Facet, 2> own_;
};

struct OverlapCounts {
  /// The pairs that have too much near them for one thread.
  std::uint32_t crowded;
  std::uint32_t any_overlap;
};

/// One of the `across` by `across` tiles into which a flat box is cut.
RF_INLINE Box tile_of(Box box, std::uint32_t across, std::uint32_t place) {
  const Vec3f size = box.size();
  const int thinnest = size.x == smallest(size) ? 0 : size.y == smallest(size) ? 1 : 2;
  for (int k = 1; k < 3; ++k, place /= across) {
    const int axis = (thinnest + k) % 3;
    const float step = size[axis] / static_cast<float>(across);
    const float low = box.low[axis] + step * static_cast<float>(place % across);
    box = {box.low.with(axis, low), box.high.with(axis, low + step)};
  }
  return box;
}

template <Executor E>
void mark_deep(E& executor, const SceneView& scene, Span<const std::uint32_t> pairs, Layer* layer) {
  executor.for_each("mark deep layers", pairs.size, [=] RF_SHARED(std::uint32_t i) {
    if (!OverlapSearch(scene.faces, pairs[i]).is_deep(scene)) return;
    for (const std::uint32_t face : scene.faces.pairs[pairs[i]].face.items) {
      layer[face].set(Layer::Flag::deep);
      layer[face].set(Layer::Flag::overlapped);
      layer[face].set(Layer::Flag::gap);
    }
  });
}

/// Calls `visit`, as OverlapSearch::compare does, for all overlaps of a scene and perhaps twice. It
/// returns whether that one counts. Returns whether any did. With `layer`, it marks deep pairs
/// there in place of searching them.
template <Executor E, class Visit>
bool for_each_overlap(E& executor, const SceneView& scene, Layer* layer, Visit visit) {
  const auto counts = zeros<OverlapCounts>(executor, 1);
  const auto crowded_pairs = executor.template allocate<std::uint32_t>(scene.faces.pair_count);
  OverlapCounts* const count = counts.data();
  std::uint32_t* const crowded = crowded_pairs.data();
  const auto note = [=] RF_SHARED(std::uint32_t own, std::uint32_t other, bool opposed) {
    if (visit(own, other, opposed)) AtomicRef<std::uint32_t>(count->any_overlap).store(1, kRelaxed);
  };

  executor.for_each("find overlaps", scene.faces.pair_count, [=] RF_SHARED(std::uint32_t pair) {
    const OverlapSearch search(scene.faces, pair);
    const Box box = merge(search.reach_of(0), search.reach_of(1));
    const bool has_tree = scene.tree.root.link != kNoLink;
    int left = OverlapSearch::kMostLeaves;
    for_each_pair_where(
        scene, [&](const Branch& branch) { return branch.overlaps(box); },
        [&](std::uint32_t other) {
          if (search.compare(other, note) || has_tree) --left;
          return left > 0;
        });
    if (left == 0) crowded[AtomicRef<std::uint32_t>(count->crowded).fetch_add(1, kRelaxed)] = pair;
  });
  const OverlapCounts found = read_back(executor, count);
  if (found.crowded == 0) return found.any_overlap != 0;

  if (layer != nullptr) mark_deep(executor, scene, {crowded, found.crowded}, layer);
  // Tiles give the GPU enough threads.
  const std::uint32_t across = E::kOnHost || found.crowded > 32768 ? 1
                               : found.crowded > 512               ? 3
                                                                   : 8;
  const std::uint32_t tasks = 2 * across * across;
  executor.for_each(
      "search tiles", std::size_t{found.crowded} * tasks, [=] RF_SHARED(std::size_t i) {
        const std::uint32_t pair = crowded[i / tasks];
        const OverlapSearch search(scene.faces, pair);
        const std::uint32_t half = i % 2;
        if (half >= search.size() ||
            (layer != nullptr && scene.faces.layer_of(2 * pair + half).has(Layer::Flag::deep)))
          return;
        const Box tile = tile_of(search.reach_of(half), across, i % tasks / 2);
        for_each_pair_where(scene, search.prism_of(half, tile), [&](std::uint32_t other) {
          static_cast<void>(search.compare(other, note));
          return true;
        });
      });
  return found.any_overlap != 0 || read_back(executor, count).any_overlap != 0;
}

/// Sets the flags `overlapped`, `opposed` and `gap`. Returns whether any faces share a plane.
template <Executor E>
bool mark_overlaps(E& executor, const SceneView& scene, Layer* layer) {
  const Faces faces = scene.faces;
  return for_each_overlap(
      executor, scene, layer, [=] RF_SHARED(std::uint32_t a, std::uint32_t b, bool opposed) {
        using Flag = Layer::Flag;
        const bool coplanar = are_coplanar(faces, a, b);
        const Flag flag = !coplanar ? Flag::gap : opposed ? Flag::opposed : Flag::overlapped;
        layer[faces.face_of(a)].set(flag);
        layer[faces.face_of(b)].set(flag);
        return coplanar;
      });
}

}  // namespace rayface
