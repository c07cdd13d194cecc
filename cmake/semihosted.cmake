# Tests and benchmarks of the cryptography, which run on an RV32 core with no board.

# pqb_crypto_library(NAME KERNELS ISA): the objects that a bootloader with those links.
function(pqb_crypto_library name port_KERNELS isa)
    set(port_ISA rv32imac)
    string(REGEX MATCH "_.*" port_EXTENSIONS ${isa})
    set(files ${pqb_library})
    list(FILTER files INCLUDE REGEX "^lib/crypto/")
    pqb_objects(objects ${files} ${pqb_kernels_${port_KERNELS}} ${pqb_sha256_${port_KERNELS}})
    add_library(${name} STATIC ${objects})
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

pqb_crypto_library(pqb_crypto rv32 ${PQBOOT_ISA})
pqb_crypto_library(pqb_crypto-small rv32-small rv32imac)
foreach(isa IN LISTS pqb_isa_variants)
    pqb_crypto_library(pqb_crypto-${isa} rv32 ${isa})
endforeach()

# pqb_semihosted_program(NAME SOURCE...): a test program with picolibc, whose files, arguments and
# exit status are the host's. tests/support/run-rv32 runs it.
function(pqb_semihosted_program name)
    add_executable(${name} ${ARGN})
    target_compile_options(${name} PRIVATE -O2 --specs=picolibc.specs)
    target_link_libraries(${name} PRIVATE pqb_crypto)
    target_link_options(${name} PRIVATE --specs=picolibc.specs --oslib=semihost --crt0=semihost
        "LINKER:--defsym=__flash=0x80000000,--defsym=__flash_size=0x400000"
        "LINKER:--defsym=__ram=0x80400000,--defsym=__ram_size=0x1000000,--defsym=__stack_size=0x40000")
    set_target_properties(${name} PROPERTIES SUFFIX .elf
        RUNTIME_OUTPUT_DIRECTORY ${PQBOOT_OUTPUT}/tests/rv32)
endfunction()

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
