# Links CONFIG_PQBOOT_WAKE_SOURCES as the wake program, PROJECT-wake.elf, with the board's own
# library and none of ESP-IDF's. It sets `wake_program` to that file.
get_filename_component(command "${PQBOOT_COMMAND}" REALPATH)
get_filename_component(board "${command}/../../share/pqboot/boards/${IDF_TARGET}" ABSOLUTE)
if(NOT EXISTS "${board}/wake.ld")
    message(FATAL_ERROR "pqboot: CONFIG_PQBOOT_WAKE_SOURCES needs ${board}/wake.ld")
endif()

separate_arguments(names UNIX_COMMAND "${CONFIG_PQBOOT_WAKE_SOURCES}")
set(sources)
foreach(name IN LISTS names)
    get_filename_component(source "${name}" ABSOLUTE BASE_DIR "${project_dir}")
    if(NOT EXISTS "${source}")
        message(FATAL_ERROR "pqboot: CONFIG_PQBOOT_WAKE_SOURCES names ${source}, which is missing")
    endif()
    list(APPEND sources "${source}")
endforeach()

set(rtc_symbols "${CMAKE_CURRENT_BINARY_DIR}/rtc_symbols.ld")
add_custom_command(OUTPUT "${rtc_symbols}" DEPENDS "${build_dir}/.bin_timestamp"
        "${pqboot_component}/rtc_symbols.cmake" VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DNM=${CMAKE_NM}" "-DPROGRAM=${build_dir}/${project_name}.elf"
        "-DSCRIPT=${rtc_symbols}" -P "${pqboot_component}/rtc_symbols.cmake")
add_custom_target(pqboot-rtc-symbols DEPENDS "${rtc_symbols}")
add_dependencies(pqboot-rtc-symbols gen_project_binary)

idf_component_get_property(rom esp_rom COMPONENT_DIR)
idf_component_get_property(soc soc COMPONENT_DIR)
set(scripts "${board}/wake.ld" "${rtc_symbols}"
    "${soc}/${IDF_TARGET}/ld/${IDF_TARGET}.peripherals.ld"
    "${rom}/${IDF_TARGET}/ld/${IDF_TARGET}.rom.ld" "${rom}/${IDF_TARGET}/ld/${IDF_TARGET}.rom.api.ld")
set(wake_program "${build_dir}/${project_name}-wake.elf")

add_executable(pqboot-wake ${sources})
add_dependencies(pqboot-wake pqboot-rtc-symbols)
# The libraries that ESP-IDF gives this folder are replaced, and their headers kept.
set_target_properties(pqboot-wake PROPERTIES LINK_LIBRARIES "${board}/libpqboot.a;gcc"
    LINK_DEPENDS "${scripts}" OUTPUT_NAME ${project_name}-wake SUFFIX .elf
    RUNTIME_OUTPUT_DIRECTORY "${build_dir}")
target_include_directories(pqboot-wake PRIVATE
    $<TARGET_PROPERTY:${COMPONENT_LIB},INCLUDE_DIRECTORIES>)
target_compile_options(pqboot-wake PRIVATE -Os -ffreestanding -fno-stack-protector)
list(TRANSFORM scripts PREPEND -T)
target_link_options(pqboot-wake PRIVATE -nostdlib ${scripts}
    LINKER:--gc-sections,--no-warn-rwx-segments)
