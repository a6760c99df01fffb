#include <spdlog/fmt/fmt.h>

#include "backend/cpu/cpu_backend.hpp"
#include "scene/contact/open_parts.hpp"
#include "scene/prepare.hpp"
#include "scene/tracer.hpp"

namespace rayface {
namespace {

class CpuTracer final : public Tracer {
 public:
  CpuTracer(const TriangulatedMesh& input, const SceneOptions& options)
      : threads_(thread_count(options.threads)) {
    replace(input, options);
  }

  [[nodiscard]] Backend backend() const override { return Backend::cpu; }
  [[nodiscard]] const PreparedScene& prepared() const override { return scene_; }

  [[nodiscard]] std::string device_name() const override {
    return fmt::format("{} thread{}, {}", threads_, threads_ == 1 ? "" : "s",
                       name_of(instructions_));
  }

  void replace(const TriangulatedMesh& input, const SceneOptions& options) override {
    HostExecutor executor;
    scene_ = prepare(executor, input, options);
    wide_tree_.emplace();
    forget_open_parts();
  }

  void lend_backend(const std::function<void(AnyBackend)>& use) const override {
    CpuBackend backend(instructions_, &*wide_tree_);
    use(&backend);
  }

  [[nodiscard]] std::vector<FaceContact> contacts() const override {
    HostExecutor executor;
    return find_contacts(executor, scene_);
  }

 private:
  [[nodiscard]] OpenParts make_open_parts(bool two_sided) const override {
    HostExecutor executor;
    return find_open_parts(executor, scene_, two_sided);
  }

  unsigned threads_;
  InstructionSet instructions_ = instruction_sets().front();
  PreparedScene scene_;
  mutable std::optional<WideTree> wide_tree_;
};

}  // namespace

std::unique_ptr<Tracer> make_cpu_tracer(const TriangulatedMesh& input,
                                        const SceneOptions& options) {
  return std::make_unique<CpuTracer>(input, options);
}

}  // namespace rayface
