#include "solve/pressed.hpp"

#include <algorithm>
#include <utility>

#include "mesh/polygon/triangulate.hpp"
#include "rayface/cast.hpp"
#include "scene/tracer.hpp"

namespace rayface::solve {
namespace {

/// A probe starts so many epsilons before its face, and runs into it.
constexpr double kLeadEpsilons = 4;

class Prober {
 public:
  explicit Prober(const Scene& scene)
      : scene_(scene),
        frame_(scene.tracer().prepared().frame),
        corners_(triangulate(scene.mesh(), scene.options().flip)) {}

  /// Those of the faces that are pressed at these barycentric coordinates of all their triangles.
  [[nodiscard]] std::vector<std::uint32_t> pressed_at(const Vec3d& weights,
                                                      std::span<const std::uint32_t> faces) const {
    std::vector<Probe> probes;
    for (const std::uint32_t face : faces) add_probes(face, weights, probes);
    if (probes.empty()) return {};
    constexpr std::size_t kStride = sizeof(Probe) / sizeof(double);
    const Crossings crossings = cast_all(scene_, {{&probes[0].origin.x, probes.size(), kStride},
                                                  {&probes[0].lead.x, probes.size(), kStride}});
    std::vector<std::uint32_t> pressed;
    for (std::size_t i = 0; i < probes.size();) {
      const std::uint32_t face = probes[i].face;
      bool everywhere = true;
      for (; i < probes.size() && probes[i].face == face; ++i) {
        everywhere = everywhere && is_pressed(crossings, i, length(probes[i].lead));
      }
      if (everywhere) pressed.push_back(face);
    }
    return pressed;
  }

 private:
  struct Probe {
    /// `lead` goes from the origin to the face.
    Vec3d origin, lead;
    std::uint32_t face;
  };

  void add_probes(std::uint32_t face, const Vec3d& weights, std::vector<Probe>& probes) const {
    const Mesh& mesh = scene_.mesh();
    const std::span indices = triangles_of(mesh, face, std::span(corners_));
    for (std::size_t first = 0; first < indices.size(); first += 3) {
      const auto corner = [&](std::size_t k) {
        return frame_.to_frame(bit_cast<Vec3d>(mesh.vertices[indices[first + k]]));
      };
      const Triangle<double> triangle{corner(0), corner(1), corner(2)};
      const Vec3d front = triangle.area_vector() * (scene_.options().flip ? -1.0 : 1.0);
      if (length(front) == 0) continue;
      const Vec3d lead = front * (-kLeadEpsilons * triangle.epsilon() / length(front));
      const Vec3d point = triangle.a * weights.x + triangle.b * weights.y + triangle.c * weights.z;
      probes.push_back({frame_.centre + (point - lead) * frame_.unit, lead * frame_.unit, face});
    }
  }

  /// Whether a probe meets a back in its face's plane, and another as the first thing beyond.
  static bool is_pressed(const Crossings& crossings, std::size_t probe, double lead) {
    bool touches = false;
    for (auto row = crossings.starts[probe]; row < crossings.starts[probe + 1]; ++row) {
      const bool is_back = crossings.hits.back[row] != 0;
      if (crossings.hits.distance[row] > lead * (1 + 1 / kLeadEpsilons)) return touches && is_back;
      touches = touches || is_back;
    }
    return false;
  }

  const Scene& scene_;
  Frame frame_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace

void hide_pressed_faces(const Scene& scene, std::span<Enclosure::View> views) {
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < views.size(); ++face) {
    if (views[face].escaped > 0.99 * views[face].whole()) faces.push_back(face);
  }
  if (faces.empty()) return;
  const Prober prober(scene);
  for (int corner = 0; corner < 3; ++corner) {
    faces = prober.pressed_at(splat(0.01).with(corner, 0.98), faces);
  }
  for (const std::uint32_t face : faces) views[face].backs += std::exchange(views[face].escaped, 0);
}

}  // namespace rayface::solve
