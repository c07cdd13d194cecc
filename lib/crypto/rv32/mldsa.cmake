# The inner loops of ML-DSA and SHAKE are built for speed, unless the target is marked PQB_SMALL.
# Scheduling before register allocation only makes them spill.
foreach(name shake mldsa_pack mldsa_poly mldsa_round mldsa_sample mldsa_secret_round
    mldsa_secret_sample mldsa_table)
    set_source_files_properties(${PROJECT_SOURCE_DIR}/lib/crypto/${name}.c
        PROPERTIES COMPILE_OPTIONS "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:PQB_SMALL>>>:-O2;-fno-schedule-insns>")
endforeach()
