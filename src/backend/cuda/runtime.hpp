// Checked access to the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "rayface/devices.hpp"

namespace rayface {

/// CUDA's words and name for an error, and what to do if that is known. Also clears it, or CUB
/// would return it as its own later.
[[nodiscard]] std::string take_error(cudaError_t status);

/// Throws DeviceError, or DeviceMemoryError, saying that `action` failed.
void check(cudaError_t status, std::string_view action);

/// Where an array lies.
[[nodiscard]] cudaPointerAttributes locate(const void* array);

/// Owns a CUDA handle.
template <class Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
  void operator()(Handle handle) const { static_cast<void>(Destroy(handle)); }
};
template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;

/// Describes a card. Throws DeviceError if there is no such card, or rayface cannot use it.
[[nodiscard]] Device usable_device(int index);

}  // namespace rayface
