#include "ranks/seats.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <map>
#include <span>

#include "ranks/post.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

/// What a rank was started with, and where.
struct Arrival {
  std::string version, machine, folder;
  std::vector<std::string> arguments;
  std::vector<int> cores;

  void serialize(auto& archive) { archive(version, machine, folder, arguments, cores); }
};

Arrival own_arrival(const std::vector<std::string>& arguments) {
  utsname system{};
  ::uname(&system);
  Arrival arrival{RAYFACE_VERSION, system.nodename, std::filesystem::current_path(), arguments, {}};
  cpu_set_t cores{};
  ::sched_getaffinity(0, sizeof(cores), &cores);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores)) arrival.cores.push_back(core);
  }
  return arrival;
}

/// Only rank 0 reads its arguments and files, so another job would be dropped in silence. Another
/// machine need not have the folder.
void require_one_job(std::span<const Arrival> arrivals) {
  const Arrival& first = arrivals.front();
  for (std::size_t rank = 1; rank < arrivals.size(); ++rank) {
    const Arrival& other = arrivals[rank];
    if (other.version != first.version) {
      throw InputError(fmt::format("rank {} runs rayface {}, and rank 0 runs {}", rank,
                                   other.version, first.version));
    }
    const bool elsewhere = other.machine == first.machine && other.folder != first.folder;
    if (other.arguments != first.arguments || elsewhere) {
      throw InputError(fmt::format(
          "rank {} has other arguments or another folder than rank 0; to give each rank a job of "
          "its own, set RAYFACE_MPI=0",
          rank));
    }
  }
}

std::vector<Seat> plan_seats(std::span<const Arrival> arrivals) {
  std::map<std::pair<std::string, std::vector<int>>, unsigned> on_cores;
  for (const Arrival& arrival : arrivals) ++on_cores[{arrival.machine, arrival.cores}];

  std::map<std::string, int> on_machine;
  std::vector<Seat> seats;
  for (const Arrival& arrival : arrivals) {
    // Rounding up leaves no core idle, and keeps the ranks equally fast.
    const unsigned sharers = on_cores[{arrival.machine, arrival.cores}];
    const auto threads = static_cast<unsigned>((arrival.cores.size() + sharers - 1) / sharers);
    seats.push_back({on_machine[arrival.machine]++, threads});
  }
  return seats;
}

}  // namespace

void serialize(auto& archive, Seat& seat) { archive(seat.place, seat.threads); }

Seat take_seat(Post& post, const std::vector<std::string>& arguments) {
  const std::vector<Arrival> arrivals = post.gather(own_arrival(arguments));
  if (post.rank() == 0) require_one_job(arrivals);
  std::vector<Seat> seats = plan_seats(arrivals);
  post.broadcast(seats);
  return seats[post.rank()];
}

int card_at(const Seat& seat) try {
  std::vector<Device> cards = list_devices();
  std::erase_if(cards, [](const Device& card) { return !card.problem.empty(); });
  return cards.empty() ? 0 : cards[seat.place % cards.size()].index;
} catch (const DeviceError&) {
  return 0;
}

}  // namespace rayface::cli
