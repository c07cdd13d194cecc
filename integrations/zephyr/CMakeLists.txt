# pqboot as a Zephyr module. See docs/guides/zephyr.md.
if(NOT CONFIG_PQBOOT)
    return()
endif()

get_filename_component(root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
# The command of an installed copy, of a checkout, or on the path.
find_program(PQBOOT_COMMAND pqboot HINTS ${root}/../../../bin ${root}/build/bin REQUIRED)

set(layout)
if(CONFIG_PQBOOT_LAYOUT)
    get_filename_component(layout ${CONFIG_PQBOOT_LAYOUT} ABSOLUTE
        BASE_DIR ${APPLICATION_SOURCE_DIR})
endif()
include(settings.cmake)
include(partitions.cmake)

set(lists client/sources.txt integrations/rtos/sources.txt)
if(NOT CONFIG_PQBOOT_OWN_PORT)
    list(APPEND lists integrations/rtos/qemu-virt.txt)
endif()
set(sources)
foreach(list IN LISTS lists)
    file(STRINGS ${root}/${list} listed)
    list(APPEND sources ${listed})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${list})
endforeach()
list(TRANSFORM sources PREPEND ${root}/)

zephyr_library_named(pqboot)
zephyr_library_sources(${sources} src/system.c)
zephyr_library_sources_ifdef(CONFIG_PQBOOT_FLASH src/flash.c)
zephyr_library_compile_options(-iquote${root})
zephyr_library_compile_options($<$<COMPILE_LANGUAGE:C>:-std=gnu11>)
zephyr_include_directories(${root}/include ${root}/integrations/rtos)

zephyr_linker_sources(ROM_START SORT_KEY 0x0pqboot header.ld)
if(NOT CONFIG_ARCH_HAS_RAMFUNC_SUPPORT)
    zephyr_linker_sources(RWDATA ramfunc.ld)
endif()
zephyr_link_libraries(-Wl,--wrap=sys_arch_reboot)

set_target_properties(zephyr_property_target PROPERTIES
    SIGNING_SCRIPT ${CMAKE_CURRENT_LIST_DIR}/sign.cmake PQBOOT_LAYOUT "${layout}")
