#include "backend/cuda/test_kernels.hpp"

#include "backend/cuda/cuda_backend.cuh"
#include "scene/tracer.hpp"

namespace rayface::test {
namespace {

template <int Rank>
__global__ void mark(const Window<Rank> window, std::uint32_t* visits) {
  const Index<Rank> item = window.item();
  if (!window.contains(item)) return;
  std::uint64_t place = 0;
  for (int axis = 0; axis < Rank; ++axis) place = place * window.domain[axis] + item[axis];
  atomicAdd(visits + place, 1U);
}

__global__ void __launch_bounds__(64) narrow(const Window<1> /*window*/) {}

__global__ void stray(const Window<2> /*window*/, int* target) { *target = 1; }

}  // namespace

template <int Rank>
Kernel<Rank, std::uint32_t*> mark_kernel() {
  return {"mark", mark<Rank>};
}

template Kernel<1, std::uint32_t*> mark_kernel<1>();
template Kernel<2, std::uint32_t*> mark_kernel<2>();
template Kernel<3, std::uint32_t*> mark_kernel<3>();

Kernel<1> narrow_kernel() { return {"narrow", narrow}; }

Kernel<2, int*> stray_kernel() { return {"stray", stray}; }

std::int64_t card_memory_left(const Scene& scene) {
  std::uint64_t bytes = 0;
  scene.tracer().lend_backend([&](AnyBackend backend) {
    check(cudaDeviceSynchronize(), "wait for memory to be freed");
    bytes = std::get<CudaBackend*>(backend)->memory_left();
  });
  return static_cast<std::int64_t>(bytes);
}

}  // namespace rayface::test
