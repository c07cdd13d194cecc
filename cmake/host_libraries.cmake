# The host's libraries: the sources of each, and what it links. The fuzz build reads this too.
find_package(PkgConfig REQUIRED)
find_package(OpenSSL 3.5 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
foreach(module inih jansson libcbor libcoap-3-notls libdivsufsort libdw libelf liblzma libmagic libpq
        libcurl libmicrohttpd smartcols sqlite3 unicorn)
    pkg_check_modules(${module} REQUIRED QUIET IMPORTED_TARGET ${module})
endforeach()
# libcurl and libpq load the system's OpenSSL, whose calls must not land in a linked one of another
# version.
add_link_options(LINKER:--exclude-libs,libcrypto.a)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(UNISTRING_LIBRARY unistring REQUIRED)

# pqb_host_library(NAME SOURCES PATTERN... USES LIBRARY... LINKS ITEM...): USES names our own, from
# further up this file. A source belongs to the first library that matches it.
macro(pqb_host_library name)
    cmake_parse_arguments(${name} "" "" "SOURCES;USES;LINKS" ${ARGN})
    pqb_glob(${name}_SOURCES ${${name}_SOURCES})
    list(REMOVE_ITEM ${name}_SOURCES ${host_sources} ${PROJECT_SOURCE_DIR}/host/cli/main.c)
    list(APPEND host_sources ${${name}_SOURCES})
    list(APPEND host_libraries ${name})
    list(APPEND host_dependencies ${${name}_LINKS})
endmacro()

pqb_host_library(base SOURCES host/base/*.c
    USES device LINKS PkgConfig::inih PkgConfig::jansson PkgConfig::smartcols ${CSV_LIBRARY}
    ${UNISTRING_LIBRARY} m)
pqb_host_library(image SOURCES host/image/*.c host/image/*/*.c
    USES base LINKS OpenSSL::Crypto PkgConfig::libelf PkgConfig::libmagic
    PkgConfig::libdivsufsort PkgConfig::liblzma)
pqb_host_library(provision SOURCES host/provision/*.c host/provision/*/*.c
    USES image)
pqb_host_library(hpke SOURCES host/fleet/hpke/*.c
    USES image)
pqb_host_library(fleet SOURCES host/fleet/*.c host/fleet/*/*.c
    USES provision hpke LINKS PkgConfig::libcbor PkgConfig::libpq PkgConfig::sqlite3)
pqb_host_library(emulator SOURCES host/emulator/*.c
    USES provision LINKS PkgConfig::libdw)
pqb_host_library(server SOURCES host/server/*.c host/server/*/*.c
    USES fleet LINKS PkgConfig::libcoap-3-notls PkgConfig::libcurl PkgConfig::libmicrohttpd
    Threads::Threads)
pqb_host_library(lab SOURCES host/lab/*.c host/lab/*/*.c
    USES emulator server LINKS PkgConfig::unicorn)

# The command line: first as much as pqboot-server has, then the rest.
set(fleet_commands serve enroll revoke release threat fleet label history audit settings token)
list(TRANSFORM fleet_commands REPLACE ".+" "host/cli/commands/\\0.c")
pqb_host_library(fleet_cli SOURCES host/cli/*.c ${fleet_commands}
    USES server)
pqb_host_library(cli SOURCES host/cli/commands/*.c host/cli/print/*.c
    USES fleet_cli lab)
