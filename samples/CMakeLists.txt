# The program that ./quickstart runs.

add_executable(wave wave.c)
target_link_libraries(wave PRIVATE ptx2cl_runtime $<$<BOOL:${UNIX}>:m>)

if(PTX2CL_TESTS)
    add_test(NAME samples.translate COMMAND ptx2cl ${CMAKE_CURRENT_SOURCE_DIR}/wave.ptx -o wave.cl)
    add_test(NAME samples.wave COMMAND wave wave.cl)
    set_tests_properties(samples.translate PROPERTIES LABELS samples FIXTURES_SETUP wave_module)
    set_tests_properties(samples.wave PROPERTIES LABELS samples FIXTURES_REQUIRED wave_module)
endif()
