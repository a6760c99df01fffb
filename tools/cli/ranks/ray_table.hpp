#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "rayface/count.hpp"

namespace rayface::cli {

/// Puts the ranks' per-ray tables together in the order of the faces, holding one piece of each.
class RayTable {
 public:
  using Piece = std::vector<std::int32_t>;

  /// Each of `ranks` ranks has runs of as many faces as `options.faces`, which are those of rank 0.
  /// `next_piece(rank)` waits for more of another rank's table. The whole goes to `per_ray`.
  RayTable(const CountOptions& options, std::uint64_t face_count, int ranks,
           std::function<Piece(int)> next_piece);

  /// Takes the next piece of rank 0, and writes all that comes before the one after it.
  void append(std::span<const std::int32_t> piece);

 private:
  /// Writes what fits in the present run, and returns the rest.
  std::span<const std::int32_t> write(std::span<const std::int32_t> values);
  [[nodiscard]] int turn() const;

  std::function<void(std::span<const std::int32_t>)> per_ray_;
  std::function<Piece(int)> next_piece_;
  /// In values of the table.
  std::uint64_t run_, size_, written_ = 0;
  /// For each rank, its latest piece and what is left of that.
  std::vector<Piece> pieces_;
  std::vector<std::span<const std::int32_t>> rests_;
};

}  // namespace rayface::cli
