#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "backend/cuda/cuda_executor.cuh"
#include "backend/free_memory.hpp"
#include "rayface/error.hpp"

namespace rayface {

void CudaExecutor::copy_bytes(const void* from, std::size_t bytes, void* to) {
  if (pool_.staging().try_copy(*this, from, bytes, to)) return;
  const cudaError_t status = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream());
  synchronize();  // First, since a copy also reports a kernel's failure, without its name.
  check(status, "copy memory");
}

void CudaExecutor::exclusive_sum(std::uint32_t* values, std::size_t count) {
  run_cub(*this, "sum", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, count, stream());
  });
}

void CudaExecutor::sort_by_key(std::uint64_t* keys, std::uint32_t* values, std::size_t count) {
  const auto spare_keys = allocate<std::uint64_t>(count);
  const auto spare_values = allocate<std::uint32_t>(count);
  cub::DoubleBuffer<std::uint64_t> key_buffers(keys, spare_keys.data());
  cub::DoubleBuffer<std::uint32_t> value_buffers(values, spare_values.data());
  run_cub(*this, "sort", [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, key_buffers, value_buffers, count, 0, 64,
                                           stream());
  });
  const auto bring_home = [&](const auto* sorted, auto* home) {
    if (sorted == home) return;
    check(cudaMemcpyAsync(home, sorted, count * sizeof(*home), cudaMemcpyDeviceToDevice, stream()),
          "sort");
  };
  bring_home(key_buffers.Current(), keys);
  bring_home(value_buffers.Current(), values);
}

std::uint64_t CudaExecutor::memory_left() const { return pool_.bytes_left(); }

void CudaExecutor::require_memory(std::uint64_t bytes, std::string_view job,
                                  std::string_view advice) const {
  if (bytes < kSmallNeed) return;
  const std::uint64_t left = memory_left();
  if (bytes > left) {
    throw DeviceMemoryError(shortage(job, bytes, left, "on " + device().name, advice));
  }
}

}  // namespace rayface
