// The launch planner: a pure function of a domain, a block, a card's limits and a kernel's needs.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/cuda/window.hpp"
#include "rayface/devices.hpp"

namespace rayface {

/// No grid is larger than this along any axis, even on a card that allows it.
inline constexpr std::uint32_t kMaxGridExtent = 65'535;

inline constexpr std::uint64_t kNoBlockLimit = ~std::uint64_t{0};

struct KernelAttributes {
  const char* name;
  std::uint32_t max_threads_per_block;
  std::uint32_t registers_per_thread;
};

/// Throws LaunchError, naming the limit, if the card cannot run the kernel in such blocks.
void check_block(Block block, const DeviceLimits& limits, const KernelAttributes& kernel);

template <int Rank>
struct Launch {
  Grid grid;
  Block block;
  Window<Rank> window;
};

/// Launches that together cover each item of a domain once. They go through it in strips of
/// columns, each from its first row to its last.
template <int Rank>
class Plan {
 public:
  /// Throws LaunchError if the block breaks a limit, or has more dimensions than the domain.
  Plan(Index<Rank> domain, Block block, const DeviceLimits& limits, const KernelAttributes& kernel);

  /// The launch after `previous`, or the first; nothing after the last. It has at most `max_blocks`
  /// blocks, or one row of its strip if the limit has fallen since that began.
  [[nodiscard]] std::optional<Launch<Rank>> next(const std::optional<Launch<Rank>>& previous,
                                                 std::uint64_t max_blocks = kNoBlockLimit) const;

  [[nodiscard]] std::uint64_t blocks() const { return columns_ * rows_; }

 private:
  Index<Rank> domain_;
  Block block_;
  Grid max_grid_;
  std::uint64_t columns_ = 0, rows_ = 1, fold_ = 1;
};

}  // namespace rayface
