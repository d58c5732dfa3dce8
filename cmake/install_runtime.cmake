# Installs libptx2cl with its header, its CMake package and its pkg-config file. No installed file holds the
# prefix, so the tree can be moved.

include(CMakePackageConfigHelpers)

install(TARGETS ptx2cl_shared EXPORT ptx2cl INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/runtime/ptx2cl.h TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ptx2cl)
install(EXPORT ptx2cl NAMESPACE ptx2cl:: FILE ptx2cl-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ptx2cl-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/ptx2cl-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ptx2cl-config-version.cmake
        DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/ptx2cl.pc.in ptx2cl.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ptx2cl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
