// What mpirun, mpiexec or srun has told this process through its environment.
#pragma once

#include <memory>

#include "ranks/transport.hpp"

namespace rayface::cli {

/// Whether standard output is a terminal only because Open MPI passes it on through one.
[[nodiscard]] bool output_goes_to_launcher();

/// Unless told how to bind, Open MPI keeps each rank to one core or socket, as suits programs of
/// one thread. This takes back the launcher's cores. MPICH does not bind unless told.
/// Call it after `start_transport`, and before any thread of rayface starts.
void undo_default_binding();

/// Starts MPI if this process is one of several ranks, and otherwise returns null. Throws
/// InputError if MPI cannot be used: at once on rank 0, and on others if that has not ended them.
[[nodiscard]] std::unique_ptr<Transport> start_transport();

}  // namespace rayface::cli
