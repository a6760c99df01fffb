#include "io/write/zip_writer.hpp"

#include "io/write/npy.hpp"

namespace rayface {
namespace {

// The numbers are those of PKWARE's APPNOTE.TXT, sections 4.3 and 4.5.3.
using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U32 kMemberHeader = 0x04034B50;
constexpr U32 kDirectoryEntry = 0x02014B50;
constexpr U32 kZip64End = 0x06064B50;
constexpr U32 kZip64Locator = 0x07064B50;
constexpr U32 kEnd = 0x06054B50;

constexpr U16 kVersion = 45;
constexpr U16 kNameIsUtf8 = 1 << 11;
constexpr U16 kZip64Field = 1;
constexpr U16 kStored = 0;
constexpr U16 kDeflated = 8;
/// The format's first moment, the start of 1980.
constexpr U32 kTime = 0x00210000;
/// In place of a number that a ZIP64 record holds.
constexpr U32 kSeeZip64 = 0xFFFFFFFF;

template <class... Numbers>
std::string packed(const Numbers&... numbers) {
  std::string bytes;
  (bytes.append(bytes_of(std::span(&numbers, 1))), ...);
  return bytes;
}

template <class... Numbers>
std::string zip64_field(const Numbers&... numbers) {
  return packed(kZip64Field, U16{sizeof...(numbers) * sizeof(U64)}, U64{numbers}...);
}

}  // namespace

void ZipWriter::add(const std::string& name, std::string_view head, std::string_view body) {
  add(name, kStored, head.size() + body.size(), checksum_of(body, checksum_of(head)), {head, body});
}

void ZipWriter::add(const std::string& name, const Deflated& member) {
  add(name, kDeflated, member.size, member.checksum, {member.stream});
}

void ZipWriter::add(const std::string& name, U16 method, U64 size, U32 checksum,
                    std::initializer_list<std::string_view> parts) {
  U64 size_in_file = 0;
  for (const std::string_view part : parts) size_in_file += part.size();
  const auto description = [&](const std::string& extra) {
    return packed(kVersion, kNameIsUtf8, method, kTime, checksum, kSeeZip64, kSeeZip64,
                  static_cast<U16>(name.size()), static_cast<U16>(extra.size()));
  };

  const std::string place = zip64_field(size, size_in_file, written_);
  const std::string no_comment_disk_or_attributes(10, '\0');
  directory_ += packed(kDirectoryEntry, kVersion) + description(place) +
                no_comment_disk_or_attributes + packed(kSeeZip64) + name + place;
  ++members_;

  const std::string sizes = zip64_field(size, size_in_file);
  const std::string header = packed(kMemberHeader) + description(sizes) + name + sizes;
  file_->write(header);
  for (const std::string_view part : parts) file_->write(part);
  written_ += header.size() + size_in_file;
}

void ZipWriter::finish() {
  constexpr U32 kThisDisk = 0;
  const std::string end = packed(kVersion, kVersion, kThisDisk, kThisDisk, members_, members_,
                                 U64{directory_.size()}, written_);
  file_->write(directory_ + packed(kZip64End, U64{end.size()}) + end +
               packed(kZip64Locator, kThisDisk, written_ + directory_.size(), /*disks*/ U32{1}) +
               packed(kEnd, kThisDisk, kSeeZip64, kSeeZip64, kSeeZip64, /*comment*/ U16{0}));
}

}  // namespace rayface
