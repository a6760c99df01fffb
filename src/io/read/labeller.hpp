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

/// Makes the labels of a mesh from names that each hold until the next.
class Labeller {
 public:
  /// It saves time to know about how many faces there will be.
  explicit Labeller(std::size_t likely_faces = 0) : likely_faces_(likely_faces) {}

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
