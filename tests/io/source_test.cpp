#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <string_view>

#include "io/read/limits.hpp"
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
  EXPECT_THAT(error_for_sparse_file("a.stl", read::kMaxAssimpBytes + 1),
              testing::HasSubstr("limit of 2 GiB"));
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
