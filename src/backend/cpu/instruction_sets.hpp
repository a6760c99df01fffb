// Code that traces rays on the CPU is compiled once for each instruction set, by
// `add_packet_sources` in CMake. Such a file defines a function template on InstructionSet, marks
// it `gnu::flatten` so that no helper is left as a symbol that another copy could link to, and
// instantiates it for `InstructionSet::RAYFACE_INSTRUCTIONS`.
#pragma once

#include <type_traits>
#include <vector>

namespace rayface {

enum class InstructionSet { baseline, avx2, avx512 };

/// Those that this processor has, the fastest first. All give the same results.
[[nodiscard]] std::vector<InstructionSet> instruction_sets();

[[nodiscard]] const char* name_of(InstructionSet set);

/// Returns `pick(set)`, with the set as a constant that can choose the copy of a function.
template <class Pick>
auto compiled_for([[maybe_unused]] InstructionSet set, Pick pick) {
  using enum InstructionSet;
#ifdef __x86_64__
  if (set == avx512) return pick(std::integral_constant<InstructionSet, avx512>());
  if (set == avx2) return pick(std::integral_constant<InstructionSet, avx2>());
#endif
  return pick(std::integral_constant<InstructionSet, baseline>());
}

}  // namespace rayface
