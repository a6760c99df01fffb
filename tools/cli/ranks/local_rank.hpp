#pragma once

#include <string>
#include <vector>

namespace rayface::cli {

class Communicator;

/// A rank among those on its machine.
struct LocalRank {
  /// From 0.
  int index = 0;
  /// Its cores, divided among the ranks that may run on the same.
  unsigned threads = 0;
};

/// Every rank calls it. On rank 0 it throws InputError if another was started for another job.
[[nodiscard]] LocalRank find_local_rank(Communicator& communicator,
                                        const std::vector<std::string>& arguments);

/// The ranks on a machine take its usable cards in turn. 0 if there is none, so that a scene says
/// why.
[[nodiscard]] int card_of(const LocalRank& local_rank);

}  // namespace rayface::cli
