// Fixtures for tests that trace rays. tools/setup/test-gpu picks tests by name: it runs those with
// `Gpu`, and leaves those with `Heavy` or `DeathTest` out of its run under compute-sanitizer.
#pragma once

#include <gtest/gtest.h>

#include <ostream>

#include "rayface/scene.hpp"

namespace rayface {

/// Prints `Cpu` or `Gpu`, which ends the name of a test's instance.
void PrintTo(Backend backend, std::ostream* out);

}  // namespace rayface

namespace rayface::test {

/// Skips without a card, or fails if RAYFACE_REQUIRE_GPU is 1. Give the suite `Gpu` in its name.
class GpuTest : public testing::Test {
 protected:
  void SetUp() override;
};

/// Runs on the CPU, and as a GpuTest on the GPU. Declare a suite with RAYFACE_BACKEND_SUITE.
class BackendTest : public testing::TestWithParam<Backend> {
 public:
  [[nodiscard]] static bool on_gpu() { return GetParam() == Backend::cuda; }

  /// The mesh on this instance's back end.
  [[nodiscard]] static Scene prepare(Mesh mesh, SceneOptions options = {});

 protected:
  void SetUp() override;
};

}  // namespace rayface::test

/// Declares a suite whose `TEST_P`s run as `Suite.Test/Cpu` and `Suite.Test/Gpu`.
#define RAYFACE_BACKEND_SUITE(Suite)                                                             \
  using Suite = ::rayface::test::BackendTest; /* NOLINT(bugprone-macro-parentheses) */           \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                              \
                           ::testing::Values(::rayface::Backend::cpu, ::rayface::Backend::cuda), \
                           ::testing::PrintToStringParamName())
