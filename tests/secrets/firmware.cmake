pqb_glob(counts tests/secrets/count_*.c)
foreach(source IN LISTS counts)
    get_filename_component(name ${source} NAME_WE)
    pqb_semihosted_program(${name} ${source} ${CMAKE_CURRENT_LIST_DIR}/count.c
        ${PROJECT_SOURCE_DIR}/bench/measure.c)
endforeach()

pqb_semihosted_program(frames ${CMAKE_CURRENT_LIST_DIR}/frames.c ${CMAKE_CURRENT_LIST_DIR}/frames_call.S)
pqb_isa_programs(frames)
