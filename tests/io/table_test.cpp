#include "rayface/table.hpp"

#include <gtest/gtest.h>

#include "rayface/error.hpp"

namespace rayface {
namespace {

Table table_of_two_rows() {
  Table table;
  table.add("area", Values(std::vector{1.0, 2.0}));
  return table;
}

TEST(Table, RefusesAColumnOfAnotherLength) {
  EXPECT_THROW(table_of_two_rows().add("flux", Values(std::vector{1.0})), InputError);
}

TEST(Table, RefusesANameTwice) {
  EXPECT_THROW(table_of_two_rows().add("area", Values(std::vector{1.0, 2.0})), InputError);
}

TEST(Table, ThrowsForAColumnThatItLacks) {
  EXPECT_THROW(static_cast<void>(table_of_two_rows()["flux"]), InputError);
}

TEST(Table, CopyOutlivesTheOriginal) {
  const Cells cells = table_of_two_rows()["area"];
  EXPECT_EQ(std::get<Values<double>>(cells)[1], 2.0);
}

}  // namespace
}  // namespace rayface
