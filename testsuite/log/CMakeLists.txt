# What kernels print and why they stop: through the command line in both forms, and through the C API.

if(NOT PTX2CL_CLANG OR NOT Python3_FOUND)
    add_skipped_test(log "Clang or Python 3")
    return()
endif()

add_executable(log_api api.c)
target_link_libraries(log_api PRIVATE ptx2cl_runtime)

function(add_log_test runtime launcher)
    add_test(NAME log.${runtime} COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_log.py)
    set(environment PTX2CL=$<TARGET_FILE:ptx2cl> LOG_API=$<TARGET_FILE:log_api> CLANG=${PTX2CL_CLANG}
                    OCLGRIND=${launcher} ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 ${ARGN})
    set_tests_properties(log.${runtime} PROPERTIES LABELS "log;${runtime}" ENVIRONMENT "${environment}")
endfunction()

add_log_test(device "")
if(PTX2CL_OCLGRIND)
    add_log_test(oclgrind ${PTX2CL_OCLGRIND} PTX2CL_DEVICE=Oclgrind)
else()
    add_skipped_test(log.oclgrind Oclgrind)
endif()
