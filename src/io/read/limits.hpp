#pragma once

#include <cstddef>

namespace rayface::read {

inline constexpr std::size_t kMaxFileBytes = std::size_t{32} << 30;
/// For what comes through a pipe or out of gzip, which has to be held in memory.
inline constexpr std::size_t kMaxStreamBytes = std::size_t{4} << 30;
/// For one record, with the lines that continue it.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;
/// For one row of a CSV file.
inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxVertices = 2'000'000'000;
inline constexpr std::size_t kMaxFaceVertices = 1'000'000;

}  // namespace rayface::read
