#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace rayface {

/// The CRC-32 of `bytes`, found side by side. It goes on from that of what came `before` them.
[[nodiscard]] std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before = 0);

/// A raw deflate stream, and the size and the CRC-32 of the bytes that it stands for.
struct Deflated {
  std::string stream;
  std::uint64_t size = 0;
  std::uint32_t checksum = 0;
};

/// Compresses `piece(0)` to `piece(count - 1)` side by side, into one stream that does not depend
/// on the threads. There is at least one piece, and each is below 2 GiB.
[[nodiscard]] Deflated deflate_pieces(std::size_t count,
                                      const std::function<std::string(std::size_t)>& piece);

}  // namespace rayface
