#include "cuda/runtime.hpp"

#include <spdlog/fmt/fmt.h>

#include "rayface/error.hpp"

namespace rayface {

std::string take_error(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return fmt::format("{} ({})", cudaGetErrorString(status), cudaGetErrorName(status));
}

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  const std::string message = fmt::format("CUDA could not {}: {}", action, take_error(status));
  if (status == cudaErrorMemoryAllocation) {
    throw DeviceMemoryError(message + "; free some of the card's memory, or use the CPU back end");
  }
  throw DeviceError(message);
}

void select_device(const Device& device) {
  check(cudaSetDevice(device.index), fmt::format("start on {}", device.name));
}

}  // namespace rayface
