// A ray tests every box in which it starts. No tree helps where thousands overlap, as they do in a
// fan of slivers or a heap of faces that are not equal, and the time grows with their square.
#pragma once

#include <string>

#include "backend/transfer.hpp"
#include "kernels/geometry/faces.hpp"
#include "kernels/math/hash.hpp"
#include "rayface/error.hpp"
#include "scene/bvh/draft.hpp"

namespace rayface {

/// The most boxes that may hold the middle of a face, on average.
inline constexpr std::uint32_t kMaxOverlap = 10'000;

struct Overlap {
  std::uint32_t boxes;
  /// One that lies in such a box.
  std::uint32_t face;
};

/// Throws InputError past kMaxOverlap, which it judges by trying random boxes on random faces.
template <Executor E>
void limit_overlap(E& executor, const Faces& faces, const Buffer<Leaf>& leaves) {
  constexpr std::uint32_t kLeavesPerTrial = 32;
  const std::size_t count = leaves.size();
  if (count <= kMaxOverlap) return;
  const auto findings = zeros<Overlap>(executor, 1);
  Overlap* const found = findings.data();
  const Leaf* const leaf = leaves.data();
  executor.for_each("try overlaps", count / kLeavesPerTrial, [=] RF_SHARED(std::uint32_t trial) {
    const TrianglePair& pair = faces.pairs[hash(0, trial) % faces.pair_count];
    const Vec3f middle = (pair.corner(0) + pair.corner(1) + pair.corner(2)) * (1 / 3.0F);
    if (intersect(leaf[hash(1, trial) % count].box, Box::around(middle)).is_empty()) return;
    atomic_add(found->boxes, kLeavesPerTrial);
    atomic_max(found->face, pair.face[0]);
  });
  const Overlap result = read_back(executor, found);
  if (result.boxes <= kMaxOverlap) return;
  throw InputError("the bounds of about " + std::to_string(result.boxes) +
                   " faces overlap at a typical face, such as face " + std::to_string(result.face) +
                   ", which is past the limit of " + std::to_string(kMaxOverlap) +
                   "; remove stacked faces and merge fans of slivers, or use the brute method");
}

}  // namespace rayface
