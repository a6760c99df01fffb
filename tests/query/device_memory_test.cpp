#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "backend/cuda/runtime.hpp"
#include "query/ray_sets.hpp"
#include "support/backends.hpp"

namespace rayface::test {
namespace {

using CastOnGpu = GpuTest;

template <class T>
Values<T> fetched(const Values<T>& on_card) {
  std::vector<T> on_host(on_card.size());
  check(cudaMemcpy(on_host.data(), on_card.view().data(), on_card.view().size_bytes(),
                   cudaMemcpyDeviceToHost),
        "fetch");
  return Values(std::move(on_host));
}

Hits fetched(const Hits& hits) {
  return {fetched(hits.face), fetched(hits.distance), fetched(hits.back), {}};
}

TEST_F(CastOnGpu, WaitsForTheCallersStreamAndLeavesResultsOnTheCard) {
  std::optional<Scene> scene(std::in_place, contested_shape(),
                             SceneOptions{.backend = Backend::cuda});
  const RaySet rays = random_rays(10'000, 1);
  const std::size_t bytes = rays.origins.size() * sizeof(Point);
  void* memory = nullptr;
  check(cudaMalloc(&memory, 4 * bytes), "allocate");
  const Owned<void*, cudaFree> owned(memory);
  auto* const numbers = static_cast<double*>(memory);
  double* const waiting = numbers + 60'000;
  check(cudaMemset(numbers, 0, 2 * bytes), "clear");
  check(cudaMemcpy(waiting, rays.origins.data(), bytes, cudaMemcpyDefault), "copy");
  check(cudaMemcpy(waiting + 30'000, rays.directions.data(), bytes, cudaMemcpyDefault), "copy");
  check(cudaDeviceSynchronize(), "wait");

  // Until the stream has slept and copied, the rays are zero, and so invalid.
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const Owned<cudaStream_t, cudaStreamDestroy> owned_stream(stream);
  const Rays on_card{{numbers, 10'000}, {numbers + 30'000, 10'000}};
  const CastOptions options{.memory = Memory::device, .stream = stream};
  const Hits expected = cast(*scene, rays);
  const auto sleep = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(100)); };
  check(cudaLaunchHostFunc(stream, sleep, nullptr), "sleep");
  check(cudaMemcpyAsync(numbers, waiting, 2 * bytes, cudaMemcpyDefault, stream), "copy");
  const Hits hits = cast(*scene, on_card, options);

  const Crossings all = cast_all(*scene, on_card, options);
  EXPECT_TRUE(listed(fetched(all.starts)) == listed(cast_all(*scene, rays).starts));
  EXPECT_TRUE(same_hits(fetched(all.hits), cast_all(*scene, rays).hits));
  EXPECT_TRUE(listed(fetched(occluded(*scene, on_card, options).blocked)) ==
              listed(occluded(*scene, rays).blocked));
  EXPECT_EQ(listed(fetched(count_rays(*scene, on_card, HitMode::first, options).received_back)),
            listed(count_rays(*scene, rays).received_back));
  scene.reset();
  EXPECT_TRUE(same_hits(fetched(hits), expected));
}

}  // namespace
}  // namespace rayface::test
