// Takes the place of this folder in a build without the CUDA toolkit.
#include "backend/backend.hpp"
#include "rayface/devices.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

[[noreturn]] void refuse() {
  throw NoCardError("CUDA cannot be used: rayface was built without the CUDA toolkit");
}

}  // namespace

std::vector<Device> list_devices() { refuse(); }

void start_device(int /*index*/, const Rehearsal& /*rehearse*/) { refuse(); }

std::unique_ptr<Tracer> make_cuda_tracer(const TriangulatedMesh& /*input*/,
                                         const SceneOptions& /*options*/) {
  refuse();
}

}  // namespace rayface
