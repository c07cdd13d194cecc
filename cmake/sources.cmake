# Finds the sources that the host and the firmware share.

# Beside RV32IMAC, the crypto library is built, tested and measured for these.
set(pqb_isa_variants rv32imac_zbb rv32imac_zbkb_zknh)

# pqb_glob(OUT PATTERN...): the files under the project's root that match.
function(pqb_glob out)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB found CONFIGURE_DEPENDS ${ARGN})
    set(${out} ${found} PARENT_SCOPE)
endfunction()

# pqb_crypto_sources(OUT [DIRECTORY]): the crypto library. A kernel in crypto/DIRECTORY replaces
# the one of the same name in crypto/portable.
function(pqb_crypto_sources out)
    pqb_glob(sources crypto/*.c crypto/portable/*.c)
    foreach(directory IN LISTS ARGN)
        pqb_glob(kernels crypto/${directory}/*.c crypto/${directory}/*.S)
        foreach(kernel IN LISTS kernels)
            get_filename_component(name ${kernel} NAME_WE)
            list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/crypto/portable/${name}.c)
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
