# What `cmake --install` and `cpack` deliver: the command, the headers and a shared library.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(notices.cmake)

# It holds the CUDA runtime and names its own dependencies, so a consumer needs neither the toolkit
# nor any third-party development package.
add_library(rayface_shared SHARED exports.map)
set_target_properties(rayface_shared PROPERTIES
  OUTPUT_NAME rayface EXPORT_NAME rayface LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(rayface_shared INTERFACE cxx_std_20)
target_link_libraries(rayface_shared PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,rayface>)
target_link_options(rayface_shared PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

install(TARGETS rayface_shared EXPORT rayface INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/rayface TYPE INCLUDE)
if(RAYFACE_CLI)
  install(TARGETS rayface_cli)
endif()
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/scenes TYPE DOC)
rayface_install_notices(${CMAKE_INSTALL_DOCDIR}/notices)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/rayface)
install(EXPORT rayface NAMESPACE rayface:: FILE rayface-config.cmake DESTINATION ${config_folder})
write_basic_package_version_file(rayface-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/rayface-config-version.cmake DESTINATION ${config_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The rayface developers")
  set(CPACK_PACKAGE_DESCRIPTION "The rayface command, and its C++ library and headers.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(RAYFACE_CUDA)
    # A package is for other machines too, so its kernels are first compiled for every architecture.
    set(cmake "\"${CMAKE_COMMAND}\"")
    set(CPACK_VERBATIM_VARIABLES ON)
    set(CPACK_INSTALL_COMMANDS "${cmake} -DRAYFACE_PORTABLE=ON \"${PROJECT_BINARY_DIR}\""
      "${cmake} --build \"${PROJECT_BINARY_DIR}\"")
  endif()
  include(CPack)
endif()
