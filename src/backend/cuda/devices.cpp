#include "rayface/devices.hpp"

#include <spdlog/fmt/fmt.h>

#include "backend/backend.hpp"
#include "backend/cuda/runtime.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// A missing driver and an old one give the same status. The driver's version tells them apart.
[[noreturn]] void say_why_no_devices(cudaError_t status) {
  const std::string start = "CUDA cannot be used: ";
  const std::string cause = take_error(status);
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    throw NoCardError(fmt::format(
        "{}no NVIDIA driver is installed; install one for CUDA {}, or use the CPU back end", start,
        CUDART_VERSION / 1000));
  }
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError(fmt::format(
        "{}the NVIDIA driver supports CUDA {}, and this build needs {}; update it, or use the CPU "
        "back end",
        start, version_text(driver), version_text(CUDART_VERSION)));
  }
  if (status == cudaErrorNoDevice) {
    throw NoCardError(start + "the NVIDIA driver finds no card; check CUDA_VISIBLE_DEVICES");
  }
  throw DeviceError(start + cause);
}

int device_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) say_why_no_devices(status);
  return count;
}

Device describe(int index) {
  cudaDeviceProp card{};
  check(cudaGetDeviceProperties(&card, index), "read a card's properties");
  int watchdog = 0;
  check(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index),
        "read a card's attributes");
  const auto size = [](int value) { return static_cast<std::uint32_t>(value); };
  const auto sizes = [&](const int* v) { return std::array{size(v[0]), size(v[1]), size(v[2])}; };

  Device device{.index = index,
                .name = card.name,
                .compute_major = card.major,
                .compute_minor = card.minor,
                .multiprocessors = card.multiProcessorCount,
                .memory_bytes = card.totalGlobalMem,
                .watchdog = watchdog != 0,
                .limits = {size(card.maxThreadsPerBlock), sizes(card.maxThreadsDim),
                           sizes(card.maxGridSize), size(card.regsPerBlock)},
                .problem = {}};
  if (card.major * 10 + card.minor < 75) {
    device.problem =
        fmt::format("its compute capability, {}.{}, is below 7.5", card.major, card.minor);
  } else if (card.memoryPoolsSupported == 0) {
    device.problem = "its driver has no stream-ordered memory pools";
  }
  return device;
}

}  // namespace

std::vector<Device> list_devices() {
  std::vector<Device> devices(device_count());
  for (std::size_t i = 0; i < devices.size(); ++i) devices[i] = describe(static_cast<int>(i));
  return devices;
}

Device usable_device(int index) {
  const int count = device_count();
  if (index < 0 || index >= count) {
    throw DeviceError(fmt::format("there is no CUDA device {}: the last is {}", index, count - 1));
  }
  Device device = describe(index);
  if (!device.problem.empty()) {
    throw DeviceError(fmt::format("{} cannot be used: {}; take another card, or the CPU back end",
                                  device.name, device.problem));
  }
  return device;
}

}  // namespace rayface
