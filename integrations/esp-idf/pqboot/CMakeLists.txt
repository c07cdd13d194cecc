# pqboot's client as an ESP-IDF component. docs/guides/esp-idf.md describes it.
get_filename_component(pqboot_component "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(pqboot_root "${pqboot_component}/../../.." ABSOLUTE)
file(STRINGS "${pqboot_root}/client/sources.txt" client)
list(APPEND client integrations/posix/udp_link.c)
list(TRANSFORM client PREPEND "${pqboot_root}/")

idf_component_register(SRCS settings.c board.c memory.c resets.c watchdog.c ${client}
    INCLUDE_DIRS "${pqboot_root}/include"
    PRIV_REQUIRES bootloader esp_hw_support esp_system esptool_py heap lwip partition_table spi_flash
    WHOLE_ARCHIVE)
if(NOT IDF_TARGET MATCHES "^esp32c[36]$")
    message(FATAL_ERROR "pqboot: IDF_TARGET must be esp32c3 or esp32c6, and is ${IDF_TARGET}")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pqboot_root}/client/sources.txt")
target_compile_options(${COMPONENT_LIB} PRIVATE "-iquote${pqboot_root}")

include("${pqboot_component}/overrides.cmake")
include("${pqboot_component}/image.cmake")
