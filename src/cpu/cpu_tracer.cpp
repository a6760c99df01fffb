#include <spdlog/fmt/fmt.h>

#include "cpu/cpu_shooter.hpp"
#include "exec/threads.hpp"
#include "factors/back_ends.hpp"
#include "query/count_hits.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

class CpuTracer final : public Tracer {
 public:
  CpuTracer(const TriangulatedMesh& input, const SceneOptions& options) {
    HostExecutor executor;
    scene_ = prepare(executor, input, options);
  }

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  [[nodiscard]] const PreparedScene& prepared() const override { return scene_; }

  [[nodiscard]] std::string device_name() const override {
    const unsigned count = thread_count(threads);
    return fmt::format("{} thread{}, {}", count, count == 1 ? "" : "s", instructions_.name);
  }

  [[nodiscard]] Counts count(const CountOptions& options) const override {
    CpuShooter shooter(instructions_.trace_run);
    return count_hits(shooter, scene_, options);
  }

  [[nodiscard]] ViewFactors view_factors(const Mesh& mesh,
                                         const ViewFactorOptions& options) const override {
    CpuShooter shooter(instructions_.trace_run);
    return view_factors_on(shooter, mesh, scene_, options);
  }

 private:
  InstructionSet instructions_ = instruction_sets().front();
  PreparedScene scene_;
};

}  // namespace

std::unique_ptr<Tracer> make_cpu_tracer(const TriangulatedMesh& input,
                                        const SceneOptions& options) {
  return std::make_unique<CpuTracer>(input, options);
}

}  // namespace rayface
