# The devices of `scripts/demo --fleet`, on which the console is tested too.
add_executable(simulated_fleet tests/console/simulated_fleet.c)
target_link_libraries(simulated_fleet PRIVATE fleet_mocks)
set_target_properties(simulated_fleet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

pqb_script_tests()
