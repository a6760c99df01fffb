add_subdirectory(cli)
add_subdirectory(shapes)
add_subdirectory(bench)
