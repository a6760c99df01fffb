#include "io/read/obj.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>
#include <string>

#include "io/read/limits.hpp"
#include "io/read/mesh_builder.hpp"
#include "io/reading.hpp"
#include "io/same_mesh.hpp"

namespace rayface::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kVertices = "v 0 0 0\nv 1.5 0 0\nv 0 -2 0.25\n";
const std::string kClean = kVertices + "o House\ng wall\nusemtl red brick\nf 1 2 3\n";

Mesh parse(const std::string& text, std::size_t chunk_bytes = read::kChunkBytes) {
  return read::read_obj({"a.obj", text}, chunk_bytes).mesh;
}

std::string error_in(const std::string& text, std::size_t chunk_bytes = read::kChunkBytes) {
  return input_error_of([&] { parse(text, chunk_bytes); });
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string result;
  while (times-- > 0) result += text;
  return result;
}

/// ASCII text in a wide encoding: `pattern` is one character, with `?` for its byte.
std::string widened(const std::string& text, const std::string& pattern) {
  std::string result;
  for (const char c : text) result += replaced(pattern, "?", {c});
  return result;
}

struct Case {
  std::string name;
  std::string text;
  std::string error{};
};

void PrintTo(const Case& input, std::ostream* out) { *out << input.name; }

TEST(Obj, KeepsGeometryAndAllThreeNames) {
  const Mesh mesh = parse(kClean);
  EXPECT_THAT(corners_of(mesh, 0),
              ElementsAre(Point{0, 0, 0}, Point{1.5, 0, 0}, Point{0, -2, 0.25}));
  EXPECT_THAT(names_of(mesh.objects), ElementsAre("House"));
  EXPECT_THAT(names_of(mesh.groups), ElementsAre("wall"));
  EXPECT_THAT(names_of(mesh.materials), ElementsAre("red brick"));
}

class ObjVariant : public testing::TestWithParam<Case> {};

TEST_P(ObjVariant, GivesTheCleanResult) {
  const auto compare = [](std::size_t chunk_bytes) {
    EXPECT_TRUE(same_mesh(parse(GetParam().text, chunk_bytes), parse(kClean)));
  };
  for (std::size_t chunk_bytes = 1; chunk_bytes <= GetParam().text.size(); ++chunk_bytes) {
    EXPECT_THAT(log_of([&] { compare(chunk_bytes); }), IsEmpty()) << chunk_bytes;
  }
}

const std::vector<Case> kVariants = {
    {"Utf8Mark", "\xEF\xBB\xBF" + kClean},
    {"Utf16LittleEndian", "\xFF\xFE" + widened(kClean, "?\0"s)},
    {"Utf16BigEndian", "\xFE\xFF" + widened(kClean, "\0?"s)},
    {"Utf32", "\xFF\xFE\0\0"s + widened(kClean, "?\0\0\0"s)},
    {"CrLf", replaced(kClean, "\n", "\r\n")},
    {"Cr", replaced(kClean, "\n", "\r")},
    {"NoFinalLineEnd", kClean.substr(0, kClean.size() - 1)},
    {"IndentsAndEmptyLines", replaced(kClean, "\n", " \t\n\n \n\t ")},
    {"Tabs", replaced(replaced(kClean, " ", "\t"), "red\t", "red ")},
    {"TrailingComments", replaced(kClean, "\n", " # 4, or so\n")},
    {"CommentsThatTouchANumber", replaced(replaced(kClean, "25", "25#x"), "2 3", "2 3#4")},
    {"CommentsThatEndInABackslash", replaced(kClean, "v ", "# C:\\my \\\nv ")},
    {"ContinuedLines", replaced(kClean, " 0", " \\\r\n\\\n 0")},
    {"ContinuedWithoutASpace", replaced(kClean, "f 1 2 3", "f 1\\\n2\\ \n3")},
    {"ContinuedIntoTheEnd", replaced(kClean, "3\n", "3 \\")},
    {"EmptyAttributeIndices", replaced(kClean, "1 2 3", "1// 2/ 3//")},
    {"AttributeIndices", "vt 0 0\nvn 0 0 nan\n" + replaced(kClean, "1 2 3", "1/1/1 2//-1 3/1")},
    {"RelativeIndices", replaced(kClean, "1 2 3", "-3 +2 -1")},
    {"FaceBeforeItsVertices", kClean.substr(kVertices.size()) + kVertices},
    {"WeightsAndColours", replaced(replaced(kClean, "25", "25 1 0 0"), "5 0 0", "5 0 0 1")},
    {"UnusedValuesOfAnyKind", replaced(kClean, "25", "25 nan -1.#IND00 inf 1e999 -nan(ind) 1")},
    {"CapitalKeywords", replaced(replaced(kClean, "v ", "V "), "usemtl", "Usemtl")},
    {"OtherSpellingsOfNumbers", replaced(kClean, "0 -2 0.25", "+0. -2E+00 .25")},
    {"PointsLinesAndCurves", kClean + "p 1\nl 1 2\ns off\ncstype bspline\ncurv 0 1 1 2\nend\n"},
    {"UnusedNames", "o none\ng none\n" + kClean + "usemtl none\n"},
};
INSTANTIATE_TEST_SUITE_P(, ObjVariant, testing::ValuesIn(kVariants),
                         testing::PrintToStringParamName());

