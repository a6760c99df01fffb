// Any bytes, taken for OBJ, MTL, PLY, View3D and .npy, give a valid result or a one-line
// InputError.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "backend/threads.hpp"
#include "fuzz/attempt.hpp"
#include "io/read/mtl.hpp"
#include "io/read/npy_header.hpp"
#include "io/read/numbers.hpp"
#include "io/read/obj.hpp"
#include "io/read/ply_screen.hpp"
#include "io/read/vs3.hpp"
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

void fuzz(std::string_view bytes) {
  const read::Text text("input", bytes);
  const auto in_parts_of = [&](std::size_t part_bytes) {
    return attempt([&] { return read::read_obj(text, part_bytes).mesh; });
  };
  const auto whole = in_parts_of(text.view().size());
  const auto pieces = in_parts_of(1 + bytes.size() % 32);
  require(whole.has_value() == pieces.has_value());
  if (whole) {
    require_valid(*whole);
    require(same_mesh(*whole, *pieces));
  }
  attempt([&] { return read::read_mtl(text); });
  attempt([&] { return read::screen_ply(text); });
  attempt([&] { return read::read_vs3(text); });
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
