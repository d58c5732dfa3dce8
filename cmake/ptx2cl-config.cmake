# What find_package(ptx2cl) reads. It defines the target ptx2cl::ptx2cl.
include("${CMAKE_CURRENT_LIST_DIR}/ptx2cl-targets.cmake")
