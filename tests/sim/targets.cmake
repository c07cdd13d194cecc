# pqb_sim_test(NAME SOURCE...): a cmocka program that uses the simulated device.
function(pqb_sim_test name)
    pqb_unit_test(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE pqb_sim_checked)
endfunction()

# pqb_sim_long_test(NAME SOURCE...): the same without the sanitizers, for exhaustive runs.
function(pqb_sim_long_test name)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE pqb_sim)
    target_compile_definitions(${name} PRIVATE SIM_EXHAUSTIVE=1)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    add_test(NAME ${name} COMMAND ${name})
    pqb_test_properties(${name})
endfunction()

# pqb_sim_memoise(NAME): the program remembers the results of verifying and preparing.
function(pqb_sim_memoise name)
    target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/sim/memo.c)
    foreach(function slhdsa_verify mldsa_verify mldsa_verify_streamed mldsa_prepare
            ed25519_verify ed25519_verify_streamed ed25519_prepare)
        target_link_options(${name} PRIVATE LINKER:--wrap=pqb_${function})
    endforeach()
endfunction()
