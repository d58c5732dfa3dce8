# What only the reference interpreter does: its reports, and the order in which it runs lanes and warps.
# Its instructions are tested with the kernels in ../kernels.

if(NOT Python3_FOUND)
    add_skipped_test(reference "Python 3")
    return()
endif()

foreach(topic barriers faults lockstep warps)
    add_test(NAME reference.${topic} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(reference.${topic} PROPERTIES LABELS compiler ENVIRONMENT PTX2CL=$<TARGET_FILE:ptx2cl>)
endforeach()
