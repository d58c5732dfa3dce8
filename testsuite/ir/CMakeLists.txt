# Tests of the passes and analyses. They need no OpenCL device.

file(GLOB tools CONFIGURE_DEPENDS tools/*.c)
add_library(ir_test_tools STATIC ${tools})
target_link_libraries(ir_test_tools PUBLIC ptx2cl_ir)

foreach(program fixtures random_passes random_threads)
    add_executable(ir_${program} ${program}.c)
    target_link_libraries(ir_${program} PRIVATE ir_test_tools)
endforeach()

function(add_ir_test name)
    add_test(NAME ir.${name} COMMAND ${ARGN})
    set_tests_properties(ir.${name} PROPERTIES LABELS compiler)
endfunction()

file(GLOB fixtures CONFIGURE_DEPENDS fixtures/*.ir)
foreach(file IN LISTS fixtures)
    cmake_path(GET file STEM name)
    add_ir_test(${name} ir_fixtures ${file})
endforeach()

add_ir_test(random_passes ir_random_passes 0 1000)
add_ir_test(random_threads ir_random_threads 0 1000)
