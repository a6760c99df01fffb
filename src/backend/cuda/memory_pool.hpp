#pragma once

#include <cstddef>

#include "backend/cuda/runtime.hpp"
#include "backend/cuda/staging.hpp"

namespace rayface {

/// A scene's memory on a card. What its steps and queries free is kept for the next, since asking
/// the driver takes longer than most of them run.
class MemoryPool {
 public:
  explicit MemoryPool(const Device& device);

  /// Usable by the work that follows in `stream`.
  [[nodiscard]] void* allocate(std::size_t bytes, cudaStream_t stream) const;

  /// What is free on the current card, and what the pool keeps but is not in use.
  [[nodiscard]] std::size_t bytes_left() const;

  /// Gives the driver back what is not in use, down to `kept_bytes` in all.
  void trim(std::size_t kept_bytes) const;

  [[nodiscard]] Staging& staging() const { return staging_; }

 private:
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  mutable Staging staging_;
};

}  // namespace rayface
