#include "io/read/gltf/primitive.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>

#include <memory>
#include <string>

#include "backend/host_memory.hpp"
#include "io/read/mesh_builder.hpp"

namespace rayface::read::gltf {
namespace {

/// Modes of a primitive. Points and lines come before them, and the strip between them.
constexpr std::size_t kTriangles = 4, kFan = 6;

/// The place in the list of indices of a corner of a triangle.
std::size_t place_of(std::size_t mode, std::size_t triangle, std::size_t corner) {
  if (mode == kTriangles) return 3 * triangle + corner;
  if (mode == kFan) return corner == 0 ? 0 : triangle + corner;
  return triangle + (corner < 2 ? corner ^ (triangle % 2) : 2);
}

std::vector<std::uint32_t> read_corners(Asset& asset, const Json& source, std::size_t mode,
                                        std::size_t vertex_count) {
  const bool is_indexed = static_cast<bool>(source["indices"]);
  const Accessor indices =
      is_indexed ? asset.accessor(source["indices"], 1) : Accessor{.count = vertex_count};
  if (mode == kTriangles && indices.count % 3 != 0) {
    source.fail(fmt::format("has {} corners, which make no whole triangles", indices.count));
  }
  if (indices.count < 3) return {};
  const std::size_t triangles = mode == kTriangles ? indices.count / 3 : indices.count - 2;
  check_size(asset.name(), {vertex_count, triangles, 3 * triangles});
  require_memory_for(asset.name(), 3 * triangles * sizeof(std::uint32_t));

  std::vector<std::uint32_t> corners = vector_paged_in<std::uint32_t>(3 * triangles);
  for (std::size_t triangle = 0; triangle < triangles; ++triangle) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::size_t place = place_of(mode, triangle, corner);
      const double vertex = is_indexed ? indices.at(place) : place;
      if (!(vertex >= 0 && vertex < vertex_count)) source.fail("has a vertex index out of range");
      corners[3 * triangle + corner] = vertex;
    }
  }
  return corners;
}

/// Many primitives may share one long list of vertices, which each would otherwise copy whole.
void keep_used_vertices(Primitive& primitive) {
  if (primitive.corners.size() >= primitive.positions.count) return;
  std::vector<std::uint32_t>& used = primitive.used = primitive.corners;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& corner : primitive.corners)
    corner = std::ranges::lower_bound(used, corner) - used.begin();
}

/// The data of KHR_draco_mesh_compression. Its own counts hold: Revit and others give the accessors
/// those from before compression.
class DracoMesh {
 public:
  DracoMesh(Asset& asset, const Json& extension) {
    const std::string_view bytes = asset.view(extension["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) extension.fail("cannot be decoded: " + decoded.status().error_msg_string());
    mesh_ = std::move(decoded).value();
  }

  [[nodiscard]] std::vector<std::uint32_t> corners() const {
    std::vector<std::uint32_t> corners;
    reserve_paged_in(corners, std::size_t{3} * mesh_->num_faces());
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
      for (const draco::PointIndex& point : mesh_->face(face)) corners.push_back(point.value());
    }
    return corners;
  }

  [[nodiscard]] Accessor attribute(Asset& asset, const Json& id, const Json& accessor,
                                   std::size_t width) const {
    const draco::PointAttribute* const values = mesh_->GetAttributeByUniqueId(id.integer());
    if (values == nullptr || values->num_components() != width ||
        values->data_type() < draco::DT_INT8 || values->data_type() > draco::DT_FLOAT64) {
      id.fail("refers to no fitting attribute");
    }
    // Draco lists the same types in the same order.
    const auto type = static_cast<Scalar>(values->data_type() - draco::DT_INT8);
    const std::size_t count = mesh_->num_points();
    const std::size_t stride = width * size_of(type);
    char* const data = asset.allocate(count * stride).data();
    for (draco::PointIndex point(0); point < count; ++point) {
      const draco::AttributeValueIndex index = values->mapped_index(point);
      if (index.value() >= values->size()) id.fail("refers to a damaged attribute");
      std::copy_n(values->GetAddress(index), stride, data + point.value() * stride);
    }
    return {data, count, width, stride, type, unit_of(accessor, type)};
  }

 private:
  std::unique_ptr<draco::Mesh> mesh_;
};

}  // namespace

Primitive read_primitive(Asset& asset, const Json& source, bool is_skinned) {
  const Json attributes = source["attributes"];
  const std::size_t mode = source["mode"].integer_or(kTriangles);
  if (mode > kFan) source["mode"].fail("is not known");
  if (mode < kTriangles || !attributes["POSITION"]) return {};

  const Json compression = source["extensions"]["KHR_draco_mesh_compression"];
  const auto draco = compression ? std::make_unique<DracoMesh>(asset, compression) : nullptr;
  const auto attribute = [&](const std::string& name, std::size_t width) {
    const Json id = compression["attributes"][name];
    return id ? draco->attribute(asset, id, asset.find("accessors", attributes[name]), width)
              : asset.accessor(attributes[name], width);
  };

  Primitive primitive;
  primitive.positions = attribute("POSITION", 3);
  const std::size_t count = primitive.positions.count;
  primitive.corners = draco ? draco->corners() : read_corners(asset, source, mode, count);
  if (primitive.corners.empty()) return {};
  if (draco && std::ranges::max(primitive.corners) >= count)
    source.fail("has a vertex index out of range");
  for (int set = 0; is_skinned && attributes[fmt::format("JOINTS_{}", set)]; ++set) {
    const Influences& added = primitive.influences.emplace_back(Influences{
        attribute(fmt::format("JOINTS_{}", set), 4), attribute(fmt::format("WEIGHTS_{}", set), 4)});
    if (std::min(added.joints.count, added.weights.count) < count) {
      source.fail("has fewer joints or weights than vertices");
    }
  }
  keep_used_vertices(primitive);
  return primitive;
}

}  // namespace rayface::read::gltf
