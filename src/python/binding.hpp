// The parts of the module, each in a file of its own, and what they are written with.
#pragma once

#include "calls.hpp"
#include "casters.hpp"
#include "members.hpp"

namespace rayface::python {

void bind_mesh(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_files(nb::module_& module);
void bind_count(nb::module_& module);
void bind_cast(nb::module_& module);
void bind_check(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_pictures(nb::module_& module);
void bind_sun(nb::module_& module);
void bind_tables(nb::module_& module);
void bind_view_factors(nb::module_& module);

}  // namespace rayface::python
