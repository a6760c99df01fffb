// NumPy itself reads these formats in tests/cli.

#include "io/write/npy.hpp"

#include <gtest/gtest.h>

#include "io/scratch_folder.hpp"
#include "rayface/write.hpp"

namespace rayface {
namespace {

TEST(Npy, HeaderEndsAlignedWhateverItsLength) {
  for (std::size_t extra = 0; extra < 300; ++extra) {
    const std::string header = npy_header(std::string(extra, 'x'), {1});
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(header[index]); };
    EXPECT_EQ(header.size() % 64, 0);
    EXPECT_EQ(byte(8) + 256 * byte(9), header.size() - 10);
    EXPECT_EQ(header.back(), '\n');
  }
}

TEST(NpyStream, FinishesOnlyWhenExactlyFull) {
  OutputFile file("/dev/null");
  NpyStream stream(file, 2, 3);
  const std::vector<std::int32_t> row(3);
  stream.append(row);
  EXPECT_THROW(stream.finish(), OutputError);
  stream.append(row);
  EXPECT_NO_THROW(stream.finish());
  stream.append(row);
  EXPECT_THROW(stream.finish(), OutputError);
}

TEST(NpyStream, RefusesAMatrixLargerThanTheDisk) {
  const ScratchFolder folder;
  OutputFile file(folder / "out");
  EXPECT_THROW(NpyStream(file, 1, kMaxRays), OutputError);
}

TEST(NpyStream, RefusesAShapeWhoseSizeOverflows) {
  OutputFile file("/dev/null");
  EXPECT_THROW(NpyStream(file, std::uint64_t{1} << 32, std::uint64_t{1} << 32), OutputError);
}

}  // namespace
}  // namespace rayface
