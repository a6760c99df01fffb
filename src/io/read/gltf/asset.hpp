// A glTF file with the data that it refers to: its container, buffers, buffer views and accessors.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "io/read/binary.hpp"
#include "io/read/gltf/json.hpp"
#include "io/read/source.hpp"

namespace rayface::read::gltf {

/// `count` elements of `width` numbers each. It is valid as long as its Asset.
struct Accessor {
  const char* data = nullptr;
  std::size_t count = 0, width = 0, stride = 0;
  Scalar type = Scalar::float32;
  /// If not 0, the whole number that stands for 1.
  double unit = 0;

  [[nodiscard]] double at(std::size_t element, std::size_t component = 0) const {
    const double value = load(type, data + element * stride + component * size_of(type));
    return unit == 0 ? value : std::max(value / unit, -1.0);
  }

  template <std::size_t Width>
  [[nodiscard]] std::array<double, Width> element(std::size_t index) const {
    std::array<double, Width> values;
    for (std::size_t i = 0; i < Width; ++i) values[i] = at(index, i);
    return values;
  }
};

/// Loads each part on its first use, so what the geometry does not need may be absent or faulty.
/// Every failure is an InputError.
class Asset {
 public:
  /// The bytes are JSON or GLB, and must outlive the asset. Refuses a required extension that is
  /// not known.
  Asset(const std::string& name, std::string_view bytes, std::filesystem::path folder);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Json& root() const { return root_; }
  [[nodiscard]] bool uses(std::string_view extension) const;
  /// The item of a top-level array, such as "nodes", that `index` refers to.
  [[nodiscard]] Json find(const char* array, const Json& index) const;

  /// The bytes of a data URI, or of the file that a relative one names.
  [[nodiscard]] std::string_view resource(const Json& uri);
  /// The bytes of a buffer view, decompressed.
  [[nodiscard]] std::string_view view(const Json& index);
  /// An accessor with its sparse values in place. Its elements must have `width` numbers.
  [[nodiscard]] Accessor accessor(const Json& index, std::size_t width);
  /// So many zero bytes, which last as long as the asset.
  [[nodiscard]] std::string& allocate(std::size_t bytes);

 private:
  [[nodiscard]] std::string_view buffer(const Json& index);
  [[nodiscard]] std::string_view slice(const Json& view);
  [[nodiscard]] std::string_view decompress(const Json& meshopt);
  void point_to_view(const Json& source, Accessor& accessor);
  void apply_sparse(const Json& sparse, Accessor& accessor);

  std::string name_;
  std::filesystem::path folder_;
  /// The binary chunk of a GLB file.
  std::optional<std::string_view> binary_;
  Json root_;
  std::deque<Source> files_;
  std::deque<std::string> decoded_;
  std::map<std::size_t, std::string_view> buffers_, views_;
  std::map<std::size_t, Accessor> accessors_;
};

/// The `unit` of an accessor's JSON, if its data has that type.
[[nodiscard]] double unit_of(const Json& accessor, Scalar type);

}  // namespace rayface::read::gltf
