// A *back end* is an executor (backend/buffer.hpp) that can also trace rays. A query is a template
// on it, compiled for the CPU in a .cpp file and for the GPU in a .cu file. Both offer:
//
//   shoot(ray batch, method, tally, progress)     traces the faces' own rays to their first hits
//   run_job(view, method, n, job, progress)    does a job (kernels/cast/jobs.hpp) for n rays
//   launch_stats()                             of all that it has traced
#pragma once

#include <variant>

namespace rayface {

class CpuBackend;
class CudaBackend;
struct PreparedScene;

#ifdef RAYFACE_WITH_CUDA
using AnyBackend = std::variant<CpuBackend*, CudaBackend*>;
#else
using AnyBackend = std::variant<CpuBackend*>;
#endif

}  // namespace rayface
