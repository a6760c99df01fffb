#include "io/read/csv_table.hpp"

#include <gmock/gmock.h>
#include <spdlog/fmt/fmt.h>

#include <random>

#include "io/reading.hpp"
#include "io/scratch_folder.hpp"
#include "io/write/text.hpp"
#include "rayface/sun.hpp"

namespace rayface::test {
namespace {

using read::CsvTable;
using testing::ElementsAre;
using testing::HasSubstr;
using namespace std::string_literals;

/// The rows of a table of `name,x,y`, spelt out.
std::string rows_of(const std::string& bytes) {
  const CsvTable table("a.csv", bytes, {{"name", "x", "y|height"}});
  const auto name = table.column("name");
  const auto x = table.column("x", {"m"});
  const auto y = table.column("y|height");
  std::string rows;
  table.for_each_row([&](const CsvTable::Row& row) {
    rows += fmt::format("{}:{}:{} ", row.text(name), row.number(x),
                        row.is_empty(y) ? "none" : fmt::to_string(row.number(y)));
  });
  return rows;
}

std::string error_of(const std::string& bytes) {
  return input_error_of([&] { rows_of(bytes); });
}

std::vector<double> numbers_of(const std::string& bytes, unsigned threads = 1) {
  const CsvTable table("a.csv", bytes, {{"x", "y"}});
  return table.numbers({table.column("x"), table.column("y")}, threads, "pair");
}

TEST(CsvTable, EveryWayToSaveOneSheetGivesTheSameRows) {
  for (const char* bytes : {
           "name,x,y\nwall,0.5,1200\nroof,-2,\n",
           "name,x,y\r\nwall,0.5,1200\r\nroof,-2",
           "name,x,y\rwall,0.5,1200\rroof,-2,,,\r",
           "\xEF\xBB\xBFname;x;y\nwall;0,5;1200\nroof;-2;\n",
           "sep=;\nname;x;y\nwall;0,5;1.200\nroof;-2;\n",
           "name\tx\ty\nwall\t0,5\t1\u00A0200,0\nroof\t\u22122\t\n",
           "\"name\",\"x\",\"y\"\n\"wall \",\"0,5\",\"1200\"\n\"roof\",\"-2\",\"\"\n",
           "name,x,y\nwall,50%,\"1,200.00\"\nroof,-2E+00,\n",
           " Name , X (m) , HEIGHT \n wall\u00A0 , +.5 , 1200. \nroof,-2,\n",
           "y,note,x,name\n1200,\"two\nlines, \"\"quoted\"\"\",0.5,wall\n,5\" pipe,-2,roof\n",
           "Walls, by name;;\n;;\n\n;name;x;y\n;;;\n;wall;0,5;1200\n\n;roof;-2;\n;;;\n",
           "# name,x,y\nwall,0.5,1200\n# one, two, three, four\n#note\nroof,-2,\n",
           "name,x,y\nwall,0.5,1200\nroof,(2.00),\n",
           "name,x,y\nwall,0.5,1200\nroof,2-,\n",
           "name,x,y\nwall,0.5,1200\nname,x,y\nroof,-2,\n",
       }) {
    EXPECT_EQ(rows_of(bytes), "wall:0.5:1200 roof:-2:none ") << bytes;
  }
}

TEST(CsvTable, ReadsExcelsUnicodeText) {
  std::string bytes = "\xFF\xFE";
  for (const char c : "name\tx\ty\r\nT\xFCr\t1\t2\r\n"s) bytes += {c, '\0'};
  EXPECT_EQ(rows_of(bytes), "Tür:1:2 ");
}

TEST(CsvTable, NamesComeBackAsTheyWereWritten) {
  for (const std::string name :
       {"=1+1", "'=1", "-x", "'quoted'", "a,b", "a;b", "5\"", "#2", "屋根"}) {
    EXPECT_EQ(rows_of("name,x,y\n" + as_csv_field(name) + ",1,2\n"), name + ":1:2 ");
  }
}

TEST(CsvTable, TheOtherNumbersDecideBetweenAFractionAndThousands) {
  EXPECT_THAT(numbers_of("x;y\n1.234;0,5\n"), ElementsAre(1234, 0.5));
  EXPECT_THAT(numbers_of("x;y\n1.234;0.5\n"), ElementsAre(1.234, 0.5));
  EXPECT_THAT(numbers_of("x,y\n\"1,234\",0.5\n"), ElementsAre(1234, 0.5));
  EXPECT_THAT(numbers_of("x,y\n\"1,234\",\"0,5\"\n"), ElementsAre(1.234, 0.5));
  EXPECT_THAT(numbers_of("x,y\n1.234,1\n"), ElementsAre(1.234, 1));
  EXPECT_THAT(numbers_of("x;y\n1,234;1\n"), ElementsAre(1.234, 1));
  EXPECT_THAT(numbers_of("x;y\n1.234E+01;0,5\n"), ElementsAre(12.34, 0.5));
  for (const char* bytes : {"x;y\n1.234;1\n", "x,y\n\"1,234\",1\n", "x\ty\n1,234\t1\n"}) {
    EXPECT_THAT(input_error_of([&] { numbers_of(bytes); }), HasSubstr("a fraction or thousands"));
  }
}

TEST(CsvTable, RefusesWhatIsNoNumber) {
  for (const std::string cell : {"nan", "inf", "1e999", "1.2.3", "1,23,4", "12 34", "--1", "+-1",
                                 "3 m", "#DIV/0!", "0x10", "1e", "-", "()", "-1-", "%", "."}) {
    EXPECT_EQ(error_of("name;x;y\na;0.5;1\n\nb;" + cell + ";1\n"),
              "a.csv:4: '" + cell + "' in the column 'x' is not a finite number");
  }
}

TEST(CsvTable, ErrorsNameTheLineAndTheCause) {
  for (const auto& [bytes, error] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.csv: there is no header; the first row must be 'name,x,y'"},
           {"a,1,2\n", "a.csv: there is no header"},
           {"Title\nname;x;z\n", "a.csv:2: the header has no column 'y'"},
           {"name,x,y\n,,\n", "a.csv:1: there are no rows below the header"},
           {"name,x,y,Height\n", "a.csv:1: the columns 'y' and 'Height' mean the same"},
           {"name,x [ft],y\n", "a.csv:1: the unit of the column 'x [ft]' is not known"},
           {"name,x,y\na,0,5,1\n", "a.csv:2: the row has 4 cells, but the header has 3"},
           {"name,x,y\n\"a\nb\",1,2\nc,,2\n", "a.csv:4: the row has no value for 'x'"},
           {"name,x,y\n\"a,1,2\nb,1,2\n", "a.csv:2: a quote in this row is never closed"},
           {"name,x,y\n" + std::string(2 << 20, ','), "a.csv:2: the row has an open quote, or is"},
           {"PK\3\4\0\0"s, "a.csv: this is a workbook"},
           {"n\0a\0m\0e\0"s, "a.csv: this is binary data, or UTF-16"}}) {
    EXPECT_THAT(error_of(bytes), testing::StartsWith(error));
  }
}

TEST(CsvTable, SaysWhichHeaderItFound) {
  const CsvTable table("a.csv", "Elevation,Azimuth\n",
                       {{"x", "y"}, {"azimuth", "altitude|elevation"}});
  EXPECT_EQ(table.header(), 1);
  EXPECT_EQ(table.column("altitude|elevation").index, 0);
  EXPECT_FALSE(table.find("weight"));
}

TEST(CsvTable, FindsAUnitWithoutBrackets) {
  for (const std::string heading : {"Flux W/m2", "flux_W/m2", "Flux / W/m2", "Flux in W/m2"}) {
    const std::string bytes = "x," + heading + "\n";
    EXPECT_EQ(CsvTable("a.csv", bytes, {{"x", "flux"}}).column("flux").unit, "w/m2") << heading;
  }
  EXPECT_EQ(CsvTable("a.csv", "flux_W,flux\n", {{"flux"}}).column("flux").index, 1);
  EXPECT_THAT(error_of("name,x_ft,y\n"),
              testing::HasSubstr("the unit of the column 'x_ft' is not known"));
}

TEST(CsvTable, TakesAPercentSignFromTheHeading) {
  EXPECT_THAT(numbers_of("x (%),y\n80,80\n80%,1\n", 1), testing::ElementsAre(0.8, 80, 0.8, 1));
}

std::vector<SunDirection> directions_in(const std::string& csv) {
  const ScratchFolder folder;
  folder.write("a.csv", csv);
  return read_sun_directions(folder / "a.csv", {.up = Up::z});
}

TEST(CsvTable, NoHeadingOfDirectionsIsTakenInASecondMeaning) {
  EXPECT_EQ(directions_in("azimuth,altitude,hours,DNI W/m2\n180,90,2,800\n").at(0).weight, 800);
  for (const auto& [header, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"azimuth,altitude,dni_clear", "the column 'dni_clear' may mean 'weight'"},
           {"azimuth,altitude,duration_min", "the unit of the column 'duration_min' is not known"},
           {"azimuth (rad),altitude,a", "only one angle is marked as radians"},
           {"x (m),y (m),z (mm)", "differ in their units"}}) {
    const std::string csv = header + "\n1,1,1\n";
    EXPECT_THAT(input_error_of([&] { return directions_in(csv); }), testing::HasSubstr(cause));
  }
}

