#include <fmt/core.h>
#include <tbb/parallel_invoke.h>
#include <utf8.h>

#include <cstring>
#include <filesystem>
#include <optional>
#include <string>

#include "backend/tabulate.hpp"
#include "io/read/npy_header.hpp"
#include "io/read/source.hpp"
#include "io/read/zip_reader.hpp"
#include "io/write/npy.hpp"
#include "query/factors/fit.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

/// Reads the one-dimensional arrays of a saved matrix, on any number of threads at once. Every
/// failure is an InputError that names the file.
class NpzArchive {
 public:
  explicit NpzArchive(const std::filesystem::path& path);

  [[nodiscard]] bool has(const std::string& array) const { return zip_->has(array + ".npy"); }

  /// `Stored` is the type in the file, which has the same bits for valid values.
  template <class Number, class Stored = Number>
  [[nodiscard]] Values<Number> numbers(const std::string& array) const {
    const Elements elements = find(array, npy_type<Stored>());
    require(elements.count == 0 || elements.bytes_each == sizeof(Number), array);
    return Values<Number>::share({reinterpret_cast<const Number*>(elements.first), elements.count},
                                 std::make_shared<Values<char>>(elements.member));
  }

  [[nodiscard]] Values<std::u32string> strings(const std::string& array) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Elements {
    Values<char> member;
    const char* first;
    std::size_t count, bytes_each;
  };

  /// The array's type must start with `type`.
  [[nodiscard]] Elements find(const std::string& array, const std::string& type) const;
  void require(bool is_sound, const std::string& array) const;

  read::Source source_;
  std::optional<ZipReader> zip_;
};

NpzArchive::NpzArchive(const std::filesystem::path& path)
    : source_(path), zip_(ZipReader::open(source_.bytes())) {
  if (!zip_) fail("it is not a whole .npz file, as 'rayface viewfactors -o FILE.npz' writes");
}

Values<std::u32string> NpzArchive::strings(const std::string& array) const {
  const Elements elements = find(array, "<U");
  return tabulate(elements.count, [&](std::size_t i) {
    std::u32string letters(elements.bytes_each / sizeof(char32_t), U'\0');
    std::memcpy(letters.data(), elements.first + i * elements.bytes_each,
                letters.size() * sizeof(char32_t));
    return letters.substr(0, letters.find(U'\0'));  // Without its padding.
  });
}

void NpzArchive::fail(const std::string& cause) const {
  throw InputError(fmt::format("{}: {}", source_.name(), cause));
}

void NpzArchive::require(bool is_sound, const std::string& array) const {
  if (!is_sound) fail(fmt::format("its array '{}' is damaged", array));
}

NpzArchive::Elements NpzArchive::find(const std::string& array, const std::string& type) const {
  if (!has(array)) fail(fmt::format("it is not a saved view-factor matrix: it has no '{}'", array));
  const std::optional<Values<char>> member = zip_->read(array + ".npy");
  require(member.has_value(), array);
  const std::string_view whole(member->view().data(), member->size());
  const read::NpyHeader header =
      read::read_npy_header(fmt::format("{}: '{}'", source_.name(), array), whole);
  require(header.shape.size() == 1 && header.size % alignof(double) == 0, array);
  if (!header.type.starts_with(type)) {
    fail(fmt::format("its array '{}' is not of type {}", array, type));
  }
  const std::string_view bytes = whole.substr(header.size);
  const std::size_t count = header.shape.front();
  require(count == 0 ? bytes.empty() : count <= bytes.size() && bytes.size() % count == 0, array);
  return {*member, bytes.data(), count, count == 0 ? 0 : bytes.size() / count};
}

/// One for both sides of each surface. By face there are none: the file has the faces' numbers.
std::vector<std::string> read_names(const NpzArchive& archive, std::size_t sides) {
  const Values<std::u32string> rows = archive.strings("names");
  std::vector<std::string> names;
  bool are_numbers = true;
  for (std::size_t row = 0; row < rows.size(); row += sides) {
    try {
      names.push_back(utf8::utf32to8(rows[row]));
    } catch (const utf8::exception&) {
      archive.fail("its names are damaged");
    }
    are_numbers = are_numbers && names.back() == std::to_string(row / sides);
  }
  if (are_numbers) names.clear();
  return names;
}

template <class Number, class Stored = Number>
std::vector<Number> read_vector(const NpzArchive& archive, const std::string& array) {
  const Values<Number> values = archive.numbers<Number, Stored>(array);
  return {values.view().begin(), values.view().end()};
}

FactorColumn read_sink(const NpzArchive& archive, const std::string& name) {
  return {read_vector<double>(archive, name), read_vector<float>(archive, name + "_stderr")};
}

}  // namespace

ViewFactors read_view_factors(const std::filesystem::path& path) {
  const NpzArchive archive(path);
  ViewFactors matrix;
  matrix.row_starts = read_vector<std::uint64_t, std::int64_t>(archive, "indptr");
  matrix.two_sided = archive.has("side");
  matrix.areas = read_vector<double>(archive, "areas");
  matrix.rays = read_vector<std::uint64_t>(archive, "rays");
  matrix.escaped = read_sink(archive, "escaped");
  matrix.back = read_sink(archive, "back");
  if (archive.has("geometry")) {
    const auto geometry = archive.numbers<std::uint64_t>("geometry");
    if (geometry.size() != 1) archive.fail("its 'geometry' is not one number");
    matrix.geometry = geometry[0];
  }
  tbb::parallel_invoke(
      [&] { matrix.names = read_names(archive, matrix.two_sided ? 2 : 1); },
      [&] { matrix.factors = archive.numbers<double>("data"); },
      [&] { matrix.columns = archive.numbers<std::uint32_t, std::int32_t>("indices"); },
      [&] { matrix.errors = archive.numbers<float>("stderr"); });
  if (!factors::is_well_formed(matrix)) archive.fail("its arrays do not make a view-factor matrix");
  return matrix;
}

}  // namespace rayface
