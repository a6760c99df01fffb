// What the readers share to fill a Mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory_resource>
#include <string>
#include <string_view>
#include <unordered_map>

#include "rayface/mesh.hpp"

namespace rayface::read {

/// The size of some geometry, or the place in a mesh where it starts.
struct MeshSize {
  std::size_t vertices = 0;
  std::size_t faces = 0;
  std::size_t corners = 0;
};

/// A face of one or two vertices repeats its last, so that it keeps its number.
[[nodiscard]] constexpr std::size_t stored_corners(std::size_t in_file) {
  return in_file < 3 ? 3 : in_file;
}

/// Throws InputError if the input called `name` has no faces, or is past a limit.
void check_size(std::string_view name, const MeshSize& size);

/// Throws ParseError if a face of a file has no vertices, or more than the limit.
void check_face_size(std::size_t corners, const char* position);

/// Throws MemoryError unless so many bytes are left.
void require_memory_for(std::string_view name, std::size_t bytes);

/// A mesh of that size, full of zeros and without names. Throws as the checks above do.
[[nodiscard]] Mesh allocate_mesh(std::string_view name, const MeshSize& size);

/// The largest magnitude of a coordinate of the vertices from `first` up to `end`. Throws
/// InputError if one is not finite.
double finite_reach(std::string_view name, const Mesh& mesh, std::size_t first, std::size_t end);

/// Single precision snaps map coordinates to half a metre. Warns if floats of a magnitude up to
/// `reach` are too coarse for the mesh's size.
void warn_if_rounded(std::string_view name, const Mesh& mesh, double reach);

/// A name that holds from one face on, until the next of its kind.
struct LabelRun {
  std::size_t first_face = 0;
  std::string name;
};

/// Makes the labels of a mesh from names that each hold until the next.
class LabelBuilder {
 public:
  /// It saves time to know about how many faces there will be.
  explicit LabelBuilder(std::size_t likely_faces = 0) : likely_faces_(likely_faces) {}

  /// Gives `name` to the faces from `first_face` on, which is not below that of an earlier call.
  void start(std::size_t first_face, std::string_view name);
  [[nodiscard]] Labels finish(std::size_t face_count) &&;

 private:
  void label_up_to(std::size_t end_face);

  std::size_t likely_faces_;
  bool has_started_ = false;
  std::string current_;
  std::vector<std::uint32_t> of_face_;
  /// A deque, since the keys below refer to these.
  std::deque<std::string> names_;
  std::pmr::monotonic_buffer_resource memory_;
  std::pmr::unordered_map<std::string_view, std::uint32_t> index_of_{&memory_};
};

}  // namespace rayface::read
