#include "backend/logger.hpp"

#include <gtest/gtest.h>
#include <spdlog/spdlog.h>

#include <string>

#include "rayface/warnings.hpp"

namespace rayface::test {
namespace {

TEST(Logger, WarnsOnStandardErrorAndKeepsItsStepsToItself) {
  testing::internal::CaptureStderr();
  logger()->debug("a step");
  logger()->warn("face {} is odd", 3);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "rayface: warning: face 3 is odd\n");
}

TEST(Logger, HandlerTakesWarningsAndLeavesTheProgramsLoggerAlone) {
  const auto programs = spdlog::default_logger();
  std::string heard;
  set_warning_handler({});
  set_warning_handler([&](std::string_view warning) { heard += warning; });
  logger()->warn("odd");
  spdlog::drop("rayface");
  EXPECT_EQ(heard, "odd");
  EXPECT_EQ(spdlog::default_logger(), programs);
}

}  // namespace
}  // namespace rayface::test
