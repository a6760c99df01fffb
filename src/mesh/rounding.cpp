// A file with six digits, six decimals or floats leaves its mark on the numbers that are read from
// it: all are that short, and many are no shorter.
#include "mesh/rounding.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <string_view>
#include <vector>

#include "mesh/polygon/area_vector.hpp"

namespace rayface {
namespace {

/// A coordinate as a decimal number. tinyobjloader may be a few bits off, so the last digits of a
/// double are not looked at.
struct Decimal {
  Decimal(double coordinate, int its_axis) : value(std::abs(coordinate)), axis(its_axis) {
    constexpr int kMostDigits = 14;
    std::array<char, 32> text{};
    const std::string_view number(
        text.data(), std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific,
                                   kMostDigits - 1)
                         .ptr);
    const std::size_t mark = number.find('e');
    digits = std::max(static_cast<int>(number.find_last_not_of("0.", mark - 1)), 1);
    std::from_chars(&number[mark + (number[mark + 1] == '+' ? 2 : 1)], number.end(), last_place);
    last_place -= digits - 1;
  }

  /// The worth of its last digit.
  [[nodiscard]] double step() const { return std::pow(10.0, last_place); }

  double value;
  int axis;
  int digits = 0, last_place = 0;
};

struct CoordinateSample {
  std::vector<Decimal> numbers;
  /// Whether any face is slanted to all three axes' planes.
  bool has_slant = false;
};

CoordinateSample sample_coordinates(const Mesh& mesh) {
  constexpr std::size_t kFaces = 127;
  constexpr std::size_t kCornersOfEach = 4;
  const std::size_t faces = std::min(mesh.face_count(), kFaces);
  CoordinateSample sample;
  for (std::size_t i = 0; i < faces; ++i) {
    const auto face = mesh.face(i * mesh.face_count() / faces);
    const auto corner = [&](std::size_t k) { return bit_cast<Vec3d>(mesh.vertices[face[k]]); };
    const std::size_t corners = std::min(face.size(), kCornersOfEach);
    const Vec3d area = polygon::twice_area_vector(corners, corner);
    sample.has_slant = sample.has_slant || largest(abs(area)) < (1 - 1e-9) * length(area);
    for (std::size_t k = 0; k < corners; ++k) {
      for (const int axis : {0, 1, 2}) {
        if (corner(k)[axis] != 0) sample.numbers.emplace_back(corner(k)[axis], axis);
      }
    }
  }
  return sample;
}

/// Half the last digit of the longest numbers. Short numbers, or a few long ones, were typed.
Point decimal_rounding(const std::vector<Decimal>& numbers) {
  constexpr int kLeastDigits = 4;
  constexpr std::size_t kLeastNumbers = 3;
  const int digits = std::ranges::max(numbers, {}, &Decimal::digits).digits;
  const Decimal finest = std::ranges::min(numbers, {}, &Decimal::last_place);
  Point rounding{};
  rounding.fill(finest.step() / 2);
  std::set<double> longest;
  for (const Decimal& number : numbers) {
    if (number.digits < kLeastDigits) continue;
    if (number.digits < digits && number.last_place > finest.last_place) continue;
    rounding[number.axis] = std::max(rounding[number.axis], number.step() / 2);
    longest.insert(number.value);
  }
  return longest.size() >= kLeastNumbers ? rounding : Point{};
}

/// The rounding of single precision, if all numbers may be floats.
Point float_rounding(const std::vector<Decimal>& numbers) {
  constexpr int kLeastDigits = 7;
  Point rounding{};
  for (const Decimal& number : numbers) {
    const double nearest = static_cast<float>(std::min(number.value, 1e38));
    if (nearest != number.value && std::abs(nearest - number.value) > number.step()) return {};
    if (number.digits < kLeastDigits) continue;
    rounding[number.axis] = std::max(rounding[number.axis], 0x1p-24 * number.value);
  }
  return rounding;
}

}  // namespace

Point rounding_of(const Mesh& mesh) {
  if (mesh.rounding) return *mesh.rounding;
  const auto [numbers, has_slant] = sample_coordinates(mesh);
  if (numbers.empty()) return {};
  // Without a slant, equal numbers are rounded alike, and only their last bits can differ.
  const double most =
      has_slant ? kInfinity : 0x1p-22 * std::ranges::max(numbers, {}, &Decimal::value).value;
  const Point decimal = decimal_rounding(numbers);
  Point rounding = float_rounding(numbers);
  for (const int axis : {0, 1, 2}) rounding[axis] += std::min(decimal[axis], most);
  return rounding;
}

}  // namespace rayface
