# What the front end refuses, and what it must take however it is spelled or saved.

if(NOT Python3_FOUND)
    add_skipped_test(errors "Python 3")
    return()
endif()

foreach(topic messages files spellings)
    add_test(NAME errors.${topic} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(errors.${topic} PROPERTIES LABELS compiler ENVIRONMENT "PTX2CL=$<TARGET_FILE:ptx2cl>")
endforeach()
