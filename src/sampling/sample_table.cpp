#include "sampling/sample_table.hpp"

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

/// Owen's scrambling: each bit is flipped at random, by a coin that depends on the bits above it.
/// No two points of a tile agree in all leading `kIndexBits`, so the rest need only one toss.
std::uint32_t scramble(std::uint32_t value, std::uint64_t seed) {
  const std::uint32_t path = value >> (32 - kIndexBits) | kSamplesPerTile;
  auto flips = static_cast<std::uint32_t>(hash(seed, path) >> (32 + kIndexBits));
  for (int level = 0; level < kIndexBits; ++level) {
    flips |= static_cast<std::uint32_t>(hash(seed, path >> (kIndexBits - level)) >> 63)
             << (31 - level);
  }
  return value ^ flips;
}

/// Which of 2^bits cells along the Z-order curve holds the sample's direction.
std::uint32_t direction_cell(const Sample& sample, int bits) {
  std::uint32_t cell = 0;
  for (int i = 0; i < bits; ++i) {
    cell =
        cell << 1 | ((i % 2 == 0 ? sample.direction_u : sample.direction_v) >> (31 - i / 2) & 1U);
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