TEST(CsvTable, RandomNumbersComeBackExactlyOnAnyThreads) {
  std::mt19937_64 random(1);
  std::vector<double> values;
  std::string bytes = "x;y\r\n";
  while (values.size() < 80'000) {
    const double value = std::ldexp(std::normal_distribution()(random), int(random() % 80) - 40);
    values.push_back(value);
    append_all(bytes, value, values.size() % 2 == 1 ? ";" : "\r\n");
  }
  EXPECT_EQ(numbers_of(bytes, 0), values);
  std::ranges::replace(bytes, '.', ',');
  EXPECT_EQ(numbers_of(bytes, 0), values);
  EXPECT_EQ(numbers_of(bytes, 1), values);
  EXPECT_THAT(input_error_of([&] { numbers_of(bytes + "1;x\n", 0); }),
              testing::MatchesRegex("a.csv:40002: .* \\(pair 40000\\)"));
}

TEST(CsvTable, ALineEndInsideQuotesStartsNoRowWhereverPartsAreCut) {
  std::vector<double> values;
  std::string bytes = "x,y,note\n";
  for (int row = 0; row < 60'000; ++row) {
    values.insert(values.end(), {1.0 * row, 2});
    append_all(bytes, row, row < 30'000 ? ",2,\"plain\"\n" : ",2,\"\n7,8\n7,8\n7,8\n7,8\n\"\n");
  }
  EXPECT_EQ(numbers_of(bytes, 0), values);
}

}  // namespace
}  // namespace rayface::test
