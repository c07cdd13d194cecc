# Signs the application as PROJECT.img, and makes `idf.py flash` stage it as an update.
include("${pqboot_root}/integrations/cmake/signing.cmake")
idf_build_get_property(project_dir PROJECT_DIR)
idf_build_get_property(project_name PROJECT_NAME)
idf_build_get_property(build_dir BUILD_DIR)
idf_build_get_property(version PROJECT_VER)
idf_build_get_property(table PARTITION_TABLE_BIN_PATH)

# Beside an installation's sources, in a checkout's build, or on the PATH.
find_program(PQBOOT_COMMAND pqboot HINTS "${pqboot_root}/../../../bin" "${pqboot_root}/build/bin"
    REQUIRED)

set(layout_file)
set(target_options --board ${IDF_TARGET})
if(CONFIG_PQBOOT_LAYOUT)
    get_filename_component(layout_file "${CONFIG_PQBOOT_LAYOUT}" ABSOLUTE BASE_DIR "${project_dir}")
    list(APPEND target_options --layout "${layout_file}")
endif()
pqboot_read_layout(layout "pqboot: CONFIG_PQBOOT_LAYOUT" ${IDF_TARGET} ${layout_file})
file(CONFIGURE OUTPUT layout.json CONTENT "${layout}" @ONLY)

get_filename_component(keys "${CONFIG_PQBOOT_KEYS}" ABSOLUTE BASE_DIR "${project_dir}")
separate_arguments(sign_options UNIX_COMMAND "${CONFIG_PQBOOT_SIGN_OPTIONS}")
pqboot_sign_inputs(sign_inputs "${keys}" "${project_dir}" ${sign_options})

if(CONFIG_PQBOOT_WAKE_SOURCES)
    include("${pqboot_component}/wake.cmake")
    list(APPEND sign_options --wake "${wake_program}")
    list(APPEND sign_inputs pqboot-wake)
endif()

# pqboot_sign(TARGET FILE OPTION...)
function(pqboot_sign target file)
    add_custom_command(OUTPUT "${file}" VERBATIM USES_TERMINAL WORKING_DIRECTORY "${project_dir}"
        DEPENDS "${build_dir}/.bin_timestamp" "${table}" "${CMAKE_CURRENT_BINARY_DIR}/layout.json"
            ${sign_inputs}
        COMMAND ${CMAKE_COMMAND} "-DTABLE=${table}" -DTABLE_OFFSET=${CONFIG_PARTITION_TABLE_OFFSET}
            "-DLAYOUT=${CMAKE_CURRENT_BINARY_DIR}/layout.json" "-DVERSION=${version}"
            "-DKEYS=${keys}" -P "${pqboot_component}/check_project.cmake"
        COMMAND "${PQBOOT_COMMAND}" sign --keys "${keys}" --version "${version}" ${target_options}
            ${sign_options} ${ARGN} "${build_dir}/${project_name}.bin" "${file}")
    add_custom_target(${target} DEPENDS "${file}")
    add_dependencies(${target} gen_project_binary partition_table_bin)
endfunction()

string(REGEX REPLACE "^v([0-9])" "\\1" version "${version}")
pqboot_sign(pqboot-image "${build_dir}/${project_name}.img")
pqboot_sign(pqboot-staged "${build_dir}/${project_name}-staged.bin" --pad)
add_dependencies(app pqboot-image)

add_custom_target(pqboot-no-bootloader VERBATIM
    COMMAND ${CMAKE_COMMAND} -E echo "pqboot: ESP-IDF's bootloader would replace pqboot's"
    COMMAND ${CMAKE_COMMAND} -E false)

# As they come, ESP-IDF's targets would write its own bootloader and the unsigned application.
function(pqboot_redirect_flashing offset file)
    partition_table_get_partition_info(unwanted --partition-boot-default offset)
    list(APPEND unwanted ${CONFIG_BOOTLOADER_OFFSET_IN_FLASH})
    list(JOIN unwanted "|" unwanted)
    foreach(target flash app-flash)
        foreach(property IMAGES FLASH_FILE FLASH_ENTRY)
            get_target_property(entries ${target} ${property})
            list(FILTER entries EXCLUDE REGEX "(^|\")(${unwanted})[ \"]")
            set_target_properties(${target} PROPERTIES ${property} "${entries}")
        endforeach()
        esptool_py_flash_target_image(${target} app ${offset} "${file}")
        add_dependencies(${target} pqboot-staged)
    endforeach()
    add_dependencies(merge-bin pqboot-staged)
    add_dependencies(bootloader-flash pqboot-no-bootloader)
endfunction()

pqboot_region("${layout}" "secondary slot" secondary)
math(EXPR secondary_start ${secondary_start} OUTPUT_FORMAT HEXADECIMAL)
cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
    CALL pqboot_redirect_flashing ${secondary_start} [[${build_dir}/${project_name}-staged.bin]])")
