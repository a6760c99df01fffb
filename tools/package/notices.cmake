# Installs the licence notices of the font and the libraries that a package may hold, as Debian
# records them.
function(rayface_install_notices destination)
  file(READ ${PROJECT_SOURCE_DIR}/tools/setup/packages.txt listed)
  string(REGEX REPLACE ".*# Libraries" "" listed "${listed}")
  string(REGEX MATCHALL "[a-z0-9-]+-dev|fonts-[a-z-]+" packages "${listed}")
  # These come with spdlog and libzip.
  file(GLOB indirect RELATIVE /usr/share/doc /usr/share/doc/libfmt-dev
    /usr/share/doc/libbz2-1.0 /usr/share/doc/libssl3*)

  foreach(package IN LISTS packages indirect)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    if(EXISTS ${notice})
      install(FILES ${notice} DESTINATION ${destination} RENAME ${package}.txt)
    else()
      message(STATUS "No licence notice found for ${package}: add it to packages that you pass on")
    endif()
  endforeach()
  if(RAYFACE_CUDA)
    # The CUDA runtime and CUB, as NVIDIA's installer, its Debian packages or its wheels have them.
    cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
    file(GLOB cuda_notices ${toolkit}/EULA.txt /usr/share/doc/cuda-cudart-dev-*/copyright
      ${toolkit}/*/nvidia_cuda_runtime-*/licenses/License.txt)
    foreach(notice IN LISTS cuda_notices)
      install(FILES ${notice} DESTINATION ${destination} RENAME cuda.txt)
    endforeach()
  endif()
  # Debian's notices refer to these by name.
  set(common /usr/share/common-licenses)
  file(GLOB shared_texts ${common}/Apache-2.0 ${common}/GPL-3 ${common}/LGPL-2.1 ${common}/LGPL-3)
  install(FILES ${shared_texts} DESTINATION ${destination})
endfunction()
