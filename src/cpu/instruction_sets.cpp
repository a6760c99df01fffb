#include "cpu/trace_run.hpp"

namespace rayface {

std::vector<InstructionSet> instruction_sets() {
  std::vector<InstructionSet> sets;
#ifdef __x86_64__
  // The features that CMakeLists.txt compiles each copy for.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (avx2 && avx512) sets.push_back({"AVX-512", trace_run_avx512});
  if (avx2) sets.push_back({"AVX2", trace_run_avx2});
#endif
  sets.push_back({"baseline instructions", trace_run_baseline});
  return sets;
}

}  // namespace rayface
