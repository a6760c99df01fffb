#include "io/write/deflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <new>
#include <vector>

#include "backend/threads.hpp"

namespace rayface {
namespace {

/// All but the last piece end with a flush to a whole byte, so that the next can simply follow.
Deflated deflate_piece(std::string_view bytes, bool is_last) {
  z_stream zlib{};
  constexpr int kMemoryLevel = 8;
  if (deflateInit2(&zlib, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, kMemoryLevel, Z_DEFAULT_STRATEGY) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&zlib, deflateEnd);
  constexpr std::size_t kFlushBytes = 16;
  std::vector<Bytef> room(deflateBound(&zlib, bytes.size()) + kFlushBytes);
  zlib.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  zlib.avail_in = bytes.size();
  zlib.next_out = room.data();
  zlib.avail_out = room.size();
  deflate(&zlib, is_last ? Z_FINISH : Z_SYNC_FLUSH);  // With this much room, it cannot fail.
  return {{room.data(), zlib.next_out}, bytes.size(), checksum_of(bytes)};
}

}  // namespace

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  const auto piece = [&](std::size_t i) { return bytes.substr(i * kPieceBytes, kPieceBytes); };
  std::vector<uLong> checksums((bytes.size() + kPieceBytes - 1) / kPieceBytes);
  parallel_for(checksums.size(), [&](std::size_t i) {
    checksums[i] = crc32(0, reinterpret_cast<const Bytef*>(piece(i).data()), piece(i).size());
  });
  for (std::size_t i = 0; i < checksums.size(); ++i) {
    before = crc32_combine(before, checksums[i], piece(i).size());
  }
  return before;
}

Deflated deflate_pieces(std::size_t count, const std::function<std::string(std::size_t)>& piece) {
  std::vector<Deflated> pieces(count);
  parallel_for(count, [&](std::size_t i) { pieces[i] = deflate_piece(piece(i), i + 1 == count); });
  Deflated whole;
  for (const Deflated& next : pieces) {
    whole.stream += next.stream;
    whole.size += next.size;
    whole.checksum = crc32_combine(whole.checksum, next.checksum, next.size);
  }
  return whole;
}

}  // namespace rayface
