#include <cmath>
#include <cstdint>

#include "io/mesh_files.hpp"

namespace rayface::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

/// One triangle, shown by a node with a lamp's material and by its mirrored child with another.
std::string gltf(const std::string& buffer_uri) {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [1]}],
    "nodes": [{"name": "mirrored", "mesh": 1, "scale": [-1, 1, 1]},
              {"name": "ceiling lamp", "mesh": 0, "translation": [0, 0, 5], "children": [0]}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0},
                               {"attributes": {"POSITION": 0}, "indices": 1, "mode": 0}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 1}]}],
    "materials": [{"name": "lamp", "emissiveFactor": [1, 0.5, 0],
                   "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 1]}},
                  {"name": "lamp"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5125, "count": 3, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 12}],
    "buffers": [{)" +
         buffer_uri + R"("byteLength": 48}]})";
}

Mesh read_gltf(std::uint32_t last_index = 2) {
  const ScratchFolder folder;
  folder.write("a.gltf", gltf(R"("uri": "a.bin", )"));
  folder.write("a.bin", kTriangleBytes + packed<std::uint32_t>({0, 1, last_index}));
  return read_mesh(folder / "a.gltf");
}

TEST(Gltf, PlacesEachNodeAndKeepsTheFrontOfAMirroredOne) {
  const Mesh mesh = read_gltf();
  EXPECT_THAT(names_of(mesh.objects), ElementsAre("ceiling lamp", "mirrored"));
  EXPECT_THAT(corners_of(mesh, 0), ElementsAre(Point{0, 0, 5}, Point{1, 0, 5}, Point{0, 2, 5}));
  EXPECT_THAT(corners_of(mesh, 1), ElementsAre(Point{0, 2, 5}, Point{-1, 0, 5}, Point{0, 0, 5}));
}

TEST(Gltf, KeepsMaterialsOfTheSameNameApart) {
  const Mesh mesh = read_gltf();
  EXPECT_THAT(names_of(mesh.materials), ElementsAre("lamp", "lamp#1"));
  ASSERT_EQ(mesh.material_library.size(), 2);
  EXPECT_EQ(mesh.material_library[0].reflectance, (Rgb{0.25, 0.5, 0.75}));
  EXPECT_EQ(mesh.material_library[0].emission, (Rgb{1, 0.5, 0}));
}

TEST(Gltf, RefusesAnIndexOutOfRange) {
  EXPECT_THAT(input_error_of([] { read_gltf(3); }), HasSubstr("a.gltf: "));
}

TEST(Gltf, ReadsTheBinaryContainer) {
  std::string json = gltf("");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<std::uint32_t>(json.size());
  const std::string file = "glTF" + packed<std::uint32_t>({2, size + 76, size}) + "JSON" + json +
                           packed<std::uint32_t>({48}) + std::string("BIN\0", 4) + kTriangleBytes +
                           packed<std::uint32_t>({0, 1, 2});
  EXPECT_EQ(read_file("a.glb", file).vertices, read_gltf().vertices);
}

TEST(Gltf, ReadsWhatExportersAndOptimisersWrite) {
  for (const auto& [name, area] :
       std::initializer_list<std::pair<const char*, double>>{{"draco_count.gltf", 1},
                                                             {"gltfpack_default.glb", 6},
                                                             {"instanced.gltf", 3},
                                                             {"meshopt.glb", 6},
                                                             {"morph.gltf", 2},
                                                             {"quantized.gltf", 1},
                                                             {"quantized_normalized.gltf", 1},
                                                             {"unpadded.glb", 1}}) {
    EXPECT_NEAR(area_of(read_sample(name)), area, 1e-7) << name;
  }
}

/// A file whose buffer is the triangle and then `more`. Accessor 0 is the triangle, and view 1 is
/// `more`.
struct Sketch {
  std::string nodes = R"({"mesh": 0})";
  std::string mesh = R"({"primitives": [{"attributes": {"POSITION": 0}}]})";
  std::string accessors{}, members{}, more{};

  [[nodiscard]] Mesh read() const {
    const ScratchFolder folder;
    folder.write("a b.bin", kTriangleBytes + more);
    folder.write(
        "a.gltf",
        R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], )" + members +
            R"("nodes": [)" + nodes + R"(], "meshes": [)" + mesh +
            R"(], "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"})" +
            accessors +
            R"(], "buffers": [{"uri": "a%20b.bin", "byteLength": 36}], "bufferViews": [
        {"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": )" +
            std::to_string(more.size()) + "}]}");
    return read_mesh(folder / "a.gltf");
  }

  [[nodiscard]] std::string error() const {
    return input_error_of([&] { return read(); });
  }
};

