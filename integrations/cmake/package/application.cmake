include("${CMAKE_CURRENT_LIST_DIR}/libraries.cmake")

# pqboot_add_application(NAME SOURCES FILE... KEYS FOLDER VERSION V
#                        [BOARD B] [LAYOUT FILE] [STACK_SIZE BYTES] [LINKER_SCRIPT FILE]
#                        [SIGN_OPTIONS OPTION...])
# Links the executable target NAME as NAME.elf, and signs it as NAME.img.
function(pqboot_add_application name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "BOARD;KEYS;LAYOUT;VERSION;LINKER_SCRIPT;STACK_SIZE"
        "SOURCES;SIGN_OPTIONS")
    if(NOT arg_BOARD)
        set(arg_BOARD qemu-virt)
    endif()
    _pqboot_check_arguments()
    if(NOT arg_LINKER_SCRIPT)
        set(arg_LINKER_SCRIPT "${PQBOOT_PREFIX}/share/pqboot/boards/${arg_BOARD}/app.ld")
    endif()
    cmake_path(ABSOLUTE_PATH arg_LINKER_SCRIPT)
    cmake_path(ABSOLUTE_PATH arg_KEYS)
    set(target_options --board ${arg_BOARD})

    add_executable(${name} ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES SUFFIX .elf LINK_DEPENDS "${arg_LINKER_SCRIPT}")
    target_compile_options(${name} PRIVATE -g -ffunction-sections -fdata-sections)
    target_link_libraries(${name} PRIVATE pqboot::${arg_BOARD})
    _pqboot_link_libraries(${name} ${arg_BOARD})
    target_link_options(${name} PRIVATE -nostdlib "-T${arg_LINKER_SCRIPT}"
        LINKER:--gc-sections,--no-warn-rwx-segments)
    if(arg_STACK_SIZE)
        target_link_options(${name} BEFORE PRIVATE LINKER:--defsym=__stack_size=${arg_STACK_SIZE})
    endif()
    if(arg_LAYOUT)
        cmake_path(ABSOLUTE_PATH arg_LAYOUT)
        list(APPEND target_options --layout "${arg_LAYOUT}")
        _pqboot_link_for_layout(${name} ${arg_BOARD} "${arg_LAYOUT}")
    endif()

    set(image "${CMAKE_CURRENT_BINARY_DIR}/${name}.img")
    file(GLOB public_keys "${arg_KEYS}/*.pub.pem")
    add_custom_command(OUTPUT "${image}" DEPENDS ${name} ${public_keys} ${arg_LAYOUT}
        VERBATIM USES_TERMINAL
        COMMAND "${PQBOOT_COMMAND}" sign --keys "${arg_KEYS}" --version ${arg_VERSION}
            ${target_options} ${arg_SIGN_OPTIONS} $<TARGET_FILE:${name}> "${image}")
    add_custom_target(${name}-signed ALL DEPENDS "${image}")
endfunction()

# Checks the layout, and tells the linker script how large a slot is.
function(_pqboot_link_for_layout name board layout)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${layout}")
    execute_process(COMMAND "${PQBOOT_COMMAND}" layout --json --board ${board} "${layout}"
        RESULT_VARIABLE status OUTPUT_VARIABLE plan ERROR_VARIABLE cause)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${name}: the layout was refused:\n ${cause}")
    endif()
    string(JSON slot_size GET "${plan}" slot_size)
    target_link_options(${name} BEFORE PRIVATE LINKER:--defsym=__slot_size=${slot_size})
endfunction()

function(_pqboot_check_arguments)
    if(DEFINED arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "${name}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
    endif()
    foreach(keyword SOURCES KEYS VERSION)
        if("${arg_${keyword}}" STREQUAL "")
            message(FATAL_ERROR "${name}: pqboot_add_application needs ${keyword}")
        endif()
    endforeach()
    if(NOT arg_BOARD IN_LIST PQBOOT_BOARDS)
        list(JOIN PQBOOT_BOARDS ", " boards)
        message(FATAL_ERROR "${name}: unknown board '${arg_BOARD}'; the boards are: ${boards}")
    endif()
    if(NOT CMAKE_CROSSCOMPILING)
        message(FATAL_ERROR "${name}: the compiler is the host's. Put find_package(pqboot) before "
            "project(), or configure with --toolchain ${PQBOOT_TOOLCHAIN_FILE}")
    endif()
endfunction()
