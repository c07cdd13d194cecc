include(tests/sim/targets.cmake)

pqb_unit_test(test_operations test_operations.c mock_device.c ../sim/nor.c ../sim/product.c)
pqb_test_program(coap_cases coap_cases.c client.c mock_device.c)
pqb_test_program(batch_cases batch_cases.c mock_device.c)
pqb_unit_test(test_server_state test_server_state.c mock_device.c)

# These have no sanitizers: scripts start the first often, and tests/fleet/benchmark runs the second.
add_library(fleet_mocks STATIC tests/fleet/client.c tests/fleet/mock_device.c
    tests/fleet/mock_software.c)
target_link_libraries(fleet_mocks PUBLIC pqb_host)
add_executable(mock_devices tests/fleet/mock_devices.c)
add_executable(fleet_benchmark tests/fleet/benchmark.c)
add_executable(scale_fill tests/fleet/scale_fill.c)
add_executable(scale_benchmark tests/fleet/scale_benchmark.c)
foreach(program scale_fill scale_benchmark mock_devices fleet_benchmark)
    target_link_libraries(${program} PRIVATE fleet_mocks)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()

add_test(NAME fleet_files COMMAND bash ${CMAKE_CURRENT_LIST_DIR}/make_files.sh)
pqb_test_properties(fleet_files)
set_tests_properties(fleet_files PROPERTIES FIXTURES_SETUP fleet_files)

# Every script runs on both databases, but for the one about packaging.
pqb_glob(fleet_scripts tests/fleet/test_*.sh)
foreach(script IN LISTS fleet_scripts)
    get_filename_component(name ${script} NAME_WE)
    set(backends sqlite postgres)
    if(name STREQUAL test_deployment)
        set(backends sqlite)
    endif()
    foreach(backend IN LISTS backends)
        add_test(NAME ${name}_on_${backend} COMMAND env BACKEND=${backend} bash ${script})
        pqb_test_properties(${name}_on_${backend})
        set_tests_properties(${name}_on_${backend} PROPERTIES FIXTURES_REQUIRED fleet_files)
    endforeach()
endforeach()
