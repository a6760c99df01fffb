#include "backend/cuda/card_scope.hpp"

#include <spdlog/fmt/fmt.h>

#include "backend/cuda/runtime.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

/// The driver's calls are found at run time, so that rayface starts on a machine without one.
template <class Function>
Function* driver_call(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 13'000
  constexpr unsigned kCuda12 = 12'000;
  check(cudaGetDriverEntryPointByVersion(name, &found, kCuda12, cudaEnableDefault), "start");
#else
  check(cudaGetDriverEntryPoint(name, &found, cudaEnableDefault), "start");
#endif
  if (found == nullptr) throw DeviceError(fmt::format("the NVIDIA driver lacks {}", name));
  return reinterpret_cast<Function*>(found);
}

struct Driver {
  decltype(&cuDeviceGet) get_device = driver_call<decltype(cuDeviceGet)>("cuDeviceGet");
  decltype(&cuDevicePrimaryCtxRetain) retain =
      driver_call<decltype(cuDevicePrimaryCtxRetain)>("cuDevicePrimaryCtxRetain");
  decltype(&cuCtxPushCurrent) push = driver_call<decltype(cuCtxPushCurrent)>("cuCtxPushCurrent");
  decltype(&cuCtxPopCurrent) pop = driver_call<decltype(cuCtxPopCurrent)>("cuCtxPopCurrent");
};

const Driver& driver() {
  static const Driver calls;
  return calls;
}

}  // namespace

CUcontext context_of(const Device& device) {
  check(cudaInitDevice(device.index, 0, 0), fmt::format("start on {}", device.name));
  // Like the runtime, it keeps the context until the process ends.
  CUdevice card = 0;
  CUcontext context = nullptr;
  if (driver().get_device(&card, device.index) != CUDA_SUCCESS ||
      driver().retain(&context, card) != CUDA_SUCCESS) {
    throw DeviceError(fmt::format("the NVIDIA driver has no context for {}", device.name));
  }
  return context;
}

// NOLINTBEGIN(bugprone-exception-escape): whoever has a context has found the driver's calls.
CardScope::CardScope(CUcontext context) noexcept
    : pushed_(driver().push(context) == CUDA_SUCCESS) {}

CardScope::~CardScope() {
  CUcontext left = nullptr;
  if (pushed_) driver().pop(&left);
}
// NOLINTEND(bugprone-exception-escape)

}  // namespace rayface
