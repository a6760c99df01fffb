// NumPy reads these archives, and writes others for the reader, in tests/cli.

#include <gtest/gtest.h>
#include <zlib.h>

#include "io/read/zip_reader.hpp"
#include "io/scratch_folder.hpp"
#include "io/write/zip_writer.hpp"

namespace rayface {
namespace {

std::string numbers_below(std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += std::to_string(i);
  return text;
}

/// `plain` holds the text, and `packed` holds it three times.
std::string archive_of(const std::string& text) {
  const ScratchFolder folder;
  OutputFile file(folder / "a.zip");
  ZipWriter zip(file);
  zip.add("plain", "head", text);
  zip.add("packed", deflate_pieces(3, [&](std::size_t /*piece*/) { return text; }));
  zip.finish();
  file.commit();
  return folder.read("a.zip");
}

std::optional<std::string> member_of(const std::string& archive, const std::string& name) {
  const auto zip = ZipReader::open(archive);
  const auto bytes = zip ? zip->read(name) : std::nullopt;
  if (!bytes) return std::nullopt;
  return std::string(bytes->view().begin(), bytes->view().end());
}

TEST(Zip, TheChecksumInPiecesIsThatOfTheWhole) {
  const std::string text = numbers_below(600'000);
  const auto whole = crc32(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  EXPECT_EQ(checksum_of(text), whole);
  EXPECT_EQ(checksum_of(text.substr(7), checksum_of(text.substr(0, 7))), whole);
}

TEST(Zip, MembersOfAnySizeComeBack) {
  for (const std::size_t count : {0, 1, 300'000}) {
    const std::string text = numbers_below(count);
    const std::string archive = archive_of(text);
    EXPECT_TRUE(member_of(archive, "plain") == "head" + text) << count;
    EXPECT_TRUE(member_of(archive, "packed") == std::string(text).append(text).append(text))
        << count;
    EXPECT_FALSE(ZipReader::open(archive).value().has("other"));
  }
}

TEST(Zip, ACutOrAChangedByteNeverGivesOtherBytes) {
  const std::string text = numbers_below(20);
  const std::string archive = archive_of(text);
  for (std::size_t i = 0; i < archive.size(); ++i) {
    EXPECT_FALSE(ZipReader::open(archive.substr(0, i))) << i;
    std::string changed = archive;
    changed[i] = static_cast<char>(~changed[i]);
    for (const char* name : {"plain", "packed"}) {
      const auto bytes = member_of(changed, name);
      EXPECT_TRUE(!bytes || bytes == member_of(archive, name)) << i;
    }
  }
}

}  // namespace
}  // namespace rayface
