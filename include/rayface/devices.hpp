#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace rayface {

/// What a card allows in one kernel launch.
struct DeviceLimits {
  std::uint32_t threads_per_block = 0;
  std::array<std::uint32_t, 3> block{};
  std::array<std::uint32_t, 3> grid{};
  std::uint32_t registers_per_block = 0;
};

struct Device {
  int index = 0;
  std::string name;
  int compute_major = 0;
  int compute_minor = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
  /// Whether the system ends kernels that run for seconds, as it does on a card with a display.
  bool watchdog = false;
  DeviceLimits limits;
  /// Why rayface cannot use this card. Empty if it can.
  std::string problem;
};

/// Lists the CUDA cards. Throws DeviceError, with the reason, if there is none to list.
[[nodiscard]] std::vector<Device> list_devices();

class Scene;

/// A query to run on a tiny scene, so that CUDA loads its kernels.
using Rehearsal = std::function<void(const Scene&)>;

/// Starts CUDA on a card and loads the kernels, which takes a few tenths of a second. A scene does
/// this when it has to; call it on another thread to overlap the wait with reading a file.
/// It rehearses `count`, unless given another query. Throws DeviceError if the card cannot be used.
void start_device(int index, const Rehearsal& rehearse = {});

}  // namespace rayface
