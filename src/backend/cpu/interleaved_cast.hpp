// Casts rays on one CPU thread. A ray on its own would wait for memory at each step, and the
// processor would guess wrongly where it goes next. So many rays are in flight, sorted by the kind
// of step that they need, and each takes one step in turn.
#pragma once

#include <utility>

#include "backend/cpu/packet_cast.hpp"
#include "backend/cpu/wide_walk.hpp"

namespace rayface::HWY_NAMESPACE {

/// A ray with all that its tests need.
struct ReadyRay {
  std::uint64_t number;
  RayQuery query;
  BoxRay<float> box_ray;
  FaceRay<float> face_ray;
};

/// Hands out the rays of a source one by one, but makes them ready a packet at a time.
template <RaySource Source>
class RayQueue {
 public:
  RF_INLINE RayQueue(const Source& source, std::uint64_t first, std::uint64_t end)
      : source_(source), first_(first), next_(first), end_(end) {}

  [[nodiscard]] RF_INLINE bool empty() const { return next_ == end_; }

  RF_INLINE void take(ReadyRay& ray) {
    const auto i = static_cast<int>((next_ - first_) % kLanes<Real>);
    if (i == 0) make_ready();
    ray.number = next_++;
    ray.query = packet_.queries[i];
    pick_lane(box_rays_, i, ray.box_ray);
    pick_lane(face_rays_, i, ray.face_ray);
  }

 private:
  using Real = WidestReal;

  /// The reverse of `gather`, for one ray.
  template <template <class> class Struct>
  static RF_INLINE void pick_lane(const Struct<Real>& columns, int index, Struct<float>& row) {
    for (std::size_t word = 0; word < sizeof(row) / sizeof(float); ++word) {
      const float value = lane(reinterpret_cast<const Real*>(&columns)[word], index);
      memcpy(reinterpret_cast<char*>(&row) + word * sizeof(float), &value, sizeof(float));
    }
  }

  RF_INLINE void make_ready() {
    packet_.aim(source_, next_, end_);
    box_rays_ = BoxRay<Real>(packet_.rays);
    face_rays_ = FaceRay<Real>(packet_.rays);
  }

  const Source& source_;
  std::uint64_t first_, next_, end_;
  RayPacket packet_;
  BoxRay<Real> box_rays_;
  FaceRay<Real> face_rays_;
};

template <Job J>
class InterleavedCast {
 public:
  RF_INLINE InterleavedCast(const SceneView& scene, const WideNode* nodes, const J& job)
      : scene_(scene), nodes_(nodes), job_(job) {}

  /// Does the job for the rays from `first` up to `end`.
  RF_INLINE void run(std::uint64_t first, std::uint64_t end) {
    RayQueue waiting(job_.rays, first, end);
    Array<Array<RayInFlight*, kInFlight + 1>, 3> memory;
    Queue at_node{memory[0]};
    Queue at_leaf{memory[1]};
    Queue done{memory[2]};
    const auto take_next_ray = [&](RayInFlight& flight) {
      if (waiting.empty()) return;
      waiting.take(flight.ray);
      flight.state = job_.begin(flight.ray.number, flight.ray.query);
      flight.walk.start(flight.ray.box_ray);
      flight.link = 0;
      at_node.add_if(true, flight);
    };
    const auto send_on = [&](RayInFlight& flight) {
      const Link link = flight.link = flight.walk.pop();
      prefetch(link);
      at_node.add_if(is_inner(link), flight);
      at_leaf.add_if(is_leaf(link), flight);
      done.add_if(link == kNoLink, flight);
    };
    for (RayInFlight& flight : flights_.items) take_next_ray(flight);

    // Short loops let the processor overlap the steps of several rays.
    while (at_node.size + at_leaf.size > 0) {
      at_node.for_each([&](RayInFlight& flight) {
        flight.walk.enter(nodes_[flight.link], flight.ray.box_ray, flight.state.limit);
      });
      at_node.for_each([&](RayInFlight& flight) { flight.walk.stack(nodes_[flight.link]); });
      at_node.drain(send_on);
      at_leaf.drain([&](RayInFlight& flight) {
        test_leaf(flight);
        send_on(flight);
      });
      done.drain([&](RayInFlight& flight) {
        job_.end(scene_, flight.ray.number, flight.ray.query, flight.state, flight.scratch);
        take_next_ray(flight);
      });
    }
  }

 private:
  static constexpr int kInFlight = 32;

  struct RayInFlight {
    ReadyRay ray;
    typename J::Scratch scratch;
    typename J::State state;
    Link link;
    WideWalk walk;
  };

  struct Queue {
    Array<RayInFlight*, kInFlight + 1>& flights;
    int size = 0;

    RF_INLINE void add_if(bool wanted, RayInFlight& flight) {
      flights[size] = &flight;
      size += wanted ? 1 : 0;
    }

    template <class Step>
    RF_INLINE void for_each(Step step) const {
      for (int i = 0; i < size; ++i) step(*flights[i]);
    }

    /// `step` may add its ray again: the writing never overtakes the reading.
    template <class Step>
    RF_INLINE void drain(Step step) {
      Queue{flights, std::exchange(size, 0)}.for_each(step);
    }
  };

  /// Starts to load what a link leads to, without a branch.
  RF_INLINE void prefetch(Link link) const {
    const Array<const void*, 2> places{
        scene_.faces.pairs + select(is_leaf(link), pair_of(link), 0U), nodes_ + max(link, 0)};
    const auto* const first = static_cast<const char*>(places[is_inner(link) ? 1 : 0]);
    for (std::size_t byte = 0; byte < sizeof(WideNode); byte += 64)
      __builtin_prefetch(first + (byte & ~(link >> 31)));
  }

  RF_INLINE void test_leaf(RayInFlight& flight) const {
    const RayQuery& query = flight.ray.query;
    const auto meet = [&](const Crossing<float>& next) {
      const float limit = flight.state.limit;
      offer(job_, scene_.faces, query, flight.state, flight.scratch, next);
      if (flight.state.limit < limit) flight.walk.shorten(flight.state.limit);
    };
    cross_pair<J::kNearMisses>(scene_.faces, pair_of(flight.link), flight.ray.face_ray,
                               query.ray.offset, query.ray.source, flight.state.limit, meet);
  }

  const SceneView& scene_;
  const WideNode* nodes_;
  const J& job_;
  Array<RayInFlight, kInFlight> flights_;
};

}  // namespace rayface::HWY_NAMESPACE
