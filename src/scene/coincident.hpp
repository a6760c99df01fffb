// Finds where many equal triangles lie on one spot, and hides all but the top and the bottom from
// searches. Otherwise each ray would test every layer. kernels/trace/coincident.hpp finds the rest.
#pragma once

#include "backend/spatial_order.hpp"
#include "kernels/math/hash.hpp"
#include "scene/prepared.hpp"

namespace rayface {

/// Fewer equal triangles than this are left as they are.
inline constexpr std::uint32_t kLeastLayers = 8;

/// Where a face lies. Those without area are out of the way.
RF_INLINE Vec3f spot_of(const Faces& faces, const Emitters& whole, std::uint32_t face) {
  const std::uint32_t first = whole.triangle[whole.first_piece[face]];
  return first == kNoTriangle ? splat(kInfinity) : bounds(faces.triangle(first)).centre();
}

/// A quick look for coincident faces, which most scenes are spared the search for. It is sure to
/// find twice kLeastLayers faces on one spot. `order` has the faces sorted by their spots.
template <Executor E>
bool has_crowded_spot(E& executor, const Faces& faces, const Emitters& whole,
                      const SpatialOrder& order) {
  const auto found = zeros<int>(executor, 1);
  int* const crowded = found.data();
  const std::uint64_t* const code = order.codes.data();
  const std::uint32_t* const face = order.numbers.data();
  executor.for_each("find crowds", (faces.count - 1) / kLeastLayers, [=] RF_SHARED(std::size_t i) {
    const std::size_t last = (i + 1) * kLeastLayers;
    if (code[last - kLeastLayers] == code[last] && whole.area[face[last]] > 0)
      atomic_max(*crowded, 1);
  });
  return read_back(executor, crowded) != 0;
}

/// The same from whichever corner a triangle starts, but not if it is reversed.
RF_INLINE std::uint64_t fingerprint(Triangle<double> triangle) {
  std::uint64_t sum = 0;
  for (int edge = 0; edge < 3; ++edge, triangle = triangle.turned()) {
    std::uint64_t state = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // Adding 0 makes one number of the two zeros.
      state = hash(state, bit_cast<std::uint64_t>(triangle.a[axis] + 0.0));
      state = hash(state, bit_cast<std::uint64_t>(triangle.b[axis] + 0.0));
    }
    sum += state;
  }
  return sum;
}

RF_INLINE bool are_equal(const Triangle<double>& first, Triangle<double> second) {
  for (int corner = 0; corner < 3; ++corner, second = second.turned()) {
    if (first.a == second.a && first.b == second.b && first.c == second.c) return true;
  }
  return false;
}

/// Whether a number is that of the second of a lone triangle's pair.
RF_INLINE bool is_vacant(const Faces& faces, std::uint32_t triangle) {
  return triangle % 2 == 1 && faces.pairs[triangle / 2].is_lone();
}

/// All triangles, with equal ones together and from the top down.
template <Executor E>
Buffer<std::uint32_t> sort_layers(E& executor, const Faces& faces) {
  const std::uint32_t count = 2 * faces.pair_count;
  const auto keys = executor.template allocate<std::uint64_t>(count);
  auto layers = executor.template allocate<std::uint32_t>(count);
  std::uint64_t* const key = keys.data();
  std::uint32_t* const layer = layers.data();
  executor.for_each("number layers", count, [=] RF_SHARED(std::uint32_t triangle) {
    key[triangle] = faces.face_of(triangle);
    layer[triangle] = triangle;
  });
  executor.sort_by_key(key, layer, count);
  executor.for_each("rank layers", count,
                    [=] RF_SHARED(std::uint32_t i) { key[i] = faces.layer_of(layer[i]).rank(); });
  executor.sort_by_key(key, layer, count);
  executor.for_each("fingerprint layers", count, [=] RF_SHARED(std::uint32_t i) {
    key[i] = is_vacant(faces, layer[i]) ? 0 : fingerprint(faces.exact_triangle(layer[i]));
  });
  executor.sort_by_key(key, layer, count);
  return layers;
}

