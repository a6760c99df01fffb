#include "ranks/ray_table.hpp"

#include <algorithm>

namespace rayface::cli {
namespace {

std::uint64_t values_per_face(const CountOptions& options) {
  return options.rays * (options.two_sided ? 2 : 1);
}

}  // namespace

RayTable::RayTable(const CountOptions& options, std::uint64_t face_count, int ranks,
                   std::function<Piece(int)> next_piece)
    : per_ray_(options.per_ray),
      next_piece_(std::move(next_piece)),
      run_(options.faces.width * values_per_face(options)),
      size_(face_count * values_per_face(options)),
      pieces_(ranks),
      rests_(ranks) {}

void RayTable::append(std::span<const std::int32_t> piece) {
  rests_[0] = piece;
  while (written_ < size_) {
    const int rank = turn();
    if (rests_[rank].empty()) {
      if (rank == 0) return;
      rests_[rank] = pieces_[rank] = next_piece_(rank);
    }
    rests_[rank] = write(rests_[rank]);
  }
}

std::span<const std::int32_t> RayTable::write(std::span<const std::int32_t> values) {
  const std::size_t count = std::min<std::uint64_t>(values.size(), run_ - written_ % run_);
  per_ray_(values.first(count));
  written_ += count;
  return values.subspan(count);
}

int RayTable::turn() const { return static_cast<int>(written_ / run_ % pieces_.size()); }

}  // namespace rayface::cli
