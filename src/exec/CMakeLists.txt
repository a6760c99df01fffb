target_sources(rayface PRIVATE host_executor.cpp host_pages.cpp reserve.cpp room.cpp)
target_link_libraries(rayface PRIVATE PkgConfig::libuv)
