// Times a step of the solver on a scene's view factors, beside cuSPARSE's product alone.
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <fmt/core.h>
#include <spdlog/common.h>  // For <chrono>, which the next lacks.
#include <spdlog/stopwatch.h>

#include <algorithm>
#include <cstdlib>

#include "backend/cuda/runtime.hpp"
#include "rayface/error.hpp"
#include "rayface/patches.hpp"
#include "scene/tracer.hpp"
#include "solve/enclosure.hpp"

namespace rayface::bench {
namespace {

constexpr int kSteps = 20;

/// Tells the median of the milliseconds between its ticks.
class Ticker {
 public:
  void tick() {
    laps_.push_back(1e3 * watch_.elapsed().count());
    watch_.reset();
  }

  [[nodiscard]] double median() {
    std::ranges::sort(laps_);
    return laps_[laps_.size() / 2];
  }

 private:
  spdlog::stopwatch watch_;
  std::vector<double> laps_;
};

double time_solver_step(const Scene& scene, const ViewFactors& matrix) {
  return run_query(scene, [&](auto& backend, const PreparedScene&) {
    const auto enclosure = solve::enclose(backend, matrix);
    solve::Equations equations{std::vector(3 * matrix.size(), 1.0), {}, {0, 0, 0}};
    for (std::size_t row = 0; row < matrix.size(); ++row) {
      equations.reflectance.insert(equations.reflectance.end(), {0.5, 0.9, 0.99});
    }
    Ticker ticker;
    static_cast<void>(enclosure->irradiance(equations, 0, [&](int steps, double) {
      ticker.tick();
      return steps < kSteps;
    }));
    return ticker.median();
  });
}

void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw DeviceError(cusparseGetErrorString(status));
}

/// The matrix in single precision, with eight bytes an entry as the solver has.
class Cusparse {
 public:
  explicit Cusparse(const ViewFactors& matrix) : rows_(static_cast<std::int64_t>(matrix.size())) {
    require(cusparseCreate(&handle_));
    owned_.emplace_back(handle_, cusparseDestroy);
    require(cusparseCreateCsr(&csr_, rows_, rows_, static_cast<std::int64_t>(matrix.factors.size()),
                              on_card<int>(matrix.row_starts), on_card<int>(matrix.columns.view()),
                              on_card<float>(matrix.factors.view()), CUSPARSE_INDEX_32I,
                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    owned_.emplace_back(csr_, cusparseDestroySpMat);
  }

  double time_one_channel(cusparseSpMVAlg_t algorithm) {
    auto* const x = vector();
    auto* const y = vector();
    return time(
        [&](auto function, auto... last) {
          require(
              function(handle_, kPlain, &kOne, csr_, x, &kZero, y, CUDA_R_32F, algorithm, last...));
        },
        cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV);
  }

  double time_three_channels(cusparseSpMMAlg_t algorithm) {
    auto* const x = three_vectors();
    auto* const y = three_vectors();
    return time(
        [&](auto function, auto... last) {
          require(function(handle_, kPlain, kPlain, &kOne, csr_, x, &kZero, y, CUDA_R_32F,
                           algorithm, last...));
        },
        cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM);
  }

 private:
  static constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  static constexpr float kOne = 1, kZero = 0;

  template <class Stored, class Items>
  void* on_card(const Items& items) {
    const std::vector<Stored> stored(items.begin(), items.end());
    void* memory = nullptr;
    check(cudaMalloc(&memory, stored.size() * sizeof(Stored)), "allocate memory");
    owned_.emplace_back(memory, cudaFree);
    check(cudaMemcpy(memory, stored.data(), stored.size() * sizeof(Stored), cudaMemcpyDefault),
          "copy memory");
    return memory;
  }

  cusparseDnVecDescr_t vector() {
    cusparseDnVecDescr_t made = nullptr;
    require(cusparseCreateDnVec(&made, rows_, on_card<float>(std::vector<float>(rows_, 1)),
                                CUDA_R_32F));
    owned_.emplace_back(made, cusparseDestroyDnVec);
    return made;
  }

  cusparseDnMatDescr_t three_vectors() {
    cusparseDnMatDescr_t made = nullptr;
    require(cusparseCreateDnMat(&made, rows_, 3, 3,
                                on_card<float>(std::vector<float>(3 * rows_, 1)), CUDA_R_32F,
                                CUSPARSE_ORDER_ROW));
    owned_.emplace_back(made, cusparseDestroyDnMat);
    return made;
  }

  /// `call(function, last argument)` supplies the arguments that the three functions share.
  template <class Call>
  double time(Call call, auto size_scratch, auto preprocess, auto multiply) {
    std::size_t bytes = 0;
    call(size_scratch, &bytes);
    void* const scratch = on_card<char>(std::vector<char>(bytes + 1));
    call(preprocess, scratch);
    Ticker ticker;
    for (int step = 0; step <= kSteps; ++step) {
      call(multiply, scratch);
      check(cudaDeviceSynchronize(), "multiply");
      ticker.tick();
    }
    return ticker.median();
  }

  std::int64_t rows_;
  cusparseHandle_t handle_ = nullptr;
  cusparseSpMatDescr_t csr_ = nullptr;
  std::vector<std::shared_ptr<void>> owned_;
};

/// In bytes a millisecond.
double peak_bandwidth() {
  int kilohertz = 0;
  int bits = 0;
  check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, 0), "tell its clock");
  check(cudaDeviceGetAttribute(&bits, cudaDevAttrGlobalMemoryBusWidth, 0), "tell its bus");
  return 2.0 * kilohertz * bits / 8;
}

void run(const std::filesystem::path& path, double max_edge) {
  const Mesh mesh = read_mesh(path);
  const Scene scene(max_edge > 0 ? subdivide(mesh, max_edge) : mesh, {.backend = Backend::cuda});
  const ViewFactors matrix = view_factors(scene, {.rays = 1024});
  const double step = time_solver_step(scene, matrix);
  const double bytes = 8.0 * static_cast<double>(matrix.factors.size());
  fmt::print("{}: {} rows, {} entries\n", path.stem().string(), matrix.size(),
             matrix.factors.size());
  fmt::print(
      "  solver step, three channels: {:.3f} ms, {:.0f} GB/s of entries, {:.0f}% of the peak\n",
      step, bytes / step / 1e6, 100 * bytes / step / peak_bandwidth());

  fmt::print("  cuSPARSE SpMV, one channel: {:.3f} ms\n",
             std::min(Cusparse(matrix).time_one_channel(CUSPARSE_SPMV_CSR_ALG1),
                      Cusparse(matrix).time_one_channel(CUSPARSE_SPMV_CSR_ALG2)));
  fmt::print("  cuSPARSE SpMM, three channels: {:.3f} ms\n",
             std::min(Cusparse(matrix).time_three_channels(CUSPARSE_SPMM_CSR_ALG2),
                      Cusparse(matrix).time_three_channels(CUSPARSE_SPMM_CSR_ALG3)));
}

}  // namespace
}  // namespace rayface::bench

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3)
    throw rayface::InputError("usage: rayface-bench-solver SCENE [MAX_EDGE]");
  rayface::bench::run(argv[1], argc > 2 ? std::stod(argv[2]) : 0);
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return EXIT_FAILURE;
}
