#pragma once

#include <cstddef>

namespace rayface::read {

inline constexpr std::size_t kMaxFileBytes = std::size_t{32} << 30;
/// Lower than for a file, because what comes through a pipe has to be held in memory.
inline constexpr std::size_t kMaxPipeBytes = std::size_t{4} << 30;
/// For STL, PLY and glTF, which Assimp measures in 32 bits.
inline constexpr std::size_t kMaxAssimpBytes = std::size_t{2} << 30;
/// For one record, with the lines that continue it.
inline constexpr std::size_t kMaxLineBytes = std::size_t{64} << 20;
/// For one row of a CSV file.
inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxVertices = 2'000'000'000;
inline constexpr std::size_t kMaxFaceVertices = 1'000'000;

}  // namespace rayface::read
