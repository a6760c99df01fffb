// The words with which a scene is refused for its size.
#pragma once

#include <cstdint>
#include <string>

namespace rayface {

inline std::string scene_of(std::uint64_t faces) {
  return "a scene of " + std::to_string(faces) + " faces";
}

inline constexpr const char* kTooLargeForHost = "run it with more memory, or simplify the mesh";
inline constexpr const char* kTooLargeForCard = "use the CPU back end, or simplify the mesh";

}  // namespace rayface
