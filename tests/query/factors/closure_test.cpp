#include <gmock/gmock.h>

#include "query/factors/assembly/closure_plan.hpp"

namespace rayface::factors {
namespace {

TEST(FactorClosure, NamesTheRowsBeyondNoiseWorstFirst) {
  EXPECT_THAT(beyond_noise(std::vector{3.0F, 12.0F, 0.0F, 40.0F}), testing::ElementsAre(3, 1));
}

TEST(FactorClosure, ALargeMatrixGetsPassesForAsLongAsTheyGain) {
  ClosurePlan plan(1'000'000'000, Correction::thorough);
  for (const double misclosure : {2.0, 4e-3, 1e-6, 1e-8}) {
    ASSERT_TRUE(plan.next(misclosure)) << misclosure;
    plan.spend(60);
  }
  EXPECT_FALSE(plan.next(kClosed));
}

TEST(FactorClosure, AStallGetsOneLastPass) {
  ClosurePlan plan(1000, Correction::thorough);
  ASSERT_TRUE(plan.next(2));
  ASSERT_TRUE(plan.next(0.1));
  EXPECT_LT(plan.next(0.09).value().goal, kClosed);
  EXPECT_FALSE(plan.next(0.09));
}

}  // namespace
}  // namespace rayface::factors
