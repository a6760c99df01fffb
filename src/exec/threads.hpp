#pragma once

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace rayface {

/// The threads to use when `wanted` are asked for: 0 means all cores, and there are no more.
inline unsigned thread_count(unsigned wanted) {
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return wanted == 0 ? cores : std::min(wanted, cores);
}

/// Runs `job` so that its parallel loops use at most so many threads.
template <class Job>
auto with_threads(unsigned wanted, const Job& job) {
  return tbb::task_arena(static_cast<int>(thread_count(wanted))).execute(job);
}

}  // namespace rayface
