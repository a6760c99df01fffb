#pragma once

#include "kernels/geometry/side.hpp"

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

  RF_INLINE void add_received(Side hit, std::uint64_t rays) const {
    if (hit == Side::none) return;
    atomic_add((is_back(hit) ? received_back : received_front)[row_of(hit, two_sided)], rays);
  }

  RF_INLINE void add_sent(Emitter emitter, std::uint64_t to_backs, std::uint64_t to_nothing) const {
    if (to_backs > 0) atomic_add(hit_back[row_of(emitter, two_sided)], to_backs);
    if (to_nothing > 0) atomic_add(escaped[row_of(emitter, two_sided)], to_nothing);
  }

  RF_INLINE void record(std::uint64_t x, std::uint64_t y, Side hit) const {
    if (table != nullptr) table[x * table_width + y] = face_or_escaped(hit);
  }
};

}  // namespace rayface
