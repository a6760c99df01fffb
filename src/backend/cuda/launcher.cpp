#include "backend/cuda/launcher.hpp"

#include <spdlog/fmt/fmt.h>

#include <utility>

#include "rayface/error.hpp"

namespace rayface {

Launcher::Launcher(Device device) : device_(std::move(device)) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  stream_.reset(stream);
}

std::string Launcher::Shape::text() const {
  return fmt::format("kernel '{}' on grid ({}, {}, 1) with blocks ({}, {}, {})", name, grid.x,
                     grid.y, block.x, block.y, block.z);
}

KernelAttributes Launcher::attributes(const char* name, const void* function) {
  cudaFuncAttributes found{};
  const cudaError_t status = cudaFuncGetAttributes(&found, function);
  if (status != cudaSuccess) check(status, fmt::format("load kernel '{}'", name));
  return {name, static_cast<std::uint32_t>(found.maxThreadsPerBlock),
          static_cast<std::uint32_t>(found.numRegs)};
}

void Launcher::enqueue(const Shape& shape, const void* function, void** arguments) {
  const cudaError_t status =
      cudaLaunchKernel(function, dim3(shape.grid.x, shape.grid.y),
                       dim3(shape.block.x, shape.block.y, shape.block.z), arguments, 0, stream());
  if (status != cudaSuccess) {
    throw LaunchError(fmt::format("{} did not launch: {}", shape.text(), take_error(status)));
  }
  last_ = shape;
  ++unchecked_;
}

void Launcher::synchronize() {
  const cudaError_t status = cudaStreamSynchronize(stream());
  const int launches = std::exchange(unchecked_, 0);
  if (status != cudaSuccess && launches > 0) {
    const std::string others =
        launches > 1 ? fmt::format(", or one of the {} before it,", launches - 1) : "";
    throw LaunchError(fmt::format("{}{} failed: {}", last_.text(), others, take_error(status)));
  }
  check(status, "finish its work");
}

}  // namespace rayface
