# Random C programs against the host (see run.py). A real device is slow to build, so it gets few.

if(NOT Python3_FOUND)
    add_skipped_test(programs "Python 3")
    return()
endif()
if(NOT PTX2CL_CLANG)
    add_skipped_test(programs Clang)
    return()
endif()

function(add_program_test name label)
    add_test(NAME programs.${name}
             COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${ARGN}
                     --ptx2cl $<TARGET_FILE:ptx2cl> --clang ${PTX2CL_CLANG} --folder ${name})
    set_tests_properties(programs.${name} PROPERTIES LABELS "programs;${label}")
endfunction()

add_program_test(reference compiler 50:82 --batch 8 --ways reference)
add_program_test(device device 0:2 --ways thread block)
if(PTX2CL_OCLGRIND)
    add_program_test(oclgrind oclgrind 2:34 --ways thread block --oclgrind ${PTX2CL_OCLGRIND})
    # For these seeds Clang keeps 64-bit values in a frame that it aligns to 4 bytes.
    add_program_test(oclgrind32 oclgrind 1008:1024 --batch 8 --ways thread block --oclgrind ${PTX2CL_OCLGRIND}
                     --address-bits 32)
    # A device chosen for the other tests does not exist inside the simulator.
    set_tests_properties(programs.oclgrind programs.oclgrind32 PROPERTIES ENVIRONMENT PTX2CL_DEVICE=Oclgrind)
else()
    add_skipped_test(programs.oclgrind Oclgrind)
endif()
