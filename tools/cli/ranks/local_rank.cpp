#include "ranks/local_rank.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <map>
#include <span>

#include "ranks/communicator.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

/// What a rank was started with, and where.
struct Process {
  std::string version, machine, folder;
  std::vector<std::string> arguments;
  std::vector<int> cores;

  void serialize(auto& archive) { archive(version, machine, folder, arguments, cores); }
};

Process own_process(const std::vector<std::string>& arguments) {
  utsname system{};
  ::uname(&system);
  Process process{RAYFACE_VERSION, system.nodename, std::filesystem::current_path(), arguments, {}};
  cpu_set_t cores{};
  ::sched_getaffinity(0, sizeof(cores), &cores);
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &cores)) process.cores.push_back(core);
  }
  return process;
}

/// Only rank 0 reads its arguments and files, so another job would be dropped in silence. Another
/// machine need not have the folder.
void require_one_job(std::span<const Process> processes) {
  const Process& first = processes.front();
  for (std::size_t rank = 1; rank < processes.size(); ++rank) {
    const Process& other = processes[rank];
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

std::vector<LocalRank> plan_local_ranks(std::span<const Process> processes) {
  std::map<std::pair<std::string, std::vector<int>>, unsigned> on_cores;
  for (const Process& process : processes) ++on_cores[{process.machine, process.cores}];

  std::map<std::string, int> on_machine;
  std::vector<LocalRank> local_ranks;
  for (const Process& process : processes) {
    // Rounding up leaves no core idle, and keeps the ranks equally fast.
    const unsigned sharers = on_cores[{process.machine, process.cores}];
    const auto threads = static_cast<unsigned>((process.cores.size() + sharers - 1) / sharers);
    local_ranks.push_back({on_machine[process.machine]++, threads});
  }
  return local_ranks;
}

}  // namespace

void serialize(auto& archive, LocalRank& local_rank) {
  archive(local_rank.index, local_rank.threads);
}

LocalRank find_local_rank(Communicator& communicator, const std::vector<std::string>& arguments) {
  const std::vector<Process> processes = communicator.gather(own_process(arguments));
  if (communicator.rank() == 0) require_one_job(processes);
  std::vector<LocalRank> local_ranks = plan_local_ranks(processes);
  communicator.broadcast(local_ranks);
  return local_ranks[communicator.rank()];
}

int card_of(const LocalRank& local_rank) try {
  std::vector<Device> cards = list_devices();
  std::erase_if(cards, [](const Device& card) { return !card.problem.empty(); });
  return cards.empty() ? 0 : cards[local_rank.index % cards.size()].index;
} catch (const DeviceError&) {
  return 0;
}

}  // namespace rayface::cli
