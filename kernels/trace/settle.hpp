// The decisions that few rays need. They are large, so the host compiles them once, in
// src/backend/cpu/settle.cpp, and the GPU keeps them out of its kernels' registers.
#pragma once

#include "kernels/trace/search.hpp"

namespace rayface {

/// The crossing on which a ray ends.
struct RayEnd {
  float distance = kInfinity;
  TriangleSide side = TriangleSide::none;
};

/// A ray with more candidates for a tie than this is traced again.
inline constexpr std::uint32_t kMaxCandidates = 8;

/// One ray's candidates, with space for its nearest crossing too. They are apart from the search's
/// state, so that the GPU can hold that in registers.
using TieCandidates = Array<StoredCrossing, kMaxCandidates + 1>;

/// In place of a candidate's stop: it is no contact, and the ray's limit allows for it already.
inline constexpr float kNoContact = -1;

/// What a search has found for one ray. By default it is nothing that can be relied on.
struct Findings {
  /// Where the ray stops, unless a contact stops it sooner.
  float limit = FLT_MAX;
  /// The nearest crossing that is no contact.
  RayEnd nearest{};
  std::uint32_t candidate_count = kMaxCandidates + 1;
  /// The least `near_miss_distance`.
  float near_miss = 0;
};

/// A near miss before this distance may be a crack through which the ray has slipped to its `end`.
/// At a shared edge, the neighbour is crossed at about the same distance.
RF_INLINE float crack_threshold(const RayEnd& end, float limit) {
  return is_front(end.side) ? 2 * end.distance - limit : limit;
}

RF_INLINE bool is_clear(const Findings& findings) {
  return findings.candidate_count == 0 &&
         !(findings.near_miss < crack_threshold(findings.nearest, findings.limit));
}

/// What settling a ray may take.
enum class Effort { no_walk, one_walk, any };

/// Finds the `end` of a ray that has candidates or a near miss, unless that takes more effort.
RF_OUT_OF_LINE bool try_to_settle(const SceneView& scene, const RayQuery& query, Findings findings,
                                  TieCandidates& candidates, Effort effort, RayEnd& end);

RF_INLINE RayEnd settle(const SceneView& scene, const RayQuery& query, const Findings& findings,
                        TieCandidates& candidates) {
  RayEnd end;
  try_to_settle(scene, query, findings, candidates, Effort::any, end);
  return end;
}

/// Whether a ray ends on any face, by a search of its own.
RF_INLINE bool is_blocked(const SceneView& scene, const RayQuery& query) {
  TieCandidates unused;
  return settle(scene, query, {}, unused).side != TriangleSide::none;
}

/// Whether a ray passes through a contact on its way, rather than start beyond it.
RF_OUT_OF_LINE bool passes_through(const Faces& faces, const RayQuery& query, TriangleSide met);

/// `classify_contact`, for a ray from an open point: whether it is anything but `none`.
RF_OUT_OF_LINE bool may_shade(const Faces& faces, TriangleSide source, TriangleSide met);

/// Whether a place on a side lies under another layer or against another face.
RF_OUT_OF_LINE bool is_covered(const SceneView& scene, TriangleSide side, Barycentric<float> place);

RF_OUT_OF_LINE bool are_coplanar(const Faces& faces, std::uint32_t a, std::uint32_t b);

}  // namespace rayface

#ifdef __CUDA_ARCH__
#include "kernels/trace/ties.hpp"
#endif
