# Finds the sources that the host and the firmware share.

# Beside RV32IMAC, the crypto library is built, tested and measured for these.
set(pqb_isa_variants rv32imac_zbb rv32imac_zbkb_zknh)

# pqb_glob(OUT PATTERN...): the files under the project's root that match.
function(pqb_glob out)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB found CONFIGURE_DEPENDS ${ARGN})
    set(${out} ${found} PARENT_SCOPE)
endfunction()

include(${PROJECT_SOURCE_DIR}/integrations/cmake/parts.cmake)

# What the host runs of the device's code: its cryptography, and the rest that knows no board.
set(crypto_sources ${pqb_library} ${pqb_kernels_portable} ${pqb_sha256_portable})
set(core_sources ${crypto_sources})
list(FILTER crypto_sources INCLUDE REGEX "^lib/crypto/")
list(FILTER core_sources EXCLUDE REGEX "^lib/crypto/")
list(TRANSFORM crypto_sources PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM core_sources PREPEND ${PROJECT_SOURCE_DIR}/)

# pqb_include_all(PATTERN...): includes every matching CMake file.
macro(pqb_include_all)
    pqb_glob(pqb_included ${ARGN})
    foreach(pqb_file IN LISTS pqb_included)
        include(${pqb_file})
    endforeach()
endmacro()
