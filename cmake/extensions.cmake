# Builds for RV32 cores that have Zbb, Zbkb or Zknh. lib/crypto/rv32/extensions.inc reads -march.
set(PQBOOT_ISA rv32imac CACHE STRING "rv32imac, then any of _zbb, _zbkb and _zknh that the core has")

# The libraries that all boards share use no atomics, so they also suit a core that has none.
string(REPLACE rv32imac rv32imc crypto_isa ${PQBOOT_ISA})
target_compile_options(pqb_crypto PRIVATE -march=${crypto_isa})
target_compile_options(pqb_core PRIVATE -march=rv32imc)
target_compile_options(pqb_client PRIVATE -march=rv32imc)

foreach(isa IN LISTS pqb_isa_variants)
    pqb_freestanding_library(pqb_crypto-${isa} ${crypto_sources})
    target_compile_options(pqb_crypto-${isa} PRIVATE -march=${isa})
endforeach()

# pqb_isa_programs(NAME): NAME-ISA.elf for each variant: the semihosted program with that library.
function(pqb_isa_programs name)
    get_target_property(sources ${name} SOURCES)
    get_target_property(directory ${name} RUNTIME_OUTPUT_DIRECTORY)
    foreach(isa IN LISTS pqb_isa_variants)
        pqb_semihosted_program(${name}-${isa} ${sources})
        set_target_properties(${name}-${isa} PROPERTIES LINK_LIBRARIES pqb_crypto-${isa}
            RUNTIME_OUTPUT_DIRECTORY ${directory})
    endforeach()
endfunction()