class ObjFault : public testing::TestWithParam<Case> {};

TEST_P(ObjFault, IsNamedWithItsLine) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = replaced(kVertices + GetParam().text + "\nf 1 2 3\n", "\n", line_end);
    EXPECT_THAT(error_in(text), testing::StartsWith("a.obj:4: " + GetParam().error));
  }
}

const std::vector<Case> kFaults = {
    {"DecimalComma", "v 1,75 0 0", "'1,75' has a comma"},
    {"NotANumber", "v 0 nan 0", "'nan' is not a finite number"},
    {"Infinity", "v 0 0 -inf", "'-inf' is not a finite number"},
    {"WindowsNan", "v 0 0 -1.#IND00", "'-1.#IND00' is not a finite number"},
    {"Unit", "v 1.5m 0 0", "'1.5m' is not a finite number"},
    {"TwoPoints", "v 1.234.5 0 0", "'1.234.5' is not a finite number"},
    {"LonePoint", "v . 0 0", "'.' is not a finite number"},
    {"CutExponent", "v 1e 0 0", "'1e' is not a finite number"},
    {"Overflow", "v 1e999 0 0", "the number '1e999' is out of range"},
    {"OverflowingZero", "v 0e999 0 0", "a coordinate is out of range"},
    {"MissingCoordinate", "v 1 2", "a vertex needs 3 coordinates, but has 2"},
    {"NoCoordinates", "v", "a vertex needs 3 coordinates, but has 0"},
    {"InAContinuedLine", "v 1 \\\n2 abc", "'abc' is not a finite number"},
    {"IndexZero", "f 0 1 2", "the vertex index 0 is out of range: indices start at 1"},
    {"IndexTooLarge", "f 1 2 4", "the vertex index 4 is out of range: the file has 3 vertices"},
    {"IndexTooNegative", "f 1 2 -4\nv 0 0 0", "the vertex index -4 is out of range: 3 vertices"},
    {"IndexPast32Bits", "f 1 2 4294967299", "the vertex index '4294967299' is out of range"},
    {"FractionalIndex", "f 1 2 3.5", "'3.5' is not a vertex index"},
    {"NoVertexIndex", "f 1 2 /3", "'/3' is not a vertex index"},
    {"FourIndices", "f 1 2 3/1/1/1", "'3/1/1/1' is not a vertex index"},
    {"EmptyFace", "f", "the face has no vertices"},
    {"FreeFormSurface", "surf 0 1 0 1 1 2 3", "free-form (NURBS) surfaces cannot be read"},
    {"CapitalWord", "Title of it", "'Title' is not an OBJ record"},
    {"LostLineEnd", "v 0 0 0 v 1 0 0", "'v' is not a finite number"},
    {"MarkInsideTheFile", "\xEF\xBB\xBFv 0 0 0", R"('\xEF\xBB\xBFv' is not an OBJ record)"},
    {"Utf16WithoutAMark", widened("v 0", "?\0"s), "this is binary data, or UTF-16"},
};
INSTANTIATE_TEST_SUITE_P(, ObjFault, testing::ValuesIn(kFaults), testing::PrintToStringParamName());

TEST(Obj, RefusesAFileWithoutFaces) {
  EXPECT_EQ(error_in(""), "a.obj: the file has no faces");
  EXPECT_EQ(error_in(kVertices), "a.obj: the file has no faces, only points, lines or curves");
}

TEST(Obj, WarnsOfAnUnknownRecord) {
  EXPECT_THAT(log_of([] { parse(kClean + "vw 1 0.5\n"); }),
              HasSubstr("a.obj:8: skipped the unknown record 'vw'"));
}

TEST(Obj, KeepsTheRowOfAFaceWithTooFewVertices) {
  const Mesh mesh = parse(kVertices + "f 3\nf 1 2\nf 1 2 3\n");
  EXPECT_THAT(mesh.corners, ElementsAre(2, 2, 2, 0, 1, 1, 0, 1, 2));
  EXPECT_THAT(mesh.face_starts, ElementsAre(0, 3, 6, 9));
}

TEST(Obj, NumbersNamesInOrderOfFirstUse) {
  const Mesh mesh = parse(kVertices + "f 1\ng b\nf 1\ng a\nf 1\ng b\nf 1\ng\nf 1\n");
  EXPECT_THAT(mesh.groups.names, ElementsAre("", "b", "a"));
  EXPECT_THAT(mesh.groups.of_face, ElementsAre(0, 1, 2, 1, 0));
}

