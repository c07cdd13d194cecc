# Zephyr includes this in place of its script for imgtool. It makes zephyr.signed.bin.
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/signing.cmake)

function(pqboot_sign)
    get_filename_component(keys ${CONFIG_PQBOOT_KEYS} ABSOLUTE BASE_DIR ${APPLICATION_SOURCE_DIR})
    file(GLOB public_keys ${keys}/*.pub.pem)
    if(NOT public_keys)
        message(FATAL_ERROR "pqboot: CONFIG_PQBOOT_KEYS names ${keys}, which holds no keys. "
            "`pqboot keygen ${keys}` makes them.")
    endif()
    separate_arguments(options UNIX_COMMAND "${CONFIG_PQBOOT_SIGN_OPTIONS}")
    get_property(layout TARGET zephyr_property_target PROPERTY PQBOOT_LAYOUT)
    if(layout)
        list(APPEND options --layout ${layout})
    endif()
    pqboot_sign_inputs(inputs ${keys} ${CMAKE_CURRENT_BINARY_DIR} ${options})

    set(image ${ZEPHYR_BINARY_DIR}/${KERNEL_NAME}.signed.bin)
    add_custom_command(OUTPUT ${image} VERBATIM USES_TERMINAL
        DEPENDS ${logical_target_for_zephyr_elf} ${inputs}
        COMMAND ${PQBOOT_COMMAND} sign --keys ${keys} --board ${CONFIG_PQBOOT_BOARD}
            --version ${CONFIG_MCUBOOT_IMGTOOL_SIGN_VERSION} ${options}
            $<TARGET_FILE:${logical_target_for_zephyr_elf}> ${image})
    add_custom_target(pqboot_signed ALL DEPENDS ${image})
endfunction()

pqboot_sign()
