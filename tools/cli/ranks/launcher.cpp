#include "ranks/launcher.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sched.h>
#include <unistd.h>
#if __has_include(<pmix.h>)
#include <pmix.h>
#endif

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <string_view>
#include <thread>

#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

namespace fs = std::filesystem;

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

long number_in(const char* variable, long otherwise) {
  const char* const text = std::getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}

struct Launch {
  long rank = 0, size = 1;
};

/// Slurm comes last, since mpirun within a Slurm job passes on the variables of its own helpers.
/// SLURM_NTASKS would not do: it is set for the one process of a batch script too.
Launch find_launch() {
  constexpr std::array<std::array<const char*, 2>, 3> kVariables{
      {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
       {"PMI_RANK", "PMI_SIZE"},
       {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}};
  const char* const wanted = std::getenv("RAYFACE_MPI");
  if (wanted != nullptr && std::string_view(wanted) == "0") return {};
  for (const auto& [rank, size] : kVariables) {
    if (is_set(size)) return {number_in(rank, 0), number_in(size, 1)};
  }
  return {};
}

[[noreturn]] void refuse(const Launch& launch, std::string_view reason) {
  // There is no way to reach rank 0. If it has the same fault, its exit ends this rank meanwhile.
  if (launch.rank != 0) std::this_thread::sleep_for(std::chrono::seconds(5));
  throw InputError(fmt::format("started on {} ranks, but {}", launch.size, reason));
}

/// It lies beside the program in a build folder or a wheel. Empty if there is none.
fs::path find_plug_in() {
  const fs::path folder = fs::read_symlink("/proc/self/exe").parent_path();
  for (const fs::path& place : {folder, folder / RAYFACE_PLUG_IN_FOLDER}) {
    if (fs::path file = place / "librayface-mpi.so"; fs::exists(file)) return file;
  }
  return {};
}

/// Null if it cannot be loaded.
void* load_mpi() {
  const fs::path library = RAYFACE_MPI_LIBRARY;
  // On another machine than the one that built rayface, the loader has to find it.
  return dlopen((fs::exists(library) ? library : library.filename()).c_str(),
                RTLD_LAZY | RTLD_GLOBAL);
}

std::unique_ptr<Transport> load_transport(const Launch& launch) {
  const fs::path plug_in = find_plug_in();
  if (plug_in.empty() || std::string_view(RAYFACE_MPI_LIBRARY).empty()) {
    refuse(launch,
           "this rayface was built without MPI; start one process, or install MPI "
           "(libopenmpi-dev) and build again");
  }
  const auto require = [&](void* loaded) {
    if (loaded == nullptr) refuse(launch, fmt::format("MPI cannot be loaded: {}", dlerror()));
    return loaded;
  };
  require(load_mpi());
  void* const start =
      require(dlsym(require(dlopen(plug_in.c_str(), RTLD_NOW)), "rayface_start_mpi"));
  return std::unique_ptr<Transport>(reinterpret_cast<decltype(&rayface_start_mpi)>(start)());
}

/// Open MPI 4 passes the user's choices on in the environment.
bool open_mpi_4_bound_by_default() {
  constexpr std::array kChoices{
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_cpu_set",
      "OMPI_MCA_hwloc_base_cpu_list",       "OMPI_MCA_rmaps_base_mapping_policy",
      "OMPI_MCA_rmaps_base_cpus_per_rank",  "OMPI_MCA_orte_rankfile"};
  return is_set("OMPI_MCA_orte_bound_at_launch") && std::ranges::none_of(kChoices, is_set);
}

/// Open MPI 5 tells them only through PMIx, which its libmpi loads. Where that cannot be asked, the
/// binding counts as the default.
bool open_mpi_5_bound_by_default() {
  if (!is_set("PRTE_LAUNCHED")) return false;
#if __has_include(<pmix.h>)
  void* const mpi = load_mpi();
  const auto init = reinterpret_cast<decltype(&PMIx_Init)>(dlsym(mpi, "PMIx_Init"));
  const auto get = reinterpret_cast<decltype(&PMIx_Get)>(dlsym(mpi, "PMIx_Get"));
  const auto finalize = reinterpret_cast<decltype(&PMIx_Finalize)>(dlsym(mpi, "PMIx_Finalize"));
  pmix_proc_t job{};
  if (init == nullptr || init(&job, nullptr, 0) != PMIX_SUCCESS) return true;
  job.rank = PMIX_RANK_WILDCARD;
  const auto policy = [&](const char* key) {
    pmix_value_t* value = nullptr;
    if (get(&job, key, nullptr, 0, &value) != PMIX_SUCCESS) return std::string();
    std::string text = value->data.string;
    std::free(value->data.string);
    std::free(value);
    return text;
  };
  const std::string mapping = policy(PMIX_MAPBY);
  const std::string binding = policy(PMIX_BINDTO);
  finalize(nullptr, 0);
  // The launcher marks a binding of its own as one that may fail.
  return (mapping.starts_with("BYCORE") || mapping.starts_with("BYHWTHREAD")) &&
         binding.find("IF-SUPPORTED") != std::string::npos;
#else
  return true;
#endif
}

}  // namespace

bool output_goes_to_launcher() { return is_set("OMPI_COMM_WORLD_SIZE"); }

void undo_default_binding() {
  cpu_set_t own{};
  cpu_set_t parents{};
  if (::sched_getaffinity(0, sizeof(own), &own) != 0 ||
      ::sched_getaffinity(::getppid(), sizeof(parents), &parents) != 0) {
    return;
  }
  // The child of a rank has nothing to undo, and must not speak to the launcher in its name.
  if (CPU_EQUAL(&own, &parents)) return;
  if (open_mpi_4_bound_by_default() || open_mpi_5_bound_by_default()) {
    ::sched_setaffinity(0, sizeof(parents), &parents);
  }
}

std::unique_ptr<Transport> start_transport() {
  const Launch launch = find_launch();
  if (launch.size <= 1) return nullptr;
  std::unique_ptr<Transport> transport = load_transport(launch);
  if (transport->size() != launch.size) {
    refuse(launch, fmt::format("{} does not join them; use its own mpirun, or srun --mpi=pmix",
                               RAYFACE_MPI_LIBRARY));
  }
  return transport;
}

}  // namespace rayface::cli
