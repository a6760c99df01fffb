#pragma once

#include <cstdint>

#include "backend/buffer.hpp"

namespace rayface::factors {

/// The largest of many values from 0 up, which are ordered like their bits.
struct Maximum {
  std::uint64_t* bits;

  RF_INLINE void offer(double value) const {
    // Nearly all lose, and looking first spares them the atomic operation.
    const auto offered = bit_cast<std::uint64_t>(value);
#ifdef __CUDA_ARCH__
    const std::uint64_t seen = *bits;  // It may be stale, and then lower.
#else
    const std::uint64_t seen = AtomicRef<std::uint64_t>(*bits).load(kRelaxed);
#endif
    if (offered > seen) atomic_max(*bits, offered);
  }

  template <class Executor>
  [[nodiscard]] double read(Executor& executor) const {
    return bit_cast<double>(read_back(executor, bits));
  }
};

}  // namespace rayface::factors
