#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include "rayface/mesh.hpp"
#include "rayface/vectors.hpp"

namespace rayface {

/// Where rays are traced. Every back end gives the same results, bit for bit.
enum class Backend {
  automatic,  ///< A GPU if one works and the job repays starting it, otherwise the CPU.
  cuda,
  cpu,
};

/// How a ray finds the faces in its way. Both methods give the same results, bit for bit.
enum class Method {
  bvh,    ///< Through a bounding volume hierarchy.
  brute,  ///< By testing every face: the slow reference.
};

struct SceneOptions {
  Backend backend = Backend::automatic;
  /// The card, as `list_devices` numbers it.
  int device = 0;
  /// The most CPU threads to use, or 0 for all cores.
  unsigned threads = 0;
  Method method = Method::bvh;
  /// Swaps the front and the back of every face.
  bool flip = false;
  /// About how many rays each face will shoot over all queries, or between two moves.
  /// `Backend::automatic` goes by it, and so does the time spent on the tree. The default stands
  /// for an unknown number: it takes a GPU, and a tree that is quick to build and nearly the best.
  std::uint64_t expected_rays = std::numeric_limits<std::uint32_t>::max();
};

/// Whether a scene of about `faces` faces would try the GPU under these options.
[[nodiscard]] bool prefers_gpu(std::uint64_t faces, const SceneOptions& options);

class Tracer;

/// A mesh made ready for rays on one back end. Prepare it once and query it many times, from any
/// number of threads at once.
class Scene {
 public:
  /// Throws InputError for an invalid mesh, MemoryError for one too large for the host, and
  /// DeviceError if `Backend::cuda` cannot be used.
  explicit Scene(Mesh mesh, const SceneOptions& options = {});
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  /// Gives each vertex a new place, from host memory. Queries then answer as a new scene would, but
  /// the back end's memory is reused. No query may run meanwhile. If it throws, nothing has moved.
  void move_vertices(const Vectors& vertices);

  [[nodiscard]] const Mesh& mesh() const { return mesh_; }
  [[nodiscard]] const SceneOptions& options() const { return options_; }
  /// The area of each face in the mesh's own unit. A face of area 0 neither shoots nor blocks.
  [[nodiscard]] std::span<const double> areas() const;
  /// The area of each face that is not buried: under another layer, against another face or inside
  /// a solid. With `two_sided` there are no solids, and 2f and 2f + 1 are the front and the back of
  /// face f. The first call works it out.
  [[nodiscard]] std::span<const double> open_areas(bool two_sided = false) const;
  /// The back end that was taken: `cuda` or `cpu`.
  [[nodiscard]] Backend backend() const;
  /// The card's name, or the CPU's thread count and vector instructions.
  [[nodiscard]] std::string device_name() const;
  /// The memory that the prepared faces and their tree take on the back end.
  [[nodiscard]] std::uint64_t memory_bytes() const;

  /// The back end, for the library's own queries.
  [[nodiscard]] const Tracer& tracer() const { return *tracer_; }

 private:
  Mesh mesh_;
  SceneOptions options_;
  std::unique_ptr<Tracer> tracer_;
};

}  // namespace rayface
