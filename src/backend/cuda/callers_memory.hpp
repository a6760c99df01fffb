// Device memory and streams that the library shares with its caller.
#pragma once

#include <initializer_list>

#include "backend/cuda/card_scope.hpp"
#include "backend/cuda/launcher.hpp"
#include "backend/executor.hpp"
#include "rayface/cast.hpp"

namespace rayface {

/// Memory outside any pool. Freeing it waits for the card, so the caller's kernels may still read
/// it.
template <class T>
Buffer<T> allocate_apart(const Launcher& launcher, std::size_t count) {
  // The result may be dropped on any thread, long after the query.
  const auto release = [context = context_of(launcher.device())](T* items) {
    const CardScope scope(context);
    static_cast<void>(cudaFree(items));
  };
  void* data = nullptr;
  check(cudaMalloc(&data, std::max<std::size_t>(count, 1) * sizeof(T)), "allocate a result");
  return {static_cast<T*>(data), count, release};
}

/// Throws InputError unless each array is null or on the launcher's card. A kernel that followed
/// any other pointer would end all use of CUDA in the process.
void require_on_card(const Launcher& launcher, std::initializer_list<const void*> arrays);

/// Checks where the rays lie, and makes the launcher wait for the work that is now in `stream`.
void accept_device_rays(const Launcher& launcher, const Rays& rays, cudaStream_t stream);

}  // namespace rayface
