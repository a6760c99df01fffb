execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind 3 CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python package needs nanobind. Run:\n"
    "  ${Python_EXECUTABLE} -m pip install 'nanobind>=3.1,<4' numpy\n")
endif()

# The whole package is put together in the build folder, where the tests import it.
set(package ${PROJECT_BINARY_DIR}/python/rayface)
file(MAKE_DIRECTORY ${package})
foreach(file __init__.py _arrays.py _cast.py _meshio.py py.typed)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rayface/${file} ${package}/${file} SYMBOLIC)
endforeach()

nanobind_add_module(rayface_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN rayface
  calls.cpp
  cast.cpp
  check.cpp
  count.cpp
  exchange.cpp
  files.cpp
  members.cpp
  mesh.cpp
  module.cpp
  pictures.cpp
  scene.cpp
  sun.cpp
  tables.cpp
  view_factors.cpp)
get_target_property(nanobind_library rayface_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -Wno-shadow)
set_target_properties(rayface_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(rayface_python PRIVATE RAYFACE_VERSION="${PROJECT_VERSION}")
target_link_libraries(rayface_python PRIVATE rayface::rayface)
# Keeps the CUDA runtime inside apart from PyTorch's and CuPy's.
target_link_options(rayface_python PRIVATE LINKER:--exclude-libs,ALL)

nanobind_add_stub(rayface_python_stub INCLUDE_PRIVATE MODULE rayface._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${PROJECT_BINARY_DIR}/python DEPENDS rayface_python)

if(SKBUILD)
  install(TARGETS rayface_python rayface_cli DESTINATION rayface)
  install(FILES ${package}/_core.pyi DESTINATION rayface)
  install(FILES _rayface_command.py DESTINATION .)

  include(${PROJECT_SOURCE_DIR}/tools/package/notices.cmake)
  rayface_install_notices(${SKBUILD_METADATA_DIR}/licenses)
  file(GLOB nanobind_notice ${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE)
  install(FILES ${nanobind_notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses RENAME nanobind.txt)
endif()
