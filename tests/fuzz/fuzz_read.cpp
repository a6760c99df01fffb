// Any bytes, taken for each mesh format, MTL, gzip and .npy, give a valid result or a one-line
// InputError.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "backend/threads.hpp"
#include "fuzz/attempt.hpp"
#include "io/read/formats.hpp"
#include "io/read/mtl.hpp"
#include "io/read/npy_header.hpp"
#include "io/read/numbers.hpp"
#include "io/read/obj.hpp"
#include "io/read/source.hpp"
#include "io/same_mesh.hpp"
#include "rayface/warnings.hpp"

namespace rayface::test {
namespace {

void require_valid(const Mesh& mesh) {
  require(std::all_of(mesh.vertices.begin(), mesh.vertices.end(), read::is_finite));
  require(mesh.face_starts.back() == mesh.corners.size());
  for (std::size_t face = 0; face < mesh.face_count(); ++face) require(mesh.face(face).size() >= 3);
  for (const std::uint32_t vertex : mesh.corners) require(vertex < mesh.vertices.size());
}

template <class Read>
void require_valid_if_read(const Read& read) {
  if (const auto mesh = attempt(read)) require_valid(*mesh);
}

template <class ReadInChunks>
void require_same_in_chunks(std::size_t size, const ReadInChunks& read) {
  const auto whole = attempt([&] { return read(read::kChunkBytes); });
  const auto pieces = attempt([&] { return read(1 + size % 32); });
  require(whole.has_value() == pieces.has_value());
  if (!whole) return;
  require_valid(*whole);
  require(same_mesh(*whole, *pieces));
}

void fuzz(std::string_view bytes) {
  const read::Text text("input", bytes);
  require_same_in_chunks(bytes.size(), [&](auto size) { return read::read_obj(text, size).mesh; });
  require_same_in_chunks(bytes.size(), [&](auto size) { return read::read_ply(text, size); });
  require_same_in_chunks(bytes.size(),
                         [&](auto size) { return read::read_stl("input", bytes, size); });
  require_valid_if_read([&] { return read::read_gltf("input", bytes, "no such folder"); });
  require_valid_if_read([&] { return read::read_msh(text); });
  require_valid_if_read([&] { return read::read_vs3(text); });
  attempt([&] { return read::read_mtl(text); });
  attempt([&] { return read::gunzip("input", bytes, 1 << 16); });
  attempt([&] { return read::read_npy_header("input", bytes); });
}

}  // namespace
}  // namespace rayface::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rayface::set_warning_handler({});
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  rayface::with_threads(1, [&] { rayface::test::fuzz(bytes); });
  return 0;
}
