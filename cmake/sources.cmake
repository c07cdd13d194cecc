# Finds the sources that the host and the firmware share.

# Beside RV32IMAC, the crypto library is built, tested and measured for these.
set(pqb_isa_variants rv32imac_zbb rv32imac_zbkb_zknh)

# pqb_glob(OUT PATTERN...): the files under the project's root that match.
function(pqb_glob out)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB found CONFIGURE_DEPENDS ${ARGN})
    set(${out} ${found} PARENT_SCOPE)
endfunction()

# The device code that knows no board, apart from its cryptography.
pqb_glob(core_sources lib/*/*.c firmware/bootloader/boot.c firmware/bootloader/context.c)
list(FILTER core_sources EXCLUDE REGEX "/lib/crypto/[^/]*$")

# pqb_crypto_sources(OUT [DIRECTORY]): the crypto library. A kernel in lib/crypto/DIRECTORY replaces
# the one of the same name in lib/crypto/portable.
function(pqb_crypto_sources out)
    pqb_glob(sources lib/crypto/*.c lib/crypto/portable/*.c)
    foreach(directory IN LISTS ARGN)
        pqb_glob(kernels lib/crypto/${directory}/*.c lib/crypto/${directory}/*.S)
        foreach(kernel IN LISTS kernels)
            get_filename_component(name ${kernel} NAME_WE)
            list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/lib/crypto/portable/${name}.c)
        endforeach()
        list(APPEND sources ${kernels})
    endforeach()
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# pqb_include_all(PATTERN...): includes every matching CMake file.
macro(pqb_include_all)
    pqb_glob(pqb_included ${ARGN})
    foreach(pqb_file IN LISTS pqb_included)
        include(${pqb_file})
    endforeach()
endmacro()
