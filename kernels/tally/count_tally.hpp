#pragma once

#include "kernels/geometry/faces.hpp"

namespace rayface {

/// The counters behind `Counts`. A row's hits on fronts are what is left of its rays.
struct CountTally {
  std::uint64_t* hit_back;
  std::uint64_t* escaped;
  std::uint64_t* received_front;
  std::uint64_t* received_back;
  bool two_sided;
  /// If set, gets the face that each ray of the ray batch hit, a row for each emitter.
  std::int32_t* table;
  std::uint64_t table_width;

  [[nodiscard]] RF_INLINE std::uint32_t row(Side side) const { return two_sided ? side : side / 2; }

  RF_INLINE void add_received(Side hit, std::uint64_t rays) const {
    if (hit != kNoSide) atomic_add((is_back(hit) ? received_back : received_front)[row(hit)], rays);
  }

  RF_INLINE void add_sent(Side emitter, std::uint64_t to_backs, std::uint64_t to_nothing) const {
    if (to_backs > 0) atomic_add(hit_back[row(emitter)], to_backs);
    if (to_nothing > 0) atomic_add(escaped[row(emitter)], to_nothing);
  }

  RF_INLINE void record(std::uint64_t x, std::uint64_t y, Side hit) const {
    if (table != nullptr) table[x * table_width + y] = static_cast<std::int32_t>(hit) >> 1;
  }
};

RF_INLINE bool ends_on_back(Side hit) { return hit != kNoSide && is_back(hit); }

}  // namespace rayface
