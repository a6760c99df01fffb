#pragma once

#include "backend/cuda/cuda_executor.cuh"
#include "backend/team.hpp"

namespace rayface {

template <class Job>
__global__ void __launch_bounds__(Team::kThreads) team_kernel(Window<1> /*window*/, const Job job) {
  job();
}

template <class Job>
void run_as_team(CudaExecutor& executor, const char* name, const Job& job) {
  const Kernel kernel{name, team_kernel<Job>};
  executor.launch(kernel, *executor.plan(kernel, {Team::kThreads}, {Team::kThreads}).next({}), job);
}

}  // namespace rayface
