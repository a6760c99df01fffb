// <chrono> as Python's datetime module. nanobind's own casters would read a time in the machine's
// zone, and a bare number as seconds.
#pragma once

#include <chrono>

#include "binding.hpp"

namespace rayface::python {

inline nb::object datetime(const char* name) { return nb::module_::import_("datetime").attr(name); }

/// Each has a `kName`, and `read` and `write` that throw for what they cannot convert.
template <class T>
struct Time {};

template <class Count, class Unit>
struct Time<std::chrono::duration<Count, Unit>> {
  static constexpr auto kName = nb::detail::const_name("datetime.timedelta");
  static std::chrono::duration<Count, Unit> read(nb::handle span) {
    const std::chrono::duration<double> seconds(nb::cast<double>(span.attr("total_seconds")()));
    return std::chrono::round<std::chrono::duration<Count, Unit>>(seconds);
  }
  static nb::object write(std::chrono::seconds span) {
    return datetime("timedelta")(0, span.count());
  }
};

template <>
struct Time<std::chrono::year_month_day> {
  static constexpr auto kName = nb::detail::const_name("datetime.date");
  static std::chrono::year_month_day read(nb::handle date) {
    const auto part = [&](const char* name) { return nb::cast<int>(date.attr(name)); };
    return std::chrono::year(part("year")) / part("month") / part("day");
  }
  static nb::object write(std::chrono::year_month_day date) {
    return datetime("date")(int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
  }
};

/// The system's clock takes a datetime with a time zone, and a local clock one without.
template <class Clock>
struct Time<std::chrono::time_point<Clock, std::chrono::seconds>> {
  using Moment = std::chrono::time_point<Clock, std::chrono::seconds>;
  static constexpr auto kName = nb::detail::const_name("datetime.datetime");
  static nb::object epoch() {
    const bool is_local = std::is_same_v<Clock, std::chrono::local_t>;
    const nb::object zone = is_local ? nb::none() : nb::object(datetime("timezone").attr("utc"));
    return datetime("datetime")(1970, 1, 1, nb::arg("tzinfo") = zone);
  }
  static Moment read(nb::handle moment) {
    return Moment(Time<std::chrono::seconds>::read(moment - epoch()));
  }
  static nb::object write(Moment moment) {
    return epoch() + Time<std::chrono::seconds>::write(moment.time_since_epoch());
  }
};

}  // namespace rayface::python

// NOLINTBEGIN(readability-identifier-naming): nanobind fixes the names.
template <class T>
requires requires { rayface::python::Time<T>::kName; }
struct nanobind::detail::type_caster<T, int> {
  using Time = rayface::python::Time<T>;
  NB_TYPE_CASTER(T, Time::kName)

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*call*/) noexcept try {
    value = Time::read(source);
    return true;
  } catch (const std::exception&) {
    return false;
  }

  static handle from_cpp(T time, rv_policy /*policy*/, cleanup_list* /*call*/) noexcept try {
    return Time::write(time).release();
  } catch (const std::exception&) {
    return {};
  }
};
// NOLINTEND(readability-identifier-naming)
