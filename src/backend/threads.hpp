#pragma once

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>

namespace rayface {

/// The threads to use when `wanted` are asked for: 0 means all cores, and there are no more.
inline unsigned thread_count(unsigned wanted) {
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return wanted == 0 ? cores : std::min(wanted, cores);
}

/// The calling thread's arena of so many threads. One for each job would pile up on a busy machine,
/// since oneTBB frees an arena only when a worker thread has found it empty.
inline tbb::task_arena& arena_of(unsigned threads) {
  thread_local std::deque<tbb::task_arena> arenas;  // Each is started by its first job.
  while (arenas.size() < threads) arenas.emplace_back(static_cast<int>(arenas.size() + 1));
  return arenas[threads - 1];
}

/// Runs `job` so that its parallel loops use at most so many threads.
template <class Job>
auto with_threads(unsigned wanted, const Job& job) {
  return arena_of(thread_count(wanted)).execute(job);
}

}  // namespace rayface
