#pragma once

#include <array>
#include <cstdint>

namespace rayface {

/// Counts values and hands them to `add(value, count)` in bulk, so that threads seldom contend for
/// a much-hit counter.
template <class Add>
class Gatherer {
 public:
  explicit Gatherer(Add add) : add_(add) {}
  Gatherer(const Gatherer&) = delete;
  Gatherer& operator=(const Gatherer&) = delete;
  ~Gatherer() {
    for (const Pending& entry : pending_) hand_on(entry);
  }

  void count(std::uint32_t value) {
    Pending& entry = pending_[value % pending_.size()];
    if (entry.value != value) {
      hand_on(entry);
      entry = {value, 0};
    }
    ++entry.count;
  }

 private:
  struct Pending {
    std::uint32_t value = 0, count = 0;
  };

  void hand_on(const Pending& entry) const {
    if (entry.count > 0) add_(entry.value, entry.count);
  }

  Add add_;
  std::array<Pending, 128> pending_;
};

}  // namespace rayface
