// How types cross between C++ and Python. Every file of the binding must see the same set.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include "choices.hpp"
#include "columns.hpp"

namespace rayface::python {

using namespace nb::literals;
using Path = std::filesystem::path;

}  // namespace rayface::python
