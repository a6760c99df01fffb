#include "picture/scale.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace rayface {
namespace {

using picture::Scale;
using testing::DoubleEq;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<double> evenly(double first, double last) {
  std::vector<double> values(1001);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::lerp(first, last, i / 1000.0);
  return values;
}

TEST(Scale, HasRoundEndsAndTicks) {
  EXPECT_THAT(Scale::fitted_to(evenly(3, 97)).ticks(), ElementsAre(0, 20, 40, 60, 80, 100));
  EXPECT_THAT(Scale::fitted_to(evenly(293.08, 293.52)).ticks(),
              Pointwise(DoubleEq(), {293.1, 293.2, 293.3, 293.4, 293.5}));
}

TEST(Scale, LeavesOutliersOffTheBar) {
  std::vector<double> sample = evenly(10, 20);
  sample.insert(sample.end(), {-1e6, 1e9});
  const Scale scale = Scale::fitted_to(sample);
  EXPECT_EQ(scale.low, 10);
  EXPECT_EQ(scale.high, 20);
}

TEST(Scale, SpreadsARoomOverTheBarBesideAHotStove) {
  std::vector<double> sample = evenly(280, 300);
  sample.insert(sample.end(), 30, 400);
  const Scale scale = Scale::fitted_to(sample);
  EXPECT_GT(scale.level(300) - scale.level(280), 0.6);
}

TEST(Scale, KeepsAnOutlierThatIsAllThatDiffers) {
  std::vector<double> sample(1000, 300);
  sample.push_back(1000);
  const Scale scale = Scale::fitted_to(sample);
  EXPECT_LT(scale.level(300), 0.2);
  EXPECT_EQ(scale.level(1000), 1);
}

TEST(Scale, DoesNotSpreadRoundingNoiseOverTheBar) {
  for (const double value : {0.0, 300.0, -1e-9}) {
    const Scale scale = Scale::fitted_to(evenly(value, value * (1 + 1e-12)));
    EXPECT_NEAR(scale.level(value), scale.level(value * (1 + 1e-12)), 1e-6) << value;
    EXPECT_GE(scale.ticks().size(), 3) << value;
  }
}

TEST(Scale, IsLogarithmicOverManyDecades) {
  std::vector<double> sample = evenly(-0.5, 4.5);
  for (double& value : sample) value = std::pow(10, value);
  sample.push_back(0);
  const Scale scale = Scale::fitted_to(sample);
  EXPECT_THAT(scale.ticks(), ElementsAre(1, 10, 100, 1000, 10000));
  EXPECT_EQ(scale.level(0), 0);
}

TEST(Scale, PutsZeroInTheMiddleIfBothSignsMatter) {
  EXPECT_EQ(Scale::fitted_to(evenly(-20, 100)).level(0), 0.5);
  EXPECT_LT(Scale::fitted_to(evenly(-0.01, 100)).level(0), 0.1);
}

}  // namespace
}  // namespace rayface
