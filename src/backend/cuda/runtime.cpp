#include "backend/cuda/runtime.hpp"

#include <spdlog/fmt/fmt.h>

#include "rayface/error.hpp"

namespace rayface {
namespace {

const char* advice_for(cudaError_t status) {
  switch (status) {
    case cudaErrorMemoryAllocation:
      return "; free some of the card's memory, or use the CPU back end";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return "; build rayface for this card with CUDAARCHS=native, or use the CPU back end";
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCompatNotSupportedOnDevice:
      return "; update the NVIDIA driver, or use the CPU back end";
    case cudaErrorSystemDriverMismatch:
      return "; restart the machine to finish the driver's update, or use the CPU back end";
    case cudaErrorDevicesUnavailable:
      return "; another process may have the card to itself: take another, or the CPU back end";
    default:
      return "";
  }
}

}  // namespace

std::string take_error(cudaError_t status) {
  static_cast<void>(cudaGetLastError());
  return fmt::format("{} ({}){}", cudaGetErrorString(status), cudaGetErrorName(status),
                     advice_for(status));
}

void check(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  const std::string message = fmt::format("CUDA could not {}: {}", action, take_error(status));
  if (status == cudaErrorMemoryAllocation) throw DeviceMemoryError(message);
  throw DeviceError(message);
}

cudaPointerAttributes locate(const void* array) {
  cudaPointerAttributes found{};
  check(cudaPointerGetAttributes(&found, array), "find out where an array lies");
  return found;
}

}  // namespace rayface
