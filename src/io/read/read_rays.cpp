#include <fmt/ranges.h>

#include <cstring>
#include <vector>

#include "io/read/csv_table.hpp"
#include "io/read/npy_header.hpp"
#include "io/read/source.hpp"
#include "io/read/text.hpp"
#include "io/write/npy.hpp"
#include "rayface/cast_files.hpp"
#include "rayface/error.hpp"

namespace rayface {
namespace {

constexpr std::size_t kNumbersPerRay = 6;

template <class T>
RayFile rays_at(const T* numbers, std::size_t count, std::shared_ptr<const void> owner) {
  return {{{numbers, count, kNumbersPerRay},
           {count > 0 ? numbers + 3 : numbers, count, kNumbersPerRay}},
          std::move(owner)};
}

RayFile own(std::vector<double> numbers) {
  const auto owner = std::make_shared<const std::vector<double>>(std::move(numbers));
  return rays_at(owner->data(), owner->size() / kNumbersPerRay, owner);
}

/// Uses the file's own bytes where they are rows of floats or doubles.
template <class T>
RayFile rays_of_array(const std::shared_ptr<const read::Source>& source,
                      const read::NpyHeader& header) {
  const std::string_view bytes = source->bytes().substr(header.size);
  const std::size_t count = header.shape.size() == 2 ? header.shape[0] : 1;
  if (bytes.size() / (kNumbersPerRay * sizeof(T)) < count) {
    throw InputError(
        fmt::format("{}: the file ends before the last of its {} rays", source->name(), count));
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (!header.fortran_order && header.size % alignof(T) == 0) {
      return rays_at(reinterpret_cast<const T*>(bytes.data()), count, source);
    }
  }
  std::vector<double> numbers(count * kNumbersPerRay);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t place =
        header.fortran_order ? i % kNumbersPerRay * count + i / kNumbersPerRay : i;
    T number;
    std::memcpy(&number, bytes.data() + place * sizeof(T), sizeof(T));
    numbers[i] = static_cast<double>(number);
  }
  return own(std::move(numbers));
}

RayFile read_array(const std::shared_ptr<const read::Source>& source) {
  const read::NpyHeader header = read::read_npy_header(source->name(), source->bytes());
  if (header.shape.empty() || header.shape.size() > 2 || header.shape.back() != kNumbersPerRay) {
    throw InputError(
        fmt::format("{}: the array's shape is ({}), but rays need (n, 6): an origin and a "
                    "direction in each row",
                    source->name(), fmt::join(header.shape, ", ")));
  }
  if (header.type == npy_type<float>()) return rays_of_array<float>(source, header);
  if (header.type == npy_type<double>()) return rays_of_array<double>(source, header);
  if (header.type == npy_type<std::int32_t>()) return rays_of_array<std::int32_t>(source, header);
  if (header.type == npy_type<std::int64_t>()) return rays_of_array<std::int64_t>(source, header);
  throw InputError(fmt::format("{}: the array's type is {}; save it as float32 or float64",
                               source->name(), read::quote(header.type)));
}

RayFile read_csv(const read::Source& source, unsigned threads) {
  const read::CsvTable table(source.name(), source.bytes(), {{"ox", "oy", "oz", "dx", "dy", "dz"}});
  const auto [ox, oy, oz] = table.vector({"ox", "oy", "oz"});
  const auto [dx, dy, dz] = table.vector({"dx", "dy", "dz"});
  return own(table.numbers({ox, oy, oz, dx, dy, dz}, threads, "ray"));
}

}  // namespace

RayFile read_rays(const std::filesystem::path& path, const ReadOptions& options) {
  const auto source = std::make_shared<const read::Source>(path);
  return source->bytes().starts_with(read::kNpyMagic) ? read_array(source)
                                                      : read_csv(*source, options.threads);
}

}  // namespace rayface
