#include <fmt/ranges.h>

#include "commands/commands.hpp"
#include "rayface/devices.hpp"
#include "rayface/error.hpp"

namespace rayface::cli {
namespace {

void print_device(const Device& device) {
  constexpr double kGibibyte = 1 << 30;
  const auto row = [](std::string_view label, const auto& value) {
    fmt::print("  {:<22}{}\n", label, value);
  };
  fmt::print("{}: {}\n", device.index, device.name);
  row("usable", device.problem.empty() ? "yes" : "no: " + device.problem);
  row("compute capability", fmt::format("{}.{}", device.compute_major, device.compute_minor));
  row("multiprocessors", device.multiprocessors);
  row("memory", fmt::format("{:.1f} GiB", static_cast<double>(device.memory_bytes) / kGibibyte));
  row("threads per block", device.limits.threads_per_block);
  row("registers per block", device.limits.registers_per_block);
  row("largest block", fmt::to_string(fmt::join(device.limits.block, " x ")));
  row("largest grid", fmt::to_string(fmt::join(device.limits.grid, " x ")));
  row("kernel time limit", device.watchdog ? "yes" : "no");
}

class DevicesCommand : public Command {
 public:
  [[nodiscard]] Usage usage() const override {
    return {"devices", "List the GPUs and their limits, or say why CUDA cannot be used"};
  }

  void run(Ranks& /*ranks*/) override {
    try {
      for (const Device& device : list_devices()) print_device(device);
    } catch (const DeviceError& error) {
      // The reason is this command's answer, not its failure.
      fmt::print("{}\nRays will be traced on the CPU.\n", error.what());
    }
  }
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<DevicesCommand>(); }

}  // namespace rayface::cli