TEST(Obj, KeepsNamesAsWritten) {
  for (const std::string name : {"Material #25", "Küche 台所", "a, \"b\"", "C:\\parts\\"}) {
    EXPECT_THAT(names_of(parse(fmt::format("o {}\n{}f 1 2 3", name, kVertices)).objects),
                ElementsAre(name));
  }
}

TEST(Obj, DecodesNamesInUtf16) {
  const std::string text = "\xFF\xFEo\0 \0\xF0\x53"s + widened("\n" + kVertices + "f 1", "?\0"s);
  EXPECT_THAT(names_of(parse(text).objects), ElementsAre("台"));
}

TEST(Obj, KeepsNamesApartThatAreNotUtf8) {
  EXPECT_THAT(names_of(parse(kVertices + "o T\xFCr\nf 1\no T\xF6r\nf 1\n").objects),
              ElementsAre("T\\xFCr", "T\\xF6r"));
}

TEST(Obj, SpellsOutANameOfStrayBytesAlone) {
  for (std::size_t length = 1; length < 200; ++length) {
    const Mesh mesh = parse(fmt::format("{}o {}\nf 1", kVertices, std::string(length, '\xFF')));
    EXPECT_THAT(mesh.objects.names, ElementsAre(repeated("\\xFF", length)));
  }
}

TEST(Obj, ReadsNumbersToNearlyFullPrecision) {
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    const double value = std::exp(std::uniform_real_distribution(-9.0, 16.0)(random));
    const std::string text = fmt::format("v {0} {0:.17e} {0:.25f}\nf 1", value);
    const Mesh mesh = parse(text);
    for (const double read : mesh.vertices[0]) {
      // Each of the 17 digits that count may add half a unit in the last place.
      ASSERT_NEAR(read, value, 9 * std::numeric_limits<double>::epsilon() * value) << text;
    }
  }
}

TEST(Obj, FindsTheEndOfALineOfAnyLength) {
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    for (std::size_t length = 0; length < 600; ++length) {
      const std::string text = "#" + std::string(length, 'x') + "\n" + kClean;
      EXPECT_TRUE(same_mesh(parse(replaced(text, "\n", line_end)), parse(kClean))) << length;
    }
  }
}

TEST(Obj, ReadsAFaceAtTheLimitAndRefusesOnePastIt) {
  const std::string text = kVertices + "f" + repeated(" 1", read::kMaxFaceVertices);
  EXPECT_EQ(parse(text).face(0).size(), read::kMaxFaceVertices);
  EXPECT_EQ(error_in(text + " 1"),
            "a.obj:4: the face has 1000001 vertices, more than the limit of 1000000");
}

TEST(Obj, RefusesALinePastTheLimit) {
  const std::string half(read::kMaxLineBytes / 2, '1');
  for (const std::string joint : {"", " \\\n"}) {
    EXPECT_EQ(error_in(fmt::format("{}f {}{}{}\n", kVertices, half, joint, half)),
              "a.obj:4: the line is longer than the limit of 64 MiB");
  }
}

TEST(Obj, RefusesMoreVerticesOrTrianglesThanTheLimit) {
  const auto error_for = [](const read::MeshSize& extent) {
    return input_error_of([&] { read::check_size("a.obj", extent); });
  };
  EXPECT_EQ(error_for({read::kMaxVertices, 1, kMaxTriangles + 2}), "no error");
  EXPECT_THAT(error_for({read::kMaxVertices + 1, 1, 3}),
              HasSubstr("vertices are more than the limit"));
  EXPECT_THAT(error_for({3, 1, kMaxTriangles + 3}), HasSubstr("triangles are more than the limit"));
}

TEST(Obj, DoesNotDependOnParts) {
  std::mt19937 random(2);
  const std::vector<std::string> records = {
      "v {} 0 1\n", "f 1 -1 \\\r\n-2\r", "f -3 -2 -1 2\n", "o {}\r\n",
      "g {}\n",     "usemtl {}\n",       "# {} \\\n"};
  std::string text = kVertices;
  for (int i = 0; i < 5000; ++i) {
    const std::string number = std::to_string(random() % 20);
    text += replaced(records[random() % records.size()], "{}", number);
  }
  const Mesh whole = parse(text, text.size());
  for (const std::size_t chunk_bytes : {1, 7, 100, 5000}) {
    EXPECT_TRUE(same_mesh(parse(text, chunk_bytes), whole));
  }
}

TEST(Obj, ReportsTheFirstOfManyFaultsInParallelParts) {
  const std::string text = repeated("v 0 0 0\n", 1000) + repeated("v 0 0\n", 1000);
  EXPECT_THAT(error_in(text, 64), testing::StartsWith("a.obj:1001: "));
}

}  // namespace
}  // namespace rayface::test
