#pragma once

#include "backend/buffer.hpp"
#include "kernels/geometry/tree.hpp"

namespace rayface {

struct TreeBuffers {
  Buffer<Node> nodes;
  Branch root{{}, 0, 0, kNoLink};

  [[nodiscard]] Tree view() const { return {nodes.data(), root}; }
};

}  // namespace rayface