/// An accessor of view 1.
std::string accessor(const char* type, int count, int offset = 0, int component = 5126) {
  return fmt::format(
      R"(, {{"bufferView": 1, "type": "{}", "count": {}, "byteOffset": {}, "componentType": {}}})",
      type, count, offset, component);
}

TEST(Gltf, TransformsInDoublePrecision) {
  const Sketch far{
      .nodes =
          R"({"mesh": 0, "translation": [500000.123, 5000000.456, 0], "rotation": [0, 0, 0.7071, 0.7071]})"};
  EXPECT_THAT(far.read().vertices[2],
              Pointwise(DoubleNear(1e-9), Point{499998.123, 5000000.456, 0}));
  EXPECT_THAT(log_of([&] { return far.read(); }), IsEmpty());
}

TEST(Gltf, PutsInstancesInsideTheirNodeAndKeepsTheirFronts) {
  const Mesh mesh =
      Sketch{.nodes = R"({"mesh": 0, "scale": [2, 2, 2], "extensions": {"EXT_mesh_gpu_instancing":
                           {"attributes": {"TRANSLATION": 1, "SCALE": 2}}}})",
             .accessors = accessor("VEC3", 2) + accessor("VEC3", 2, 24),
             .more = packed<float>({0, 0, 0, 0, 0, 1, 1, 1, 1, -1, 1, 1})}
          .read();
  EXPECT_THAT(corners_of(mesh, 1), ElementsAre(Point{0, 4, 2}, Point{-2, 0, 2}, Point{0, 0, 2}));
  EXPECT_THAT(names_of(mesh.objects), ElementsAre("nodes[0]", "nodes[0]"));
}

TEST(Gltf, RefusesTooManyInstancesAtOnce) {
  const Sketch swarm{
      .nodes =
          R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 1}}}})",
      .accessors = R"(, {"componentType": 5126, "count": 1000000000000, "type": "VEC3"})"};
  EXPECT_THAT(swarm.error(), HasSubstr("more than the limit"));
}

TEST(Gltf, AddsASparseMorphTargetByTheWeightOfTheNode) {
  const Mesh mesh =
      Sketch{
          .nodes = R"({"mesh": 0, "weights": [0.5]})",
          .mesh =
              R"({"weights": [1], "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]})",
          .accessors =
              R"(, {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": {"count": 1,
          "indices": {"bufferView": 1, "componentType": 5125}, "values": {"bufferView": 1, "byteOffset": 4}}})",
          .more = packed<int>({1}) + packed<float>({0, 0, 4})}
          .read();
  EXPECT_THAT(mesh.vertices, ElementsAre(Point{0, 0, 0}, Point{1, 0, 2}, Point{0, 2, 0}));
}

TEST(Gltf, PlacesASkinByItsJointsAndNotByItsNode) {
  const std::string identity = packed<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1});
  const Mesh mesh =
      Sketch{
          .nodes =
              R"({"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 0, 1], "children": [2]}, {"translation": [0, 0, 7]})",
          .mesh =
              R"({"primitives": [{"attributes": {"POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 3}}]})",
          .accessors =
              accessor("MAT4", 2) + accessor("VEC4", 3, 128) + accessor("VEC4", 3, 176, 5121),
          .members = R"("skins": [{"joints": [1, 2], "inverseBindMatrices": 1}],)",
          .more = identity + std::string(identity).replace(56, 4, packed<float>({-3})) +
                  packed<float>({1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0.5, 0, 0}) +
                  packed<std::uint8_t>({0, 1, 9, 9, 0, 1, 0, 0, 0, 1, 0, 0})}
          .read();
  EXPECT_THAT(mesh.vertices, ElementsAre(Point{0, 0, 1}, Point{1, 0, 5}, Point{0, 2, 3}));
}

