#include "backend/threads.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <deque>

namespace rayface {

unsigned thread_count(unsigned wanted) {
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return wanted == 0 ? cores : std::min(wanted, cores);
}

std::size_t threads_at_hand() { return tbb::this_task_arena::max_concurrency(); }

void run_with_threads(unsigned wanted, const std::function<void()>& job) {
  // An arena for each job would pile up on a busy machine, since oneTBB frees one only when a
  // worker thread has found it empty. Each of these is started by its first job.
  thread_local std::deque<tbb::task_arena> arenas;
  const unsigned threads = thread_count(wanted);
  while (arenas.size() < threads) arenas.emplace_back(static_cast<int>(arenas.size() + 1));
  arenas[threads - 1].execute(job);
}

void parallel_ranges(std::size_t count, std::size_t grain,
                     const std::function<void(std::size_t, std::size_t)>& run) {
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain),
                    [&](const auto& range) { run(range.begin(), range.end()); });
}

struct TaskGroup::Tasks {
  tbb::task_group group;
};

TaskGroup::TaskGroup() : tasks_(std::make_unique<Tasks>()) {}
TaskGroup::~TaskGroup() = default;

void TaskGroup::run(std::function<void()> task) { tasks_->group.run(std::move(task)); }
void TaskGroup::wait() { tasks_->group.wait(); }

}  // namespace rayface
