#include "cuda/memory_pool.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstdint>

namespace rayface {

MemoryPool::MemoryPool(const Device& device) {
  select_device(device);
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device.index};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "create a memory pool");
  pool_.reset(pool);
  std::uint64_t keep_all = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
        "set up a memory pool");
}

void* MemoryPool::allocate(std::size_t bytes, cudaStream_t stream) const {
  void* data = nullptr;
  const cudaError_t status =
      cudaMallocFromPoolAsync(&data, std::max<std::size_t>(bytes, 1), pool_.get(), stream);
  if (status != cudaSuccess) check(status, fmt::format("allocate {} MB", bytes / 1'000'000 + 1));
  return data;
}

void MemoryPool::trim(std::size_t kept_bytes) const {
  check(cudaMemPoolTrimTo(pool_.get(), kept_bytes), "release memory");
}

}  // namespace rayface