TEST(Gltf, KeepsTheFrontAlongStripsAndFans) {
  const auto corners = [](const std::string& mode) {
    return Sketch{
        .mesh = R"({"primitives": [{"attributes": {"POSITION": 1}, "mode": )" + mode + "}]}",
        .accessors = accessor("VEC3", 4),
        .more = kTriangleBytes + packed<float>({1, 2, 0})}
        .read()
        .corners;
  };
  EXPECT_THAT(corners("5"), ElementsAre(0, 1, 2, 2, 1, 3));
  EXPECT_THAT(corners("6"), ElementsAre(0, 1, 2, 0, 2, 3));
}

TEST(Gltf, CopiesOnlyTheVerticesThatAPrimitiveUses) {
  const Mesh mesh =
      Sketch{.mesh = R"({"primitives": [{"attributes": {"POSITION": 1}, "indices": 2}]})",
             .accessors = accessor("VEC3", 4) + accessor("SCALAR", 3, 48, 5125),
             .more = packed<float>({NAN, 0, 0}) + kTriangleBytes + packed<int>({1, 2, 3})}
          .read();
  EXPECT_THAT(corners_of(mesh, 0), kIsTheTriangle);
  EXPECT_EQ(mesh.vertices.size(), 3);
}

TEST(Gltf, ScalesEmissionByItsStrength) {
  EXPECT_EQ(read_sample("emissive_strength.gltf").material_library.at(0).emission,
            (Rgb{100, 100, 100}));
}

TEST(Gltf, GivesAQuantisedMeshTheNameOfItsParent) {
  const Sketch packed{.nodes = "{\"name\": \"T\xFCr\", \"children\": [1]}, {\"mesh\": 0}",
                      .members = R"("extensionsUsed": ["KHR_mesh_quantization"],)"};
  EXPECT_THAT(packed.read().objects.names, ElementsAre("T\\xFCr"));
}

TEST(Gltf, RefusesOnlyARequiredExtensionThatItDoesNotKnow) {
  EXPECT_THAT(Sketch{.members = R"("extensionsRequired": ["ACME_folded_space"],)"}.error(),
              HasSubstr("requires the extension 'ACME_folded_space'"));
  EXPECT_EQ(
      Sketch{
          .members =
              R"("extensionsUsed": ["ACME_folded_space"], "extensionsRequired": ["KHR_texture_basisu"],
                   "images": [{"uri": "absent.ktx2"}],)"}
          .error(),
      "no error");
}

TEST(Gltf, NamesThePathOfAFault) {
  EXPECT_THAT(Sketch{.nodes = R"({"mesh": 4})"}.error(),
              EndsWith("nodes[0].mesh refers to meshes[4], which is missing"));
  EXPECT_THAT(Sketch{.nodes = R"({"mesh": 0, "scale": [1, "2", 1]})"}.error(),
              EndsWith("nodes[0].scale[1] is not a number"));
  EXPECT_THAT(Sketch{.nodes = R"({"children": [0]})"}.error(),
              EndsWith("nodes[0] is its own ancestor"));
  const Sketch beyond{.mesh = R"({"primitives": [{"attributes": {"POSITION": 1}}]})",
                      .accessors = accessor("VEC3", 3, 4),
                      .more = kTriangleBytes};
  EXPECT_THAT(beyond.error(), EndsWith("accessors[1] reaches past the end of its buffer view"));
}

TEST(Gltf, RefusesAFileThatWasCutShort) {
  const std::string file = sample_bytes("meshopt.glb");
  ASSERT_EQ(file_error("a.glb", file), "no error");
  for (std::size_t size = 0; size < file.size(); ++size) {
    EXPECT_THAT(file_error("a.glb", file.substr(0, size)), HasSubstr("a.glb: ")) << size;
  }
}

}  // namespace
}  // namespace rayface::test
