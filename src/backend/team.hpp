// A series of small steps costs a GPU more in launches and waits than in work. A *team* runs such a
// series in one launch: it is one block of threads on a GPU, and one thread on the host.
// `run_as_team(executor, name, job)` calls `job()` in each thread of one; backend/cuda/team.cuh has
// the card's.
#pragma once

#include "backend/host_executor.hpp"

#ifdef __CUDACC__
#include <cub/block/block_scan.cuh>
#endif

namespace rayface {

/// An executor's steps, for a job to call. Each is done, by all threads, on return.
struct Team {
  static constexpr std::uint32_t kThreads = 1024;

  template <class Step>
  static RF_INLINE void for_each(std::uint32_t count, Step step) {
#ifdef __CUDA_ARCH__
    for (std::uint32_t i = threadIdx.x; i < count; i += kThreads) step(i);
    __syncthreads();
#else
    for (std::uint32_t i = 0; i < count; ++i) step(i);
#endif
  }

  static RF_INLINE void exclusive_sum(std::uint32_t* values, std::uint32_t count) {
#ifdef __CUDA_ARCH__
    using Scan = cub::BlockScan<std::uint32_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage scratch;
    std::uint32_t carried = 0;
    for (std::uint32_t first = 0; first < count; first += kThreads) {
      const std::uint32_t i = first + threadIdx.x;
      std::uint32_t before = 0;
      std::uint32_t total = 0;
      Scan(scratch).ExclusiveSum(i < count ? values[i] : 0, before, total);
      if (i < count) values[i] = carried + before;
      carried += total;
      __syncthreads();
    }
#else
    HostExecutor::exclusive_sum(values, count);
#endif
  }
};

template <class Job>
void run_as_team(HostExecutor& /*executor*/, const char* /*name*/, const Job& job) {
  job();
}

}  // namespace rayface