/// What coincides with each triangle, given what `sort_layers` returns.
template <Executor E>
Buffer<Coincident> find_coincident(E& executor, const Faces& faces, const std::uint32_t* layer) {
  const std::uint32_t count = 2 * faces.pair_count;
  const auto numbers = executor.template allocate<std::uint32_t>(count + 1);
  const auto starts = executor.template allocate<std::uint32_t>(count + 1);
  auto sets = executor.template allocate<Coincident>(count);
  std::uint32_t* const run = numbers.data();
  std::uint32_t* const start = starts.data();
  Coincident* const set = sets.data();
  executor.for_each("mark bottoms", count, [=] RF_SHARED(std::uint32_t i) {
    const bool goes_on =
        i + 1 < count && !is_vacant(faces, layer[i]) &&
        are_equal(faces.exact_triangle(layer[i]), faces.exact_triangle(layer[i + 1]));
    run[i] = goes_on ? 0 : 1;
  });
  executor.exclusive_sum(run, count + 1);
  executor.for_each("find tops", count + 1, [=] RF_SHARED(std::uint32_t i) {
    if (i == 0 || run[i] != run[i - 1]) start[run[i]] = i;
  });
  executor.for_each("find sets", count, [=] RF_SHARED(std::uint32_t i) {
    const Coincident equal{start[run[i]], start[run[i] + 1]};
    set[layer[i]] = equal.end - equal.first >= kLeastLayers ? equal : Coincident{};
  });
  return sets;
}

RF_INLINE bool is_exposed(const Faces& faces, std::uint32_t triangle) {
  const Coincident set = faces.coincident[triangle];
  if (set.is_empty()) return !is_vacant(faces, triangle);
  return triangle == faces.layers[set.first] || triangle == faces.layers[set.end - 1];
}

/// Moves the pairs without an exposed triangle behind the others.
template <Executor E>
void set_hidden_pairs_aside(E& executor, FaceBuffers& buffers, EmitterBuffers& emitters) {
  const Faces old = buffers.view();
  const auto counts = executor.template allocate<std::uint32_t>(old.pair_count + 1);
  std::uint32_t* const before = counts.data();
  executor.for_each("mark exposed pairs", old.pair_count, [=] RF_SHARED(std::uint32_t i) {
    before[i] = is_exposed(old, 2 * i) || is_exposed(old, 2 * i + 1) ? 1 : 0;
  });
  const std::uint32_t exposed = sizes_to_starts(executor, before, old.pair_count);
  const auto renumbered = [=] RF_SHARED(std::uint32_t triangle) {
    const std::uint32_t i = triangle / 2;
    return 2 * (before[i + 1] > before[i] ? before[i] : exposed + i - before[i]) + triangle % 2;
  };

  auto pairs = executor.template allocate<TrianglePair>(buffers.pairs.size());
  auto planes = executor.template allocate<Plane>(buffers.planes.size());
  auto residuals = executor.template allocate<PairResiduals>(buffers.pairs.size());
  auto sets = executor.template allocate<Coincident>(buffers.coincident.size());
  TrianglePair* const pair = pairs.data();
  Plane* const plane = planes.data();
  PairResiduals* const residual = residuals.data();
  Coincident* const set = sets.data();
  std::uint32_t* const layer = buffers.layers.data();
  std::uint32_t* const triangle = emitters.triangle.data();
  executor.for_each("move triangles", sets.size(), [=] RF_SHARED(std::uint32_t i) {
    if (i % 2 == 0) pair[renumbered(i) / 2] = old.pairs[i / 2];
    if (i % 2 == 0) residual[renumbered(i) / 2] = old.residuals[i / 2];
    plane[renumbered(i)] = old.planes[i];
    set[renumbered(i)] = old.coincident[i];
    layer[i] = renumbered(layer[i]);
  });
  executor.for_each("follow triangles", emitters.triangle.size(), [=] RF_SHARED(std::uint32_t i) {
    if (triangle[i] != kNoTriangle) triangle[i] = renumbered(triangle[i]);
  });
  buffers.pairs = std::move(pairs);
  buffers.planes = std::move(planes);
  buffers.residuals = std::move(residuals);
  buffers.coincident = std::move(sets);
  buffers.hidden_pairs = old.pair_count - exposed;
}

template <Executor E>
void hide_coincident(E& executor, FaceBuffers& buffers, EmitterBuffers& emitters) {
  buffers.layers = sort_layers(executor, buffers.view());
  buffers.coincident = find_coincident(executor, buffers.view(), buffers.layers.data());
  set_hidden_pairs_aside(executor, buffers, emitters);
}

}  // namespace rayface
