# Finds all that the build needs, so that one message can name all that is missing.

# Notes the Debian package, and so its install command, unless the variable `found` is true.
macro(rayface_need found package)
  if(NOT ${found})
    list(APPEND rayface_missing ${package})
  endif()
endmacro()

macro(rayface_find package name)
  find_package(${name} ${ARGN} QUIET)
  rayface_need(${name}_FOUND ${package})
endmacro()

macro(rayface_find_pkg_config package name)
  if(PkgConfig_FOUND)
    pkg_check_modules(${name} QUIET IMPORTED_TARGET ${name})
  endif()
  rayface_need(${name}_FOUND ${package})
endmacro()

set(rayface_missing "")
find_package(Threads REQUIRED)
rayface_find(pkgconf PkgConfig)
rayface_find(libassimp-dev assimp)
rayface_find(libhwy-dev hwy)
rayface_find(libicu-dev ICU COMPONENTS uc)
rayface_find(libpng-dev PNG)
rayface_find(libspdlog-dev spdlog)
rayface_find(libtbb-dev TBB)
rayface_find(libtinyobjloader-dev tinyobjloader)
rayface_find(nlohmann-json3-dev nlohmann_json)
rayface_find(zlib1g-dev ZLIB)
rayface_find_pkg_config(liberfa-dev erfa)
rayface_find_pkg_config(libuv1-dev libuv)
rayface_find_pkg_config(libzip-dev libzip)
rayface_find_pkg_config(nettle-dev nettle)

find_path(CSV_INCLUDE_DIR csv.h)
rayface_need(CSV_INCLUDE_DIR libcsv-dev)
find_library(CSV_LIBRARY csv)
rayface_need(CSV_LIBRARY libcsv-dev)
find_path(UTF8CPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
rayface_need(UTF8CPP_INCLUDE_DIR libutfcpp-dev)
find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
rayface_need(STB_INCLUDE_DIR libstb-dev)
# The static library adds nothing to the start of a run that draws no picture.
find_library(STB_LIBRARY NAMES libstb.a stb)
rayface_need(STB_LIBRARY libstb-dev)
find_file(RAYFACE_FONT DejaVuSans.ttf PATHS /usr/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF DOC "The font for pictures")
rayface_need(RAYFACE_FONT fonts-dejavu-core)

if(RAYFACE_CLI)
  rayface_find(libcereal-dev cereal)
  rayface_find(libcli11-dev CLI11)
endif()
if(RAYFACE_PYTHON)
  rayface_find(python3-dev Python 3.10
    COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
endif()
if(RAYFACE_TESTS)
  rayface_find("libgtest-dev;libgmock-dev" GTest)
endif()

if(rayface_missing)
  list(REMOVE_DUPLICATES rayface_missing)
  list(JOIN rayface_missing " " rayface_missing)
  message(FATAL_ERROR "rayface needs packages that are missing. On Debian or Ubuntu, run:\n"
    "  sudo apt-get install ${rayface_missing}\n")
endif()

# Assimp is loaded by this name when a file needs it.
get_target_property(assimp_configurations assimp::assimp IMPORTED_CONFIGURATIONS)
list(GET assimp_configurations 0 assimp_configuration)
get_target_property(RAYFACE_ASSIMP_SONAME assimp::assimp IMPORTED_SONAME_${assimp_configuration})
