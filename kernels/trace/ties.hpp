// The definitions of settle.hpp. Each crossing is an epsilon deep, and a ray stops where it first
// gets through one. The crossings up to there are a tie. Nothing here depends on the order in which
// they were found, so any tree and brute force give the same answer.
#pragma once

#include "kernels/trace/exact_ray.hpp"
#include "kernels/trace/layers.hpp"
#include "kernels/trace/settle.hpp"

// NOLINTBEGIN(misc-definitions-in-headers): one file includes this on the host.
namespace rayface {

enum class Precision { single, exact };

/// How many crossings of each side are kept, of a tie and of the layers at the origin.
inline constexpr std::uint32_t kKeptOfEachSide = kMaxCandidates + 1;

RF_OUT_OF_LINE bool are_coplanar(const Faces& faces, std::uint32_t a, std::uint32_t b) {
  return are_coplanar(faces.frame, ExactTriangle(faces, a), ExactTriangle(faces, b));
}

/// Whether rounding has turned a triangle, so that the face test took one side for the other.
RF_INLINE bool is_misjudged(const Faces& faces, const RayQuery& query, TriangleSide met) {
  return !(dot(query.ray.direction, faces.normal_of(met)) < 0);
}

/// It is `unclear` only in single precision.
RF_COLD Contact judge_contact(const Faces& faces, const RayQuery& query, TriangleSide met,
                              Precision precision) {
  const bool exact = precision == Precision::exact;
  const Contact contact =
      classify_contact(faces, query.ray.source_of_ray(), index_of(met), query.from_open, exact);
  if (!exact && is_misjudged(faces, query, met)) return Contact::unclear;
  return contact == Contact::unclear ? judge_exactly(faces, query, met) : contact;
}

enum class Relation { coplanar, hidden, other };

/// How a triangle lies to another, which hides it if it is wholly beyond that for a ray that meets
/// the side `before`. That keeps what touches the far side of a wall out of a tie with the wall.
RF_COLD Relation relation_of(const Faces& faces, const RayQuery& query, TriangleSide side,
                             TriangleSide before) {
  if (are_flush(faces, index_of(side), Facet(faces, side), index_of(before),
                Facet(faces, before))) {
    return Relation::coplanar;
  }
  const ExactTriangle own(faces, index_of(side));
  const ExactTriangle wall(faces, index_of(before));
  if (are_coplanar(faces.frame, own, wall)) return Relation::coplanar;
  const double toward_ray = is_back(before) ? -1 : 1;
  const Vec3d heights = wall.heights_of(own) * toward_ray;
  const double tolerance = wall.tolerance(faces.frame, own);
  if (smallest(heights) >= -tolerance) return Relation::other;
  if (largest(heights) <= tolerance) return Relation::hidden;
  // Walls that cross at a tiny angle are in a tie over much of their area.
  const Vec3d others = own.heights_of(wall);
  const bool cross = abs(dot(own.normal, wall.normal)) > kParallel &&
                     min(largest(others), -smallest(others)) > tolerance;
  return cross && wall.height_of(ExactRay(faces, query).point_on(own)) * toward_ray < 0
             ? Relation::hidden
             : Relation::other;
}

/// The crossing of a tie that the ray meets first.
RF_INLINE RayEnd first_of_tie(const Faces& faces, const RayQuery& query,
                              Span<const StoredCrossing> tie) {
  LayerPlace best{{}, {}, {0, 0, TriangleSide::none}};
  bool best_is_hidden = false;
  for (std::uint32_t i = 0; i < tie.size; ++i) {
    const TriangleSide side = tie[i].side;
    bool hidden = false;
    for (std::uint32_t k = 0; k < tie.size && !hidden; ++k) {
      hidden =
          tie[k].side != side && relation_of(faces, query, side, tie[k].side) == Relation::hidden;
    }
    const LayerPlace next = LayerPlace::among(faces, tie[i], tie, [&](const StoredCrossing& other) {
      return relation_of(faces, query, side, other.side) == Relation::coplanar;
    });
    if (i > 0 && !(hidden != best_is_hidden ? best_is_hidden : next.is_before(faces, best)))
      continue;
    best = next;
    best_is_hidden = hidden;
  }
  return tie.size > 0 ? RayEnd{best.crossing.distance, best.crossing.side} : RayEnd{};
}

struct Outcome {
  enum class Kind {
    crossing,  ///< The ray ends on a crossing that is no contact, or on none.
    contact,
    buried,
    unclear,
  };

