#pragma once

#include "backend/cuda/cuda_executor.cuh"

namespace rayface {

/// CUB is called twice: first to learn how much scratch memory it needs.
template <class Call>
void run_cub(CudaExecutor& executor, const char* action, Call call) {
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  const auto scratch = executor.allocate<std::byte>(bytes);
  check(call(scratch.data(), bytes), action);
}

}  // namespace rayface
