// Finds piles of equal triangles, and buries all but the top and the bottom of each. Otherwise each
// of their rays would test every layer. kernels/trace/pile.hpp finds the buried ones again.
#pragma once

#include "backend/spatial_order.hpp"
#include "kernels/math/hash.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Fewer equal triangles than this make no pile.
inline constexpr std::uint32_t kLeastLayers = 8;

/// Where a face lies. Those without area are out of the way.
RF_INLINE Vec3f spot_of(const Faces& faces, std::uint32_t face) {
  const std::uint32_t slot = faces.slot[faces.first_triangle[face]];
  return slot == kNoSlot ? splat(kInfinity) : bounds(faces.triangle(slot)).centre();
}

/// A quick look for piles, which most scenes are spared the search for. It is sure to find twice
/// kLeastLayers faces on one spot. `order` has the faces sorted by their spots.
template <class Executor>
bool has_crowded_spot(Executor& executor, const Faces& faces, const SpatialOrder& order) {
  const auto found = zeros<int>(executor, 1);
  int* const crowded = found.data();
  const std::uint64_t* const code = order.codes.data();
  const std::uint32_t* const face = order.numbers.data();
  executor.for_each("find crowds", (faces.count - 1) / kLeastLayers, [=] RF_SHARED(std::size_t i) {
    const std::size_t last = (i + 1) * kLeastLayers;
    if (code[last - kLeastLayers] == code[last] && faces.area[face[last]] > 0)
      atomic_max(*crowded, 1);
  });
  return read_back(executor, crowded) != 0;
}

/// The same from whichever corner a triangle starts, but not if it is reversed.
RF_INLINE std::uint64_t fingerprint(Triangle<float> triangle) {
  std::uint64_t sum = 0;
  for (int edge = 0; edge < 3; ++edge, triangle = triangle.turned()) {
    std::uint64_t state = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Adding 0 makes one number of the two zeros.
      state = hash(state, bit_cast<std::uint32_t>(triangle.a[axis] + 0.0F));
      state = hash(state, bit_cast<std::uint32_t>(triangle.b[axis] + 0.0F));
    }
    sum += state;
  }
  return sum;
}

RF_INLINE bool are_equal(const Triangle<float>& first, Triangle<float> second) {
  for (int corner = 0; corner < 3; ++corner, second = second.turned()) {
    if (first.a == second.a && first.b == second.b && first.c == second.c) return true;
  }
  return false;
}

/// Whether a slot is the second of a lone triangle's pair.
RF_INLINE bool is_vacant(const Faces& faces, std::uint32_t slot) {
  return slot % 2 == 1 && faces.pairs[slot / 2].is_lone();
}

/// All slots, with those of equal triangles together and from the top down.
template <class Executor>
Buffer<std::uint32_t> sort_layers(Executor& executor, const Faces& faces) {
  const std::uint32_t count = 2 * faces.pair_count;
  const auto keys = executor.template allocate<std::uint64_t>(count);
  auto layers = executor.template allocate<std::uint32_t>(count);
  std::uint64_t* const key = keys.data();
  std::uint32_t* const layer = layers.data();
  executor.for_each("rank layers", count, [=] RF_SHARED(std::uint32_t slot) {
    const std::uint32_t face = faces.face_of(slot);
    key[slot] = std::uint64_t{bit_cast<std::uint32_t>(faces.whole_area[face])} << 32 | face;
    layer[slot] = slot;
  });
  executor.sort_by_key(key, layer, count);
  executor.for_each("fingerprint layers", count, [=] RF_SHARED(std::uint32_t i) {
    key[i] = is_vacant(faces, layer[i]) ? 0 : fingerprint(faces.triangle(layer[i]));
  });
  executor.sort_by_key(key, layer, count);
  return layers;
}

