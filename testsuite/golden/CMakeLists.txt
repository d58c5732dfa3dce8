# Each NAME.ptx translates to NAME.expected. UPDATE=1 in the environment rewrites those, for review.

file(GLOB inputs CONFIGURE_DEPENDS *.ptx)
foreach(input IN LISTS inputs)
    cmake_path(GET input STEM name)
    add_test(NAME golden.${name}
             COMMAND ${CMAKE_COMMAND} -DPTX2CL=$<TARGET_FILE:ptx2cl> -DNAME=${name} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake)
    set_tests_properties(golden.${name} PROPERTIES LABELS compiler)
endforeach()
