# Keeps ESP-IDF away from what the bootloader has locked, without an edit of ESP-IDF.

# pqboot_override(COMPONENT SOURCE): compiles ESP-IDF's source after our header of the same name.
function(pqboot_override component source)
    idf_component_get_property(folder ${component} COMPONENT_DIR)
    get_filename_component(name ${source} NAME_WE)
    if(NOT EXISTS "${folder}/${source}")
        message(FATAL_ERROR "pqboot: this ESP-IDF has no ${component}/${source}. Use v5.5.")
    endif()
    idf_component_get_property(library ${component} COMPONENT_LIB)
    set_property(SOURCE "${folder}/${source}" TARGET_DIRECTORY ${library} APPEND PROPERTY
        COMPILE_OPTIONS "-include${PQBOOT_OVERRIDES}/${name}.h")
endfunction()

# The components' targets exist only once all have been read.
set(PQBOOT_OVERRIDES "${pqboot_component}/overrides" CACHE INTERNAL "")
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL pqboot_override
    esp_hw_support sleep_modes.c)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL pqboot_override
    esp_system port/soc/${IDF_TARGET}/reset_reason.c)

foreach(function bootloader_init_mem esp_clk_init esp_reset_reason_set_hint panic_restart)
    target_link_libraries(${COMPONENT_LIB} INTERFACE "-Wl,--wrap=${function}")
endforeach()
target_linker_script(${COMPONENT_LIB} INTERFACE "${pqboot_component}/limits.ld")
