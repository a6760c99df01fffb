#pragma once

#include <cstddef>
#include <functional>

namespace rayface::read {

/// The threads that read one file. With one thread, oneTBB is not even started.
class Workers {
 public:
  /// At most `threads`, or all cores for 0.
  explicit Workers(unsigned threads) : threads_(threads) {}

  /// Calls `job` with each index below `count`. If several calls throw, the exception of the lowest
  /// index is passed on, so the error that a user sees does not depend on timing.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& job) const;

 private:
  unsigned threads_;
};

}  // namespace rayface::read
