// How columns of numbers cross between C++ and NumPy.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/detail/nb_list.h>

#include <array>
#include <span>
#include <type_traits>
#include <vector>

#include "rayface/table.hpp"

namespace nb = nanobind;

namespace rayface::python {

/// The NumPy type of an element. Counts become signed, because NumPy turns uint64 mixed with int64
/// into floats, and PyTorch barely supports it. Flags become bool.
template <class T>
struct Element {
  using Number = std::conditional_t<std::is_same_v<T, std::uint64_t>, std::int64_t,
                                    std::conditional_t<std::is_same_v<T, std::uint8_t>, bool, T>>;
  using Array = nb::ndarray<const Number, nb::c_contig, nb::device::cpu>;
  static constexpr std::size_t kWidth = 1;
};
template <class T, std::size_t N>
struct Element<std::array<T, N>> {
  using Number = T;
  using Array = nb::ndarray<const T, nb::shape<-1, N>, nb::c_contig, nb::device::cpu>;
  static constexpr std::size_t kWidth = N;
};

template <class T>
concept Numeric = std::is_arithmetic_v<typename Element<T>::Number>;

/// Hands a value to Python, which destroys it with the last array that refers to it.
template <class T>
nb::capsule keep(T value) {
  return {new T(std::move(value)), [](void* kept) noexcept { delete static_cast<T*>(kept); }};
}

/// An array over elements that `owner` keeps alive. Const elements make it read-only.
template <class Framework = nb::numpy, class T>
nb::object array_over(std::span<T> elements, nb::handle owner, nb::dlpack::device device = {}) {
  using Number = typename Element<std::remove_const_t<T>>::Number;
  using Scalar = std::conditional_t<std::is_const_v<T>, const Number, Number>;
  const std::array shape{elements.size(), Element<std::remove_const_t<T>>::kWidth};
  return nb::ndarray<Framework, Scalar>(elements.data(), std::is_arithmetic_v<T> ? 1 : 2,
                                        shape.data(), owner, nullptr, nb::dtype<Number>(),
                                        device.device_type, device.device_id)
      .cast();
}

template <Numeric T>
nb::object copy_to_array(std::span<const T> elements) {
  std::vector<T> copy(elements.begin(), elements.end());
  const std::span<T> copied(copy);
  return array_over(copied, keep(std::move(copy)));
}

template <Numeric T>
std::vector<T> copy_from_array(nb::handle source) {
  using Array = typename Element<T>::Array;
  const auto array = nb::cast<Array>(nb::module_::import_("numpy").attr("asarray")(source));
  const auto* first = reinterpret_cast<const T*>(array.data());
  return {first, first + array.nbytes() / sizeof(T)};
}

template <class T>
std::span<const T> elements_of(const std::vector<T>& column) {
  return column;
}
template <class T>
std::span<const T> elements_of(const Values<T>& column) {
  return column.view();
}

}  // namespace rayface::python

// NOLINTBEGIN(readability-identifier-naming): nanobind fixes the names.
namespace nanobind::detail {

/// A column that is a member of a Python object is viewed, and any other is copied.
template <class Column, class T>
struct column_caster {
  using Array = ndarray<numpy, typename rayface::python::Element<T>::Number>;
  NB_TYPE_CASTER(Column, const_name("@numpy.typing.ArrayLike@") + make_caster<Array>::Name +
                             const_name("@"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept try {
    value = Column(rayface::python::copy_from_array<T>(source));
    return true;
  } catch (const std::exception&) {
    return false;
  }

  static handle from_cpp(const Column& column, rv_policy policy, cleanup_list* call) noexcept try {
    using namespace rayface::python;
    const std::span<const T> elements = elements_of(column);
    const bool is_member = policy == rv_policy::reference_internal;
    return (is_member ? array_over(elements, call->self()) : copy_to_array(elements)).release();
  } catch (const std::exception&) {
    return PyErr_NoMemory();
  }
};

template <class T>
struct type_caster<std::vector<T>>
    : std::conditional_t<rayface::python::Numeric<T>, column_caster<std::vector<T>, T>,
                         list_caster<std::vector<T>, T>> {};

template <class T>
struct type_caster<rayface::Values<T>> : column_caster<rayface::Values<T>, T> {};

}  // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)
