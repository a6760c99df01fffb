// Casts rays on one CPU thread. A ray on its own would wait for memory at each step, and the
// processor would guess wrongly where it goes next. So many rays are in flight, sorted by the kind
// of step that they need, and each takes one step in turn.
#pragma once

#include <utility>

#include "backend/cpu/start_line.hpp"
#include "backend/cpu/wide_walk.hpp"

namespace rayface::HWY_NAMESPACE {

template <class Job>
class Relay {
 public:
  RF_INLINE Relay(const SceneView& scene, const WideNode* nodes, const Job& job)
      : scene_(scene), nodes_(nodes), job_(job) {}

  /// Does the job for the rays from `first` up to `end`.
  RF_INLINE void run(std::uint64_t first, std::uint64_t end) {
    StartLine line(scene_.faces, job_.rays, first, end);
    Array<Array<Runner*, kRunners + 1>, 3> memory;
    Queue at_node{memory[0]};
    Queue at_leaf{memory[1]};
    Queue done{memory[2]};
    const auto take_next_ray = [&](Runner& runner) {
      if (line.empty()) return;
      line.take(runner.start);
      runner.state = job_.begin(runner.start.number, runner.start.shot);
      runner.walk.start(runner.start.box_ray);
      runner.link = 0;
      at_node.add_if(true, runner);
    };
    const auto send_on = [&](Runner& runner) {
      const Link link = runner.link = runner.walk.pop();
      prefetch(link);
      at_node.add_if(is_inner(link), runner);
      at_leaf.add_if(is_leaf(link), runner);
      done.add_if(link == kNoLink, runner);
    };
    for (Runner& runner : runners_.items) take_next_ray(runner);

    // Short loops let the processor overlap the steps of several rays.
    while (at_node.size + at_leaf.size > 0) {
      at_node.for_each([&](Runner& runner) {
        runner.walk.enter(nodes_[runner.link], runner.start.box_ray, runner.state.limit);
      });
      at_node.for_each([&](Runner& runner) { runner.walk.stack(nodes_[runner.link]); });
      at_node.drain(send_on);
      at_leaf.drain([&](Runner& runner) {
        test_leaf(runner);
        send_on(runner);
      });
      done.drain([&](Runner& runner) {
        job_.end(scene_, runner.start.number, runner.start.shot, runner.state, runner.notes);
        take_next_ray(runner);
      });
    }
  }

 private:
  static constexpr int kRunners = 32;

  struct Runner {
    Start start;
    typename Job::Notes notes;
    typename Job::State state;
    Link link;
    WideWalk walk;
  };

  struct Queue {
    Array<Runner*, kRunners + 1>& runners;
    int size = 0;

    RF_INLINE void add_if(bool wanted, Runner& runner) {
      runners[size] = &runner;
      size += wanted ? 1 : 0;
    }

    template <class Step>
    RF_INLINE void for_each(Step step) const {
      for (int i = 0; i < size; ++i) step(*runners[i]);
    }

    /// `step` may add its runner again: the writing never overtakes the reading.
    template <class Step>
    RF_INLINE void drain(Step step) {
      Queue{runners, std::exchange(size, 0)}.for_each(step);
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

  RF_INLINE void test_leaf(Runner& runner) const {
    const Shot& shot = runner.start.shot;
    const auto meet = [&](const Crossing<float>& next) {
      if (!job_.rays.meets(scene_.faces, shot, next)) return;
      const float limit = runner.state.limit;
      job_.meet(scene_.faces, shot, runner.state, runner.notes, next);
      if (runner.state.limit < limit) runner.walk.shorten(runner.state.limit);
    };
    cross_pair(scene_.faces, pair_of(runner.link), runner.start.face_ray, shot.ray.lead,
               shot.ray.source, runner.state.limit, meet);
  }

  const SceneView& scene_;
  const WideNode* nodes_;
  const Job& job_;
  Array<Runner, kRunners> runners_;
};

}  // namespace rayface::HWY_NAMESPACE
