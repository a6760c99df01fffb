#include "support/backends.hpp"

#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include "rayface/devices.hpp"
#include "rayface/error.hpp"

namespace rayface {

void PrintTo(Backend backend, std::ostream* out) {
  *out << (backend == Backend::cuda ? "Gpu" : backend == Backend::cpu ? "Cpu" : "Automatic");
}

}  // namespace rayface

namespace rayface::test {
namespace {

/// Empty if the first card can be used.
std::string why_no_gpu() {
  try {
    return list_devices().at(0).problem;
  } catch (const DeviceError& error) {
    return error.what();
  }
}

void require_gpu() {
  static const std::string problem = why_no_gpu();
  if (problem.empty()) return;
  const char* const required = std::getenv("RAYFACE_REQUIRE_GPU");
  if (required != nullptr && std::string_view(required) == "1") FAIL() << problem;
  GTEST_SKIP() << problem;
}

}  // namespace

void GpuTest::SetUp() { require_gpu(); }

void BackendTest::SetUp() {
  if (on_gpu()) require_gpu();
}

Scene BackendTest::prepare(Mesh mesh, SceneOptions options) {
  options.backend = GetParam();
  return Scene(std::move(mesh), options);
}

}  // namespace rayface::test
