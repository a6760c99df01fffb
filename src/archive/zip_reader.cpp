#include "archive/zip_reader.hpp"

#include <cstring>
#include <stdexcept>
#include <utility>

#include "write/deflate.hpp"
#include "write/zip_records.hpp"

namespace rayface {
namespace {

using namespace zip;

/// Takes fields from the front of some bytes. Throws std::out_of_range if they are not there.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool empty() const { return rest_.empty(); }

  std::string_view bytes(std::size_t count) {
    const std::string_view all = std::exchange(rest_, rest_.substr(count));
    return all.substr(0, count);
  }

  template <class Number>
  Number take() {
    Number number;
    std::memcpy(&number, bytes(sizeof number).data(), sizeof number);
    return number;
  }

  Fields& skip(std::size_t count) {
    bytes(count);
    return *this;
  }

  Fields& expect(U32 signature) {
    if (take<U32>() != signature) throw std::out_of_range("another record");
    return *this;
  }

 private:
  std::string_view rest_;
};

/// NumPy and rayface write no comment, so the end records lie at fixed distances from the end.
std::string_view find_directory(std::string_view archive) {
  constexpr std::size_t kEndBytes = 22;
  constexpr std::size_t kLocatorBytes = 20;
  Fields end(archive.substr(archive.size() - kEndBytes));
  U64 size = end.expect(kEnd).skip(8).take<U32>();
  U64 offset = end.take<U32>();
  if (size == kSeeZip64 || offset == kSeeZip64) {
    Fields locator(archive.substr(archive.size() - kEndBytes - kLocatorBytes));
    Fields wide_end(archive.substr(locator.expect(kZip64Locator).skip(4).take<U64>()));
    size = wide_end.expect(kZip64End).skip(36).take<U64>();
    offset = wide_end.take<U64>();
  }
  return Fields(archive.substr(offset)).bytes(size);
}

void widen(ZipReader::Entry& entry, Fields extras) {
  while (!extras.empty()) {
    const U16 kind = extras.take<U16>();
    Fields extra(extras.bytes(extras.take<U16>()));
    for (U64* number : {&entry.size, &entry.size_in_file, &entry.header_offset}) {
      if (kind == kZip64Field && *number == kSeeZip64) *number = extra.take<U64>();
    }
  }
}

std::string_view bytes_in_file(std::string_view archive, const ZipReader::Entry& entry) {
  Fields header(archive.substr(entry.header_offset));
  const U16 name_size = header.expect(kMemberHeader).skip(22).take<U16>();
  const U16 extras_size = header.take<U16>();
  return header.skip(name_size + extras_size).bytes(entry.size_in_file);
}

}  // namespace

ZipReader::ZipReader(std::string_view archive) : archive_(archive) {
  for (Fields fields(find_directory(archive)); !fields.empty();) {
    Entry entry;
    entry.method = fields.expect(kDirectoryEntry).skip(6).take<U16>();
    entry.checksum = fields.skip(4).take<U32>();
    entry.size_in_file = fields.take<U32>();
    entry.size = fields.take<U32>();
    const U16 name_size = fields.take<U16>();
    const U16 extras_size = fields.take<U16>();
    const U16 comment_size = fields.take<U16>();
    entry.header_offset = fields.skip(8).take<U32>();
    const std::string_view name = fields.bytes(name_size);
    widen(entry, Fields(fields.bytes(extras_size)));
    fields.skip(comment_size);
    entries_.emplace(name, entry);
  }
}

std::optional<ZipReader> ZipReader::open(std::string_view archive) try {
  return ZipReader(archive);
} catch (const std::out_of_range&) {
  return std::nullopt;
}

std::optional<std::string_view> ZipReader::read(const std::string& member, std::string& room) const
    try {
  const Entry& entry = entries_.at(member);
  std::string_view bytes = bytes_in_file(archive_, entry);
  if (entry.method == kDeflated) bytes = room = inflated(bytes, entry.size);
  if (bytes.size() != entry.size || checksum_of(bytes) != entry.checksum) return std::nullopt;
  return bytes;
} catch (const std::out_of_range&) {
  return std::nullopt;
}

}  // namespace rayface