  Kind kind;
  RayEnd end{};
};

/// Where a ray ends, given all its crossings up to `limit` that matter. It reorders them.
RF_COLD Outcome resolve(const Faces& faces, const RayQuery& query, Span<StoredCrossing> crossings,
                        float limit, Precision precision) {
  const TriangleSide source = query.ray.source_of_ray();
  Array<StoredCrossing, 2 * kKeptOfEachSide + 1> layers;
  std::uint32_t layer_count = 1;
  std::uint32_t count = 0;
  float stop = limit;
  for (std::uint32_t i = 0; i < crossings.size; ++i) {
    const StoredCrossing next = crossings[i];
    if (!(next.distance <= limit)) continue;
    const bool is_near = next.stop != kNoContact;
    const Contact contact =
        is_near ? judge_contact(faces, query, next.side, precision) : Contact::blocks;
    if (contact == Contact::unclear) return {Outcome::Kind::unclear};
    if (contact == Contact::layer) {
      layers[layer_count++] = {0, 0, next_layer(faces, source, next.side)};
    } else if (contact == Contact::blocks) {
      if (is_near) stop = min(next.stop, stop);
      crossings[count++] = next;
    }
  }
  if (layer_count > 1) {
    layers[0] = {0, 0, met_side(source)};
    const TriangleSide cover = find_cover(faces, {layers.items, layer_count});
    if (cover != TriangleSide::none) {
      return {Outcome::Kind::buried,
              {query.ray.offset, side_of<TriangleSide>(index_of(cover), true)}};
    }
  }

  std::uint32_t tied = 0;
  bool misjudged = false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (crossings[i].distance > stop) continue;
    misjudged = misjudged || is_misjudged(faces, query, crossings[i].side);
    crossings[tied++] = crossings[i];
  }
  // A lone crossing is taken as it is, as it would be without any candidate.
  const auto is_other = [&](std::uint32_t i) { return crossings[i].side != crossings[0].side; };
  bool contested = false;
  for (std::uint32_t i = 1; i < tied; ++i) contested = contested || is_other(i);
  if (contested && misjudged && precision == Precision::single) return {Outcome::Kind::unclear};
  return {stop < limit ? Outcome::Kind::contact : Outcome::Kind::crossing,
          first_of_tie(faces, query, {crossings.data, tied})};
}

/// A ray's crossings from a search of its own. Of a deep tie or stack it keeps those met first.
class CrossingSearch {
 public:
  RF_INLINE CrossingSearch(const SceneView& scene, const RayQuery& query, Precision precision)
      : faces_(scene.faces),
        query_(query),
        precision_(precision),
        limit_(query.limit),
        stop_(query.limit) {
    const ExactRay exact(faces_, query);
    const FaceRay<float> face_ray(query.ray);
    // If a list has overflowed, a second walk keeps only what lies up to where the ray stops.
    for (int walk = 0; walk == 0 || (walk == 1 && has_overflowed_); ++walk) {
      sizes_ = {};
      for_each_pair_along(scene, query.ray, limit_, [&](std::uint32_t pair) {
        Array<Crossing<float>, 2> found{};
        Array<bool, 2> is_close{};
        test_pair<NearMisses::noted>(face_ray, faces_, pair, [&](const Crossing<float>& next) {
          is_close[next.side / 2 % 2] = true;
          found[next.side / 2 % 2] = next;
        });
        for (std::uint32_t half = 0; half < faces_.pairs[pair].size(); ++half) {
          if (!is_close[half] || is_own_surface(2 * pair + half)) continue;
          Crossing<float> next = found[half];
          next.distance += query.ray.offset;
          if (precision == Precision::exact) next = exact.cross(faces_, 2 * pair + half);
          if (counts(next)) add(scene, exact, next);
        }
      });
    }
  }

  [[nodiscard]] RF_INLINE float limit() const { return limit_; }

