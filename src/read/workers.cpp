#include "read/workers.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <exception>
#include <mutex>

#include "exec/threads.hpp"

namespace rayface::read {

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& job) const {
  if (threads_ == 1) {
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
  with_threads(threads_, [&] {
    tbb::parallel_for(std::size_t{0}, count, attempt, tbb::simple_partitioner());
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rayface::read
