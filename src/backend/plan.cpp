#include "backend/plan.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <string>

#include "rayface/error.hpp"

namespace rayface {
namespace {

std::uint64_t divide_up(std::uint64_t amount, std::uint64_t step) {
  return amount / step + (amount % step != 0 ? 1 : 0);
}

[[noreturn]] void refuse(const KernelAttributes& kernel, Block block, const std::string& reason) {
  throw LaunchError(fmt::format("kernel '{}' cannot run in blocks of ({}, {}, {}): {}", kernel.name,
                                block.x, block.y, block.z, reason));
}

/// Registers are handed out to whole warps, 256 at a time.
std::uint64_t registers_needed(Block block, const KernelAttributes& kernel) {
  constexpr std::uint64_t kWarpSize = 32;
  constexpr std::uint64_t kUnit = 256;
  return divide_up(block.threads(), kWarpSize) *
         divide_up(kernel.registers_per_thread * kWarpSize, kUnit) * kUnit;
}

}  // namespace

void check_block(Block block, const DeviceLimits& limits, const KernelAttributes& kernel) {
  const auto require = [&](std::uint64_t amount, std::uint64_t limit, std::string_view what) {
    if (amount <= limit) return;
    refuse(kernel, block, fmt::format("{} is past the limit of {} {}", amount, limit, what));
  };
  if (block.threads() == 0) refuse(kernel, block, "a block needs at least one thread");
  require(block.x, limits.block[0], "for block dimension x");
  require(block.y, limits.block[1], "for block dimension y");
  require(block.z, limits.block[2], "for block dimension z");
  require(block.threads(), limits.threads_per_block, "threads per block");
  require(registers_needed(block, kernel), limits.registers_per_block, "registers per block");
  require(block.threads(), kernel.max_threads_per_block, "threads per block for this kernel");
}

template <int Rank>
Plan<Rank>::Plan(Index<Rank> domain, Block block, const DeviceLimits& limits,
                 const KernelAttributes& kernel)
    : domain_(domain),
      block_(block),
      max_grid_{std::min(limits.grid[0], kMaxGridExtent),
                std::min(limits.grid[1], kMaxGridExtent)} {
  check_block(block, limits, kernel);
  if ((Rank < 2 && block.y > 1) || (Rank < 3 && block.z > 1)) {
    refuse(kernel, block, fmt::format("its domain has only {} dimension(s)", Rank));
  }
  columns_ = divide_up(domain[0], block.x);
  if constexpr (Rank == 1) {
    rows_ = std::max<std::uint64_t>(divide_up(columns_, max_grid_.x), 1);
    fold_ = columns_ = divide_up(columns_, rows_);
  } else {
    fold_ = rows_ = divide_up(domain[1], block.y);
    if constexpr (Rank == 3) rows_ *= divide_up(domain[2], block.z);
  }
}

template <int Rank>
std::optional<Launch<Rank>> Plan<Rank>::next(const std::optional<Launch<Rank>>& previous,
                                             std::uint64_t max_blocks) const {
  // As much as is wanted and allowed, of what fits the budget at `cost` blocks apiece.
  const auto extent = [&](std::uint64_t wanted, std::uint64_t allowed, std::uint64_t cost) {
    return static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(max_blocks / cost, 1, std::min(wanted, allowed)));
  };
  Window<Rank> window{domain_, 0, 0, fold_};
  if (previous) {
    window = previous->window;
    window.first_row += previous->grid.y;
    if (window.first_row < rows_) {
      const std::uint32_t width = previous->grid.x;
      return {{{width, extent(rows_ - window.first_row, max_grid_.y, width)}, block_, window}};
    }
    window.first_column += previous->grid.x;
    window.first_row = 0;
  }
  if (window.first_column >= columns_ || rows_ == 0) return std::nullopt;
  const std::uint32_t height = extent(rows_, max_grid_.y, 1);
  return {{{extent(columns_ - window.first_column, max_grid_.x, height), height}, block_, window}};
}

template class Plan<1>;
template class Plan<2>;
template class Plan<3>;

}  // namespace rayface
