#include "backend/cuda/memory_pool.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstdint>

namespace rayface {

MemoryPool::MemoryPool(const Device& device) {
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

std::size_t MemoryPool::bytes_left() const {
  const auto amount = [&](cudaMemPoolAttr which) {
    std::uint64_t bytes = 0;
    check(cudaMemPoolGetAttribute(pool_.get(), which, &bytes), "measure a memory pool");
    return bytes;
  };
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measure free memory");
  return free + amount(cudaMemPoolAttrReservedMemCurrent) - amount(cudaMemPoolAttrUsedMemCurrent);
}

void MemoryPool::trim(std::size_t kept_bytes) const {
  check(cudaMemPoolTrimTo(pool_.get(), kept_bytes), "release memory");
}

}  // namespace rayface
