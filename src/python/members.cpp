#include "members.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "rayface/error.hpp"

namespace rayface::python {

std::uint64_t whole_number(const char* name, const Number& given, std::uint64_t most) {
  constexpr double kLastExact = 0x1p53;
  std::uint64_t whole = 0;
  if (nb::try_cast(given, whole) && whole <= most) return whole;
  const double last = std::min(kLastExact, static_cast<double>(most));
  double real = 0;
  if (nb::try_cast(given, real) && real >= 0 && real <= last && std::floor(real) == real) {
    return static_cast<std::uint64_t>(real);
  }
  throw InputError(std::string(name) + " must be a whole number from 0 to " + std::to_string(most) +
                   ", not " + nb::repr(given).c_str());
}

void describe_record(nb::handle type, const std::vector<const char*>& attributes) {
  const auto state = [=](nb::handle record) {
    nb::dict values;
    for (const char* name : attributes) values[name] = record.attr(name);
    return values;
  };
  const auto text = [=](nb::handle record) {
    nb::list parts;
    for (const auto [name, value] : state(record))
      parts.append(nb::str("{}={!r}").format(name, value));
    return nb::str("{}({})").format(type.attr("__name__"), nb::str(", ").attr("join")(parts));
  };
  nb::cpp_function_def(state, nb::scope(type), nb::name("__getstate__"), nb::is_method());
  nb::cpp_function_def(text, nb::scope(type), nb::name("__repr__"), nb::is_method());
}

}  // namespace rayface::python
