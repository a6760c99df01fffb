#include "query/sample_table.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

namespace rayface {
namespace {

constexpr int kIndexBits = std::countr_zero(kSamplesPerTile);

/// A Sobol dimension's generator matrix, a column for each bit of the index.
using Generator = std::array<std::uint32_t, kIndexBits>;

/// From a primitive polynomial over GF(2), as bits, and its initial direction numbers.
constexpr Generator make_generator(std::uint32_t polynomial, std::array<std::uint32_t, 3> initial) {
  const int degree = static_cast<int>(std::bit_width(polynomial)) - 1;
  Generator columns{};
  for (int i = 0; i < kIndexBits; ++i) {
    if (degree == 0 || i < degree) {
      columns[i] = (degree == 0 ? 1 : initial[i]) << (31 - i);
      continue;
    }
    columns[i] = columns[i - degree] >> degree;
    for (int k = 1; k <= degree; ++k) {
      if ((polynomial >> (degree - k) & 1U) != 0) columns[i] ^= columns[i - k];
    }
  }
  return columns;
}

/// The first four dimensions, with the direction numbers of Joe and Kuo (2008).
constexpr std::array kGenerators{make_generator(0b1, {}), make_generator(0b11, {1}),
                                 make_generator(0b111, {1, 3}), make_generator(0b1011, {1, 3, 1})};

std::uint32_t sobol(const Generator& generator, std::uint32_t index) {
  std::uint32_t value = 0;
  for (; index != 0; index &= index - 1) value ^= generator[std::countr_zero(index)];
  return value;
}

/// Owen's scrambling: each bit is flipped by a coin that depends on the bits above it. One hash
/// holds the 63 coins of six levels. No two points of a tile agree in all of three such groups.
std::uint32_t scramble(std::uint32_t value, std::uint64_t seed) {
  constexpr int kGroup = 6;
  constexpr int kLevels = 3 * kGroup;
  static_assert(kLevels >= kIndexBits);
  const auto path = [&](int levels) { return (std::uint64_t{1} << 32 | value) >> (32 - levels); };
  auto flips = static_cast<std::uint32_t>(hash(seed, path(kLevels)) >> (32 + kLevels));
  for (int top = 0; top < kLevels; top += kGroup) {
    const std::uint64_t coins = hash(seed, path(top));
    for (int level = 0; level < kGroup; ++level) {
      const std::uint64_t coin = 1U << level | (path(top + level) & ((1U << level) - 1));
      flips |= static_cast<std::uint32_t>(coins >> coin & 1U) << (31 - top - level);
    }
  }
  return value ^ flips;
}

/// Which of 2^bits cells holds the sample's direction. Each 32 cells in a row form a squarish
/// patch, for a warp. The patches go round the hemisphere ring by ring, since the rays of a ring
/// cost about the same, and a block lasts as long as its slowest warp.
std::uint32_t direction_cell(const Sample& sample, int bits) {
  const int patch_bits = std::max(bits - 5, 0);
  std::uint32_t u = sample.direction_u;
  std::uint32_t v = sample.direction_v;
  std::uint32_t cell = 0;
  for (int i = 0; i < bits; ++i) {
    std::uint32_t& coordinate = (i < patch_bits ? i < patch_bits / 2 : i % 2 != 0) ? v : u;
    cell = cell << 1 | coordinate >> 31;
    coordinate <<= 1;
  }
  return cell;
}

/// The first two Sobol dimensions put no two of 2^bits points in one cell, so no sort is needed.
void append_tile(std::vector<Sample>& table, std::uint32_t count, std::uint64_t seed) {
  const int bits = static_cast<int>(std::bit_width(count - 1));
  std::vector<std::optional<Sample>> cells(std::size_t{1} << bits);
  constexpr std::uint32_t kGrain = 2048;
  tbb::parallel_for(tbb::blocked_range<std::uint32_t>(0, count, kGrain), [&](const auto& range) {
    for (std::uint32_t index = range.begin(); index < range.end(); ++index) {
      const auto coordinate = [&](int dimension) {
        return scramble(sobol(kGenerators[dimension], index), hash(~seed, dimension));
      };
      const Sample sample{coordinate(0), coordinate(1), coordinate(2), coordinate(3)};
      cells[direction_cell(sample, bits)] = sample;
    }
  });
  for (const auto& cell : cells) {
    if (cell) table.push_back(*cell);
  }
}

}  // namespace

std::vector<Sample> make_sample_table(std::uint64_t rays, std::uint64_t seed) {
  std::vector<Sample> table;
  if (rays >= kSamplesPerTile) append_tile(table, kSamplesPerTile, seed);
  if (rays % kSamplesPerTile != 0) append_tile(table, rays % kSamplesPerTile, seed);
  return table;
}

}  // namespace rayface
