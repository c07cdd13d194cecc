pqb_test_program(webhook_receiver webhook_receiver.c)
pqb_unit_test(test_deadline test_deadline.c)
pqb_unit_test(test_rate_limit test_rate_limit.c)

# Nothing in the last one depends on the kind of database.
foreach(test api:sqlite api:postgres webhook:sqlite webhook:postgres listeners:sqlite)
    string(REPLACE : ";" parts ${test})
    list(POP_FRONT parts script backend)
    set(name test_${script}_on_${backend})
    add_test(NAME ${name}
        COMMAND env BACKEND=${backend} bash ${CMAKE_CURRENT_LIST_DIR}/test_${script}.sh)
    pqb_test_properties(${name})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED fleet_files)
endforeach()
