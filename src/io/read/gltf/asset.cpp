#include "io/read/gltf/asset.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>
#include <nettle/base64.h>

#include <charconv>
#include <cmath>
#include <utility>

#include "io/read/mesh_builder.hpp"
#include "io/read/records.hpp"
#include "io/read/text.hpp"

namespace rayface::read::gltf {
namespace {

using namespace std::string_view_literals;

/// Those that are read, and then those that change nothing that is read.
constexpr std::array kKnownExtensions{"EXT_mesh_gpu_instancing"sv,
                                      "EXT_meshopt_compression"sv,
                                      "KHR_draco_mesh_compression"sv,
                                      "KHR_materials_emissive_strength"sv,
                                      "KHR_materials_pbrSpecularGlossiness"sv,
                                      "KHR_mesh_quantization"sv,
                                      "KHR_meshopt_compression"sv,
                                      "KHR_node_visibility"sv,

                                      "EXT_lights_image_based"sv,
                                      "EXT_texture_avif"sv,
                                      "EXT_texture_webp"sv,
                                      "KHR_animation_pointer"sv,
                                      "KHR_lights_punctual"sv,
                                      "KHR_materials_anisotropy"sv,
                                      "KHR_materials_clearcoat"sv,
                                      "KHR_materials_diffuse_transmission"sv,
                                      "KHR_materials_dispersion"sv,
                                      "KHR_materials_ior"sv,
                                      "KHR_materials_iridescence"sv,
                                      "KHR_materials_sheen"sv,
                                      "KHR_materials_specular"sv,
                                      "KHR_materials_transmission"sv,
                                      "KHR_materials_unlit"sv,
                                      "KHR_materials_variants"sv,
                                      "KHR_materials_volume"sv,
                                      "KHR_texture_basisu"sv,
                                      "KHR_texture_transform"sv,
                                      "KHR_xmp_json_ld"sv,
                                      "MSFT_texture_dds"sv};

/// Parses the JSON, and finds the binary chunk. It goes by the chunks' own lengths, which some
/// exporters neither pad to four bytes nor add up rightly in the header.
Json open_container(const std::string& name, std::string_view bytes,
                    std::optional<std::string_view>& binary) {
  if (!bytes.starts_with("glTF")) return Json::parse(name, Text(name, bytes).view());
  const auto take = [&](std::size_t count) {
    if (count > bytes.size()) fail(name, "the file is cut short");
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
  };
  const auto take_chunk = [&] { return take(load<std::uint32_t>(take(8).data())); };
  if (const auto version = load<std::uint32_t>(&take(12)[4]); version != 2) {
    fail(name, fmt::format("this is GLB version {}; export it as glTF 2.0", version));
  }
  const std::string_view json = take_chunk();
  // The type of a chunk follows its length, and perhaps padding that the last length left out.
  if (const std::size_t type = bytes.substr(0, 11).find("BIN\0"sv, 4);
      type != std::string_view::npos) {
    take(type - 4);
    binary = take_chunk();
  }
  return Json::parse(name, json);
}

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (; !uri.empty(); uri.remove_prefix(1)) {
    unsigned char code = 0;
    const bool is_escape = uri.size() >= 3 && uri[0] == '%' &&
                           std::from_chars(&uri[1], &uri[1] + 2, code, 16).ptr == &uri[1] + 2;
    path += is_escape ? static_cast<char>(code) : uri[0];
    if (is_escape) uri.remove_prefix(2);
  }
  return path;
}

Scalar component_type(const Json& owner) {
  constexpr std::size_t kFirstCode = 5120;
  constexpr std::array kTypes{Scalar::int8,  Scalar::uint8,  Scalar::int16,  Scalar::uint16,
                              Scalar::int32, Scalar::uint32, Scalar::float32};
  const Json code = owner["componentType"];
  if (code.integer() - kFirstCode >= kTypes.size()) code.fail("is not known");
  return kTypes[code.integer() - kFirstCode];
}

std::size_t width_of(const Json& type) {
  const std::string name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name.back() - '0';
  return name == "MAT4" ? 16 : 0;
}

/// Returns false for a layout that meshoptimizer would assert on, and for damaged data.
bool decode_meshopt(const std::string& mode, std::string_view packed, std::size_t count,
                    std::size_t stride, char* out) {
  const auto* const in = reinterpret_cast<const unsigned char*>(packed.data());
  if (mode == "ATTRIBUTES") {
    return stride % 4 == 0 &&
           meshopt_decodeVertexBuffer(out, count, stride, in, packed.size()) == 0;
  }
  if (stride != 2 && stride != 4) return false;
  if (mode == "TRIANGLES") {
    return count % 3 == 0 && meshopt_decodeIndexBuffer(out, count, stride, in, packed.size()) == 0;
  }
  return mode == "INDICES" &&
         meshopt_decodeIndexSequence(out, count, stride, in, packed.size()) == 0;
}

bool undo_filter(const std::string& filter, std::size_t count, std::size_t stride, char* data) {
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(data, count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(data, count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(data, count, stride);
  } else {
    return filter.empty() || filter == "NONE";
  }
  return true;
}

}  // namespace

Asset::Asset(const std::string& name, std::string_view bytes, std::filesystem::path folder)
    : name_(name), folder_(std::move(folder)), root_(open_container(name, bytes, binary_)) {
  const std::string version = root_["asset"]["version"].text();
  if (!version.empty() && !version.starts_with('2')) {
    fail(name_, fmt::format("this is glTF version {}; export it as glTF 2.0", quote(version)));
  }
  for (const Json& required : root_["extensionsRequired"].items()) {
    const std::string extension = required.text();
    if (std::ranges::count(kKnownExtensions, extension) > 0) continue;
    constexpr std::size_t kShownBytes = 100;
    fail(name_,
         fmt::format("it requires the extension {}, which is not supported; export it without",
                     quote(extension, kShownBytes)));
  }
}

bool Asset::uses(std::string_view extension) const {
  return std::ranges::count(root_["extensionsUsed"].items(), extension, &Json::text) > 0;
}

Json Asset::find(const char* array, const Json& index) const {
  Json item = root_[array].at(index.integer());
  if (!item) index.fail(fmt::format("refers to {}[{}], which is missing", array, index.integer()));
  return item;
}

std::string& Asset::allocate(std::size_t bytes) {
  require_memory_for(name_, bytes);
  return decoded_.emplace_back(bytes, '\0');
}

std::string_view Asset::resource(const Json& uri) {
  const std::string text = uri.text();
  if (text.starts_with("data:")) {
    const std::string_view digits = std::string_view(text).substr(text.find(',') + 1);
    std::string& bytes = allocate(BASE64_DECODE_LENGTH(digits.size()));
    std::size_t size = bytes.size();
    base64_decode_ctx state{};
    base64_decode_init(&state);
    if (base64_decode_update(&state, &size, reinterpret_cast<std::uint8_t*>(bytes.data()),
                             digits.size(), digits.data()) == 0) {
      uri.fail("is not valid base64");
    }
    return {bytes.data(), size};
  }
  // Some exporters leave a file's name as it is.
  for (const std::string& path : {percent_decoded(text), text}) {
    if (const auto file = find_file(folder_ / path)) return files_.emplace_back(*file).bytes();
  }
  constexpr std::size_t kShownBytes = 200;
  uri.fail(uri ? fmt::format("names the file {}, which was not found", quote(text, kShownBytes))
               : "is missing");
}

std::string_view Asset::buffer(const Json& index) {
  const auto [entry, is_new] = buffers_.try_emplace(index.integer());
  if (!is_new) return entry->second;
  const Json buffer = find("buffers", index);
  const bool is_embedded = binary_ && entry->first == 0 && !buffer["uri"];
  entry->second = is_embedded ? *binary_ : resource(buffer["uri"]);
  if (entry->second.size() < buffer["byteLength"].integer_or(0)) buffer.fail("is cut short");
  return entry->second;
}

std::string_view Asset::slice(const Json& view) {
  const std::string_view whole = buffer(view["buffer"]);
  const std::size_t offset = view["byteOffset"].integer_or(0);
  const std::size_t length = view["byteLength"].integer();
  if (offset + length > whole.size()) view.fail("reaches past the end of its buffer");
  return whole.substr(offset, length);
}

std::string_view Asset::decompress(const Json& meshopt) {
  constexpr std::size_t kMaxStride = 256;
  // The codec spends a byte at least on 1,024, which bounds what a false count can allocate.
  constexpr std::size_t kMostGrowth = 1024;
  const std::string_view packed = slice(meshopt);
  const std::size_t count = meshopt["count"].integer();
  const std::size_t stride = meshopt["byteStride"].integer();
  if (stride > 0 && stride <= kMaxStride && count * stride <= kMostGrowth * packed.size()) {
    std::string& bytes = allocate(count * stride);
    if (decode_meshopt(meshopt["mode"].text(), packed, count, stride, bytes.data()) &&
        undo_filter(meshopt["filter"].text(), count, stride, bytes.data())) {
      return bytes;
    }
  }
  meshopt.fail("is damaged, or needs a later meshoptimizer library");
}

std::string_view Asset::view(const Json& index) {
  const auto [entry, is_new] = views_.try_emplace(index.integer());
  if (!is_new) return entry->second;
  const Json view = find("bufferViews", index);
  for (const char* extension : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
    if (const Json meshopt = view["extensions"][extension])
      return entry->second = decompress(meshopt);
  }
  return entry->second = slice(view);
}

/// `source` has a `bufferView`, and may have a `byteOffset`.
void Asset::point_to_view(const Json& source, Accessor& accessor) {
  constexpr std::size_t kMaxStride = 1 << 16;
  const std::string_view bytes = view(source["bufferView"]);
  const std::size_t offset = source["byteOffset"].integer_or(0);
  const std::size_t size = accessor.width * size_of(accessor.type);
  const Json stride = find("bufferViews", source["bufferView"])["byteStride"];
  accessor.stride = stride.integer_or(0) == 0 ? size : stride.integer();
  if (accessor.stride < size || accessor.stride > kMaxStride)
    stride.fail("does not fit its accessor");
  if (accessor.count == 0) return;
  if (offset + (accessor.count - 1) * accessor.stride + size > bytes.size()) {
    source.fail("reaches past the end of its buffer view");
  }
  accessor.data = bytes.data() + offset;
}

void Asset::apply_sparse(const Json& sparse, Accessor& accessor) {
  Accessor indices{
      .count = sparse["count"].integer(), .width = 1, .type = component_type(sparse["indices"])};
  Accessor values{.count = indices.count, .width = accessor.width, .type = accessor.type};
  point_to_view(sparse["indices"], indices);
  point_to_view(sparse["values"], values);

  const std::size_t size = accessor.width * size_of(accessor.type);
  char* const dense = allocate(accessor.count * size).data();
  for (std::size_t i = 0; i < accessor.count; ++i) {
    std::copy_n(accessor.data + i * accessor.stride, size, dense + i * size);
  }
  for (std::size_t i = 0; i < indices.count; ++i) {
    const double place = indices.at(i);
    if (!(place >= 0 && place < accessor.count)) sparse.fail("has an index out of range");
    std::copy_n(values.data + i * values.stride, size,
                dense + static_cast<std::size_t>(place) * size);
  }
  accessor.data = dense;
  accessor.stride = size;
}

Accessor Asset::accessor(const Json& index, std::size_t width) {
  static constexpr std::array<char, 16 * sizeof(float)> kZeros{};
  const Json source = find("accessors", index);
  if (width_of(source["type"]) != width) source["type"].fail("does not fit its use");
  const auto [entry, is_new] = accessors_.try_emplace(index.integer());
  Accessor& accessor = entry->second;
  if (!is_new) return accessor;
  accessor = {.data = kZeros.data(),
              .count = source["count"].integer(),
              .width = width,
              .type = component_type(source)};
  accessor.unit = unit_of(source, accessor.type);
  if (source["bufferView"]) point_to_view(source, accessor);
  if (source["sparse"]) apply_sparse(source["sparse"], accessor);
  return accessor;
}

double unit_of(const Json& accessor, Scalar type) {
  if (is_real(type) || !accessor["normalized"].flag_or(false)) return 0;
  const bool is_signed = type == Scalar::int8 || type == Scalar::int16 || type == Scalar::int32;
  return std::ldexp(1, 8 * size_of(type) - (is_signed ? 1 : 0)) - 1;
}

}  // namespace rayface::read::gltf
