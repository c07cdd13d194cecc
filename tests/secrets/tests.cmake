# See taint.h and count.h for how to add an algorithm.

# Valgrind cannot run beside the sanitizers. It also lets a conditional move pass, which RV32 would
# make a branch, so the checks run on an unoptimised build too.
add_library(pqb_crypto_unoptimised STATIC ${crypto_sources})
target_compile_options(pqb_crypto_unoptimised PRIVATE -O0)

# pqb_taint_test(NAME BUILD SOURCE LIBRARY): the test secrets.NAME.BUILD.
function(pqb_taint_test name build source library)
    set(program taint_${name}_${build})
    add_executable(${program} ${source} ${CMAKE_CURRENT_LIST_DIR}/taint.c)
    target_link_libraries(${program} PRIVATE ${library})
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME secrets.${name}.${build}
        COMMAND valgrind --quiet --error-exitcode=1 $<TARGET_FILE:${program}>)
    pqb_test_properties(secrets.${name}.${build})
endfunction()

pqb_glob(checks tests/secrets/taint_*.c)
foreach(source IN LISTS checks)
    string(REGEX REPLACE ".*/taint_(.*)\\.c$" "\\1" name ${source})
    pqb_taint_test(${name} optimised ${source} pqb_device)
    pqb_taint_test(${name} unoptimised ${source} pqb_crypto_unoptimised)
endforeach()

pqb_taint_test(leak is_found ${CMAKE_CURRENT_LIST_DIR}/leak.c pqb_device)
set_tests_properties(secrets.leak.is_found PROPERTIES
    PASS_REGULAR_EXPRESSION "Conditional jump.*Use of uninitialised value")

pqb_glob(counts tests/secrets/count_*.c)
foreach(source IN LISTS counts)
    string(REGEX REPLACE ".*/count_(.*)\\.c$" "\\1" name ${source})
    add_test(NAME secrets.${name}.rv32 COMMAND ${PROJECT_SOURCE_DIR}/tests/support/run-rv32
        ${PROJECT_BINARY_DIR}/tests/rv32/count_${name}.elf)
    pqb_test_properties(secrets.${name}.rv32)
endforeach()

foreach(isa rv32imac ${pqb_isa_variants})
    string(REGEX REPLACE "-rv32imac$" "" program frames-${isa})
    add_test(NAME secrets.frames.${isa} COMMAND ${CMAKE_COMMAND} -E env RV32_CPU=rv32,zbkb=on,zknh=on
        ${PROJECT_SOURCE_DIR}/tests/support/run-rv32 ${PROJECT_BINARY_DIR}/tests/rv32/${program}.elf)
    pqb_test_properties(secrets.frames.${isa})
endforeach()

pqb_script_tests()
