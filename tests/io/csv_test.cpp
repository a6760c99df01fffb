#include <gtest/gtest.h>

#include "backend/tabulate.hpp"
#include "io/scratch_folder.hpp"
#include "rayface/write.hpp"

namespace rayface {
namespace {

std::string csv_of(Cells cells, const CsvOptions& options = {}) {
  Table table;
  table.add("x", std::move(cells));
  const ScratchFolder folder;
  OutputFile file(folder / "out");
  write_csv(table, file, options);
  file.commit();
  return folder.read("out");
}

std::string field_of(const std::string& name) {
  const std::string csv =
      csv_of(Text{Values(std::vector{name}), Values(std::vector<std::uint32_t>{0})});
  return csv.substr(2, csv.size() - 3);
}

TEST(Csv, WritesDoublesInTheShortestFormThatReadsBack) {
  EXPECT_EQ(csv_of(Values(std::vector{1.0, 0.1, 1.0 / 3, 1e-12, -2.2250738585072014e-308})),
            "x\n1\n0.1\n0.3333333333333333\n1e-12\n-2.2250738585072014e-308\n");
}

TEST(Csv, WritesAll64BitsOfAnInteger) {
  EXPECT_EQ(csv_of(Values(std::vector<std::uint64_t>{UINT64_MAX})), "x\n18446744073709551615\n");
  EXPECT_EQ(csv_of(Values(std::vector<std::int64_t>{INT64_MIN})), "x\n-9223372036854775808\n");
}

TEST(Csv, LeavesPlainNamesAsTheyAre) {
  for (const char* name : {"", "north wall", "Küche-2", "<back>", "a=b", "'tis", "'"}) {
    EXPECT_EQ(field_of(name), name);
  }
}

TEST(Csv, QuotesNamesThatHoldSeparators) {
  for (const std::string name : {"a,b", "a;b", "a\tb", "a\nb", "a\rb"}) {
    EXPECT_EQ(field_of(name), '"' + name + '"');
  }
  EXPECT_EQ(field_of(R"(12" pipe)"), R"("12"" pipe")");
}

TEST(Csv, KeepsFormulasFromRunning) {
  for (const std::string name : {"=1+1", "+x", "-x", "@x", " =x", "'=x"}) {
    EXPECT_EQ(field_of(name), "'" + name);
  }
  EXPECT_EQ(field_of("=SUM(1,2)"), "\"'=SUM(1,2)\"");
}

TEST(Csv, KeepsRowsInOrderAtEverySizeAndThreadCount) {
  for (const std::size_t rows : {0, 1, 4095, 4096, 4097, 100'000}) {
    std::string expected = "x\n";
    for (std::size_t row = 0; row < rows; ++row) expected += std::to_string(row) + '\n';
    for (const unsigned threads : {0, 1, 64}) {
      EXPECT_TRUE(csv_of(counting_to<std::int64_t>(rows), {.threads = threads}) == expected)
          << rows << " rows on " << threads << " threads";
    }
  }
}

TEST(Csv, StopsAtMaxRows) {
  EXPECT_EQ(csv_of(counting_to<std::int64_t>(9), {.max_rows = 2}), "x\n0\n1\n");
}

}  // namespace
}  // namespace rayface