  /// Call it once.
  RF_INLINE Span<StoredCrossing> take() {
    std::uint32_t count = 0;
    for (std::uint32_t list = 0; list < kLists; ++list) {
      for (std::uint32_t i = 0; i < sizes_[list]; ++i) {
        kept_[count++] = kept_[list * kKeptOfEachSide + i];
      }
    }
    return {kept_.items, count};
  }

 private:
  /// The fronts and the backs of the tie, and those of the layers at the origin.
  static constexpr std::uint32_t kLists = 4;

  /// A quick test for most of what lies around a sliver: the ray moves away from it, and neither
  /// is one of several layers.
  [[nodiscard]] RF_INLINE bool is_own_surface(std::uint32_t index) const {
    if (!query_.leaves_a_face()) return false;
    const TriangleSide source = query_.ray.source_of_ray();
    if (index == index_of(source)) return true;
    if (!query_.ray.degenerate || !faces_.coincident_with(index).is_empty() ||
        (faces_.layer_of(index).flags() & faces_.layer_of(index_of(source)).flags()) != 0) {
      return false;
    }
    const Facet from(faces_, source);
    const Facet other(faces_, side_of<TriangleSide>(index, is_back(source)));
    return dot(query_.ray.direction, other.normal) > 0 && dot(from.normal, other.normal) > 0 &&
           largest(from.heights_of(other)) <= from.epsilon;
  }

  [[nodiscard]] RF_INLINE bool counts(const Crossing<float>& next) const {
    if (!next.found || !(next.distance >= 0 && next.distance <= limit_)) return false;
    return query_.leaves_a_face()
               ? index_of(next.side_of_ray()) != index_of(query_.ray.source_of_ray())
               : is_within_range(query_, next);
  }

  RF_INLINE void add(const SceneView& scene, const ExactRay& exact, const Crossing<float>& next) {
    const float stop = next.distance + next.depth;
    const bool is_near =
        query_.leaves_a_face() && is_contact(next.distance, next.depth, query_.ray.offset);
    const Contact contact =
        is_near ? judge_contact(faces_, query_, next.side_of_ray(), precision_) : Contact::blocks;
    if (contact == Contact::none) return;
    if (next.missed) {
      // Between two neighbours of a sliver there is no crack, but the sliver.
      const bool is_neighbour = contact == Contact::layer &&
                                is_back(next.side_of_ray()) != is_back(query_.ray.source_of_ray());
      if (is_neighbour || !exact.is_in_crack(scene, index_of(next.side_of_ray()))) return;
    }
    if (!is_near) limit_ = min(stop, limit_);
    if (contact == Contact::blocks) stop_ = min(stop, stop_);
    if (contact != Contact::blocks || next.distance <= stop_) {
      keep({next.distance, is_near ? stop : kNoContact, next.side_of_ray()},
           contact == Contact::layer);
    }
  }

  RF_INLINE void keep(const StoredCrossing& next, bool is_layer) {
    const auto is_behind = [&](const StoredCrossing& layer) {
      return is_layer && !is_ahead(faces_, query_.ray.source_of_ray(), layer.side);
    };
    const std::uint32_t list = (is_layer ? 2 : 0) + (is_back(next.side) ? 1 : 0);
    const Span<StoredCrossing> kept{kept_.items + std::size_t{list} * kKeptOfEachSide,
                                    sizes_[list]};
    has_overflowed_ = has_overflowed_ || kept.size == kKeptOfEachSide;
    sizes_[list] = insert_sorted(kept, kKeptOfEachSide, next, [&](const auto& a, const auto& b) {
      return is_behind(a) != is_behind(b) ? is_behind(b) : precedes(faces_, a, b);
    });
  }

  const Faces& faces_;
  const RayQuery& query_;
  Precision precision_;
  /// Where the ray stops without its contacts, and with them.
  float limit_, stop_;
  bool has_overflowed_ = false;
  Array<std::uint32_t, kLists> sizes_{};
  Array<StoredCrossing, kLists * kKeptOfEachSide> kept_;
};

/// Also sets where the ray stops.
RF_COLD Outcome trace_again(const SceneView& scene, const RayQuery& query, Precision precision,
                            float& limit) {
  CrossingSearch search(scene, query, precision);
  limit = search.limit();
  return resolve(scene.faces, query, search.take(), limit, precision);
}

