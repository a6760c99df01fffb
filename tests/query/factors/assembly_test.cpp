// The assembly, given exchange areas that no ray found.
#include <gtest/gtest.h>

#include "backend/cpu/cpu_backend.hpp"
#include "query/factors/estimate.hpp"

namespace rayface::factors {
namespace {

TEST(FactorAssembly, ClosesExchangeAreasFromAnyEstimator) {
  // The sides of a long duct whose section is a 3-4-5 triangle exchange 1, 2 and 3, by Hottel's
  // crossed strings. The first of these is given too large.
  const std::vector<double> areas{3, 4, 5};
  constexpr float kSure = 1e-3F;
  const std::vector<Entry> entries{{1.1, 1, 0.1F}, {2, 2, kSure}, {1.1, 0, 0.1F},
                                   {3, 2, kSure},  {2, 0, kSure}, {3, 1, kSure}};
  CpuBackend backend(instruction_sets().front());
  Estimate estimate{
      .matrix = {upload(backend, std::vector<std::uint32_t>{0, 2, 4, 6}), upload(backend, entries)},
      .totals = upload(backend, areas),
      .resolutions = zeros<double>(backend, 3),
      .mutual = upload(backend, std::vector<std::uint8_t>{1, 1, 1, 0, 0, 0}),
      .rays = {}};

  ViewFactors matrix;
  matrix.areas = areas;
  fetch(backend, assemble(backend, estimate, Correction::thorough, matrix.report), matrix);
  EXPECT_NEAR(matrix.report.closure_residual, 0.1 / 3, 1e-12);
  EXPECT_EQ(matrix.factors.size(), 6U);
  EXPECT_NEAR(matrix.factor(0, 1), 1.0 / 3, 1e-9);
  EXPECT_NEAR(matrix.factor(1, 0), 1.0 / 4, 1e-9);
  EXPECT_NEAR(matrix.factor(0, 2), 2.0 / 3, 1e-9);
  EXPECT_NEAR(matrix.factor(2, 1), 3.0 / 5, 1e-9);
}

}  // namespace
}  // namespace rayface::factors
