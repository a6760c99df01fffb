// The one place where rayface launches kernels.
#pragma once

#include <array>
#include <string>
#include <type_traits>

#include "backend/cuda/runtime.hpp"
#include "backend/plan.hpp"

namespace rayface {

/// A kernel over a domain. Its first parameter is the window in which its threads find their items.
template <int Rank, class... Parameters>
struct Kernel {
  const char* name;
  void (*function)(Window<Rank>, Parameters...);
};

template <int Rank, class... Parameters>
Kernel(const char*, void (*)(Window<Rank>, Parameters...)) -> Kernel<Rank, Parameters...>;

/// A CUDA stream that checks each launch when it is made and again when it has run. Either failure
/// throws LaunchError with the kernel's name and shape.
class Launcher {
 public:
  /// The card must be the current one whenever the launcher is used or destroyed.
  explicit Launcher(Device device);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  template <int Rank, class... Parameters>
  [[nodiscard]] Plan<Rank> plan(const Kernel<Rank, Parameters...>& kernel,
                                std::type_identity_t<Index<Rank>> domain, Block block) const {
    return {domain, block, device_.limits,
            attributes(kernel.name, reinterpret_cast<const void*>(kernel.function))};
  }

  template <int Rank, class... Parameters>
  void launch(const Kernel<Rank, Parameters...>& kernel, Launch<Rank> launch,
              std::type_identity_t<Parameters>... arguments) {
    std::array<void*, 1 + sizeof...(Parameters)> addresses{&launch.window, &arguments...};
    enqueue(Shape{kernel.name, launch.grid, launch.block},
            reinterpret_cast<const void*>(kernel.function), addresses.data());
  }

  /// Waits for all work in the stream.
  void synchronize();

 private:
  struct Shape {
    const char* name;
    Grid grid;
    Block block;

    [[nodiscard]] std::string text() const;
  };

  static KernelAttributes attributes(const char* name, const void* function);
  void enqueue(const Shape& shape, const void* function, void** arguments);

  Device device_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  /// The last launch, and how many have been made since the stream was last waited for.
  Shape last_{};
  int unchecked_ = 0;
};

}  // namespace rayface
