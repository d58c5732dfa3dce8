file(GLOB sources CONFIGURE_DEPENDS *.c support/*.c analysis/*.c passes/*.c)
add_library(ptx2cl_ir STATIC ${sources})
target_include_directories(ptx2cl_ir PUBLIC ${PROJECT_SOURCE_DIR})
