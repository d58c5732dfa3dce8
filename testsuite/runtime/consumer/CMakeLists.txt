# A user's project, which finds an installed ptx2cl in the way that FINDER names.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C)

add_executable(consumer consumer.c)
if(FINDER STREQUAL "package")
    find_package(ptx2cl 0.1 REQUIRED)
    target_link_libraries(consumer PRIVATE ptx2cl::ptx2cl)
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(ptx2cl REQUIRED IMPORTED_TARGET ptx2cl)
    target_link_libraries(consumer PRIVATE PkgConfig::ptx2cl)
endif()
