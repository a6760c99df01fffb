#include "read/workers.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

#include "exec/threads.hpp"

namespace rayface::read {

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

Workers::Workers(unsigned threads) {
  if (threads == 1) return;
  arena_ = std::make_unique<Arena>(thread_count(threads));
}

Workers::~Workers() = default;

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& job) {
  if (!arena_) {
    for (std::size_t index = 0; index < count; ++index) job(index);
    return;
  }
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto attempt = [&](std::size_t index) {
    try {
      if (index < first_failed) job(index);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  };
  arena_->execute(
      [&] { tbb::parallel_for(std::size_t{0}, count, attempt, tbb::simple_partitioner()); });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rayface::read
