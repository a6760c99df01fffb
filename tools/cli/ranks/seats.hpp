#pragma once

#include <string>
#include <vector>

namespace rayface::cli {

class Post;

/// A rank's part of its machine.
struct Seat {
  /// Counted among the ranks on that machine, from 0.
  int place = 0;
  /// Its cores, divided among the ranks that may run on the same.
  unsigned threads = 0;
};

/// Every rank calls it. On rank 0 it throws InputError if another was started for another job.
[[nodiscard]] Seat take_seat(Post& post, const std::vector<std::string>& arguments);

/// The usable card whose turn it is at a seat. 0 if there is none, so that a scene says why.
[[nodiscard]] int card_at(const Seat& seat);

}  // namespace rayface::cli
