#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>
#include <zlib.h>

#include <array>
#include <filesystem>
#include <string_view>

#include "io/read/limits.hpp"
#include "io/read/source.hpp"
#include "io/reading.hpp"
#include "io/scratch_folder.hpp"

namespace rayface::test {
namespace {

using testing::EndsWith;

std::string error_reading(const std::filesystem::path& path) {
  return input_error_of([&] { return read_mesh(path); });
}

TEST(Source, SaysWhyAFileCannotBeRead) {
  const ScratchFolder folder;
  EXPECT_THAT(error_reading(folder / "a.obj"),
              EndsWith("a.obj: cannot be read: No such file or directory"));
  EXPECT_THAT(error_reading(folder / "a.stl"),
              EndsWith("a.stl: cannot be read: No such file or directory"));
  EXPECT_THAT(error_reading(folder / "."), EndsWith("cannot be read: Is a directory"));
  EXPECT_EQ(error_reading("/dev/zero"), "/dev/zero: this is a device, not a file");
}

TEST(Source, RefusesAFilePastTheLimit) {
  const ScratchFolder folder;
  const auto error_for_sparse_file = [&](const std::string& name, std::size_t bytes) {
    folder.write(name, "");
    std::filesystem::resize_file(folder / name, bytes);
    return error_reading(folder / name);
  };
  EXPECT_THAT(error_for_sparse_file("a.obj", read::kMaxFileBytes + 1), EndsWith("limit of 32 GiB"));
}

std::string gzipped(const std::string& text) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "a.gz").c_str(), "wb");
  gzwrite(file, text.data(), text.size());
  gzclose(file);
  return folder.read("a.gz");
}

TEST(Source, UnpacksEveryMemberOfAGzipFileAndItsLibrary) {
  const ScratchFolder folder;
  folder.write("a.obj.GZ",
               gzipped("mtllib a.mtl\nv 0 0 0\nf 1 1") + gzipped(" 1\nf 1 1 1\n") + '\0');
  folder.write("a.mtl.gz", gzipped("newmtl red\n"));
  const Mesh mesh = read_mesh(folder / "a.obj.GZ");
  EXPECT_EQ(mesh.face_count(), 2);
  EXPECT_EQ(mesh.material_library.at(0).name, "red");
}

TEST(Source, TakesTheFormatFromTheExtensionBeforeGz) {
  const ScratchFolder folder;
  folder.write("a.stl.gz", gzipped("solid a\n"));
  EXPECT_THAT(error_reading(folder / "a.stl.gz"),
              EndsWith("a.stl.gz:2: the file ends before 'endsolid'"));
}

TEST(Source, RefusesGzipThatIsCutOrDamagedOrUnpacksPastTheLimit) {
  constexpr std::size_t kSize = 1 << 20;
  std::string packed = gzipped(std::string(kSize, '#'));
  const auto error = [](std::string_view bytes, std::size_t limit) {
    return input_error_of([&] { return read::gunzip("a.gz", bytes, limit); });
  };
  EXPECT_EQ(error(packed, kSize), "no error");
  EXPECT_THAT(error(packed, kSize - 1), testing::HasSubstr("it unpacks to more than the limit"));
  for (const std::size_t size : {std::size_t{3}, packed.size() / 2, packed.size() - 1}) {
    EXPECT_EQ(error(packed.substr(0, size), kSize), "a.gz: the gzip file is cut short");
  }
  packed[packed.size() - 5] ^= 1;
  EXPECT_EQ(error(packed, kSize), "a.gz: the gzip file is damaged");
}

TEST(Source, ReadsStandardInputForADash) {
  constexpr std::string_view kText = "v 0 0 0\nf 1 1 2\n";
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe(ends.data()), 0);
  ASSERT_EQ(write(ends[1], kText.data(), kText.size()), std::ssize(kText));
  close(ends[1]);
  const int usual_input = dup(STDIN_FILENO);
  dup2(ends[0], STDIN_FILENO);
  EXPECT_THAT(error_reading("-"), testing::StartsWith("<stdin>:2: the vertex index 2"));
  dup2(usual_input, STDIN_FILENO);
  close(usual_input);
  close(ends[0]);
}

}  // namespace
}  // namespace rayface::test