/// Whether a ray truly crosses a triangle that it nearly missed before its `end`, or a crack beside
/// it. Every tree leads to those, whatever others it may lead to.
RF_COLD bool has_slipped_through(const SceneView& scene, const RayQuery& query, const RayEnd& end,
                                 float limit) {
  const float threshold = crack_threshold(end, limit);
  const Faces& faces = scene.faces;
  const Ray<float>& ray = query.ray;
  const FaceRay<float> face_ray(ray);
  bool found = false;
  const auto consider = [&](const Crossing<float>& next) {
    const std::uint32_t index = index_of(next.side_of_ray());
    if (found || !next.missed || !(near_miss_distance(faces, next, ray) < threshold)) return;
    // The neighbour of the triangle that was hit is nearly missed at each edge.
    if (next.distance >= threshold && end.side != TriangleSide::none &&
        dot(faces.normal_of(end.side), faces.normal_of(next.side_of_ray())) > 0.5F) {
      return;
    }
    if (query.leaves_a_face()) {
      if (!may_block(faces, ray.source_of_ray(), index, query.from_open)) return;
    } else if (!is_within_range(query, next)) {
      return;
    }
    const ExactRay exact(faces, query);
    const Crossing<float> truth = exact.cross(faces, index);
    found = truth.found && truth.distance >= 0 && truth.distance <= limit &&
            (!truth.missed || exact.is_in_crack(scene, index));
  };
  for_each_pair_along(scene, ray, limit, [&](std::uint32_t pair) {
    cross_pair<NearMisses::noted>(faces, pair, face_ray, ray.offset, ray.source, limit, consider);
  });
  return found;
}

RF_OUT_OF_LINE bool try_to_settle(const SceneView& scene, const RayQuery& query, Findings findings,
                                  TieCandidates& candidates, Effort effort, RayEnd& end) {
  float& limit = findings.limit;
  Outcome outcome{Outcome::Kind::unclear};
  if (findings.candidate_count <= kMaxCandidates) {
    candidates[findings.candidate_count] = {findings.nearest.distance, kNoContact,
                                            findings.nearest.side};
    outcome = resolve(scene.faces, query, {candidates.items, findings.candidate_count + 1}, limit,
                      Precision::single);
  } else if (!query.ray.degenerate) {
    if (effort != Effort::any) return false;
    outcome = trace_again(scene, query, Precision::single, limit);
  }
  if (outcome.kind == Outcome::Kind::crossing &&
      findings.near_miss < crack_threshold(outcome.end, limit)) {
    if (effort == Effort::no_walk) return false;
    if (has_slipped_through(scene, query, outcome.end, limit))
      outcome.kind = Outcome::Kind::unclear;
  }
  if (outcome.kind == Outcome::Kind::unclear) {
    if (effort != Effort::any) return false;
    outcome = trace_again(scene, query, Precision::exact, limit);
  }
  end = outcome.end;
  return true;
}

RF_OUT_OF_LINE bool passes_through(const Faces& faces, const RayQuery& query, TriangleSide met) {
  const Contact contact = judge_contact(faces, query, met, Precision::single);
  if (contact != Contact::layer) return contact == Contact::blocks;
  const Array<StoredCrossing, 2> layers{{{0, 0, met_side(query.ray.source_of_ray())}, {0, 0, met}}};
  return find_cover(faces, {layers.items, 2}) != TriangleSide::none;
}

RF_OUT_OF_LINE bool may_shade(const Faces& faces, TriangleSide source, TriangleSide met) {
  return classify_contact(faces, source, index_of(met), true) != Contact::none;
}

RF_OUT_OF_LINE bool is_covered(const SceneView& scene, TriangleSide side,
                               Barycentric<float> place) {
  const Facet facet(scene.faces, side);
  const RayQuery query{
      {facet.triangle.at(place), facet.normal, facet.epsilon, ordinal(side), place},
      kContactEpsilons * facet.epsilon};
  float limit = 0;
  return trace_again(scene, query, Precision::exact, limit).kind == Outcome::Kind::buried;
}

}  // namespace rayface
// NOLINTEND(misc-definitions-in-headers)