/// The pile of each slot, given what `sort_layers` returns.
template <class Executor>
Buffer<Pile> find_piles(Executor& executor, const Faces& faces, const std::uint32_t* layer) {
  const std::uint32_t count = 2 * faces.pair_count;
  const auto numbers = executor.template allocate<std::uint32_t>(count + 1);
  const auto starts = executor.template allocate<std::uint32_t>(count + 1);
  auto piles = executor.template allocate<Pile>(count);
  std::uint32_t* const run = numbers.data();
  std::uint32_t* const start = starts.data();
  Pile* const pile = piles.data();
  executor.for_each("mark bottoms", count, [=] RF_SHARED(std::uint32_t i) {
    const bool goes_on = i + 1 < count && !is_vacant(faces, layer[i]) &&
                         are_equal(faces.triangle(layer[i]), faces.triangle(layer[i + 1]));
    run[i] = goes_on ? 0 : 1;
  });
  executor.exclusive_sum(run, count + 1);
  executor.for_each("find tops", count + 1, [=] RF_SHARED(std::uint32_t i) {
    if (i == 0 || run[i] != run[i - 1]) start[run[i]] = i;
  });
  executor.for_each("find piles", count, [=] RF_SHARED(std::uint32_t i) {
    const Pile equal{start[run[i]], start[run[i] + 1]};
    pile[layer[i]] = equal.end - equal.first >= kLeastLayers ? equal : Pile{};
  });
  return piles;
}

RF_INLINE bool is_exposed(const Faces& faces, std::uint32_t slot) {
  const Pile pile = faces.piles[slot];
  if (pile.is_empty()) return !is_vacant(faces, slot);
  return slot == faces.layers[pile.first] || slot == faces.layers[pile.end - 1];
}

/// Moves the pairs without an exposed triangle behind the others.
template <class Executor>
void set_buried_pairs_aside(Executor& executor, FaceBuffers& buffers) {
  const Faces old = buffers.view();
  const auto counts = executor.template allocate<std::uint32_t>(old.pair_count + 1);
  std::uint32_t* const before = counts.data();
  executor.for_each("mark exposed pairs", old.pair_count, [=] RF_SHARED(std::uint32_t i) {
    before[i] = is_exposed(old, 2 * i) || is_exposed(old, 2 * i + 1) ? 1 : 0;
  });
  const std::uint32_t exposed = sizes_to_starts(executor, before, old.pair_count);
  const auto new_slot = [=] RF_SHARED(std::uint32_t slot) {
    const std::uint32_t i = slot / 2;
    return 2 * (before[i + 1] > before[i] ? before[i] : exposed + i - before[i]) + slot % 2;
  };

  auto pairs = executor.template allocate<TrianglePair>(buffers.pairs.size());
  auto normals = executor.template allocate<Vec3f>(buffers.normal.size());
  auto piles = executor.template allocate<Pile>(buffers.piles.size());
  TrianglePair* const pair = pairs.data();
  Vec3f* const normal = normals.data();
  Pile* const pile = piles.data();
  std::uint32_t* const layer = buffers.layers.data();
  std::uint32_t* const slot = buffers.slot.data();
  executor.for_each("move slots", piles.size(), [=] RF_SHARED(std::uint32_t i) {
    if (i % 2 == 0) pair[new_slot(i) / 2] = old.pairs[i / 2];
    if (!is_vacant(old, i)) normal[new_slot(i)] = old.normal[i];
    pile[new_slot(i)] = old.piles[i];
    layer[i] = new_slot(layer[i]);
  });
  executor.for_each("follow slots", buffers.slot.size(), [=] RF_SHARED(std::uint32_t i) {
    if (slot[i] != kNoSlot) slot[i] = new_slot(slot[i]);
  });
  buffers.pairs = std::move(pairs);
  buffers.normal = std::move(normals);
  buffers.piles = std::move(piles);
  buffers.buried_pairs = old.pair_count - exposed;
}

template <class Executor>
void bury_piles(Executor& executor, FaceBuffers& buffers) {
  buffers.layers = sort_layers(executor, buffers.view());
  buffers.piles = find_piles(executor, buffers.view(), buffers.layers.data());
  set_buried_pairs_aside(executor, buffers);
}

}  // namespace rayface
