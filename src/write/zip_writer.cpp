#include "write/zip_writer.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <new>
#include <utility>

namespace rayface {
namespace {

void check(int status) {
  if (status != ZIP_OK) {
    throw OutputError(fmt::format("cannot make the zip archive: minizip error {}", status));
  }
}

}  // namespace

/// The part of the archive that the file has not been given yet. minizip goes back to a member's
/// header to fill in its size, which a pipe does not allow, so each member is finished here first.
class ZipWriter::Tail {
 public:
  /// Makes minizip write to this object as it would to a file.
  zlib_filefunc64_def as_file() {
    zlib_filefunc64_def io{};
    io.opaque = this;
    io.zopen64_file = [](void* self, const void* /*name*/, int /*mode*/) { return self; };
    io.zclose_file = [](void* /*self*/, void* /*stream*/) { return 0; };
    io.zerror_file = io.zclose_file;
    io.ztell64_file = [](void* self, void* /*stream*/) { return from(self).position_; };
    io.zseek64_file = [](void* self, void* /*stream*/, ZPOS64_T offset, int origin) {
      return origin == ZLIB_FILEFUNC_SEEK_SET && from(self).seek(offset) ? 0L : -1L;
    };
    io.zwrite_file = [](void* self, void* /*stream*/, const void* data, uLong size) {
      return from(self).put({static_cast<const char*>(data), size}) ? size : 0;
    };
    return io;
  }

  void move_to(OutputFile& file) {
    file.write(bytes_);
    start_ += bytes_.size();
    bytes_.clear();
  }

 private:
  static Tail& from(void* self) { return *static_cast<Tail*>(self); }

  bool seek(ZPOS64_T position) {
    position_ = position;
    return position >= start_ && position - start_ <= bytes_.size();
  }

  /// Reports failure by its result, because an exception must not cross minizip's C frames.
  bool put(std::string_view bytes) try {
    bytes_.replace(position_ - start_, bytes.size(), bytes);
    position_ += bytes.size();
    return true;
  } catch (const std::exception&) {
    return false;
  }

  std::string bytes_;
  ZPOS64_T start_ = 0;
  ZPOS64_T position_ = 0;
};

ZipWriter::ZipWriter(OutputFile& file) : file_(&file), tail_(std::make_unique<Tail>()) {
  zlib_filefunc64_def io = tail_->as_file();
  archive_ = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &io);
  if (!archive_) throw std::bad_alloc();
}

ZipWriter::~ZipWriter() {
  if (archive_) zipClose(archive_, nullptr);
}

void ZipWriter::begin_member(const std::string& name, Compression compression) {
  zip_fileinfo info{};
  info.tmz_date.tm_year = 1980;  // The format's first day.
  info.tmz_date.tm_mday = 1;
  const bool deflate = compression == Compression::fast;
  check(zipOpenNewFileInZip64(archive_, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                              deflate ? Z_DEFLATED : 0, deflate ? Z_BEST_SPEED : Z_NO_COMPRESSION,
                              /*zip64=*/1));
}

void ZipWriter::write(std::string_view bytes) {
  constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;  // minizip takes a 32-bit length.
  for (std::size_t start = 0; start < bytes.size(); start += kMostAtOnce) {
    const std::string_view piece = bytes.substr(start, kMostAtOnce);
    check(zipWriteInFileInZip(archive_, piece.data(), piece.size()));
  }
}

void ZipWriter::end_member() {
  check(zipCloseFileInZip(archive_));
  tail_->move_to(*file_);
}

void ZipWriter::finish() {
  check(zipClose(std::exchange(archive_, nullptr), nullptr));
  tail_->move_to(*file_);
}

}  // namespace rayface
