#include "io/read/parts.hpp"

#include <tbb/parallel_for.h>

#include <atomic>
#include <exception>
#include <mutex>

namespace rayface::read {

void for_each_part(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex failure_mutex;
  const auto attempt_next = [&](std::size_t /*turn*/) {
    const std::size_t index = next++;
    try {
      if (index < first_failed) job(index);
    } catch (...) {
      const std::scoped_lock lock(failure_mutex);
      if (index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  };
  tbb::parallel_for(std::size_t{0}, count, attempt_next, tbb::simple_partitioner());
  if (failure) std::rethrow_exception(failure);
}

}  // namespace rayface::read
