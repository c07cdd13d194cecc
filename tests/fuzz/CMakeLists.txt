# The libFuzzer targets. They need clang, so tests.cmake makes them a build of their own, and
# gives it the product's sources in PQBOOT_SOURCES.
cmake_minimum_required(VERSION 3.22)
project(pqboot_fuzz LANGUAGES C)
get_filename_component(PROJECT_SOURCE_DIR ../.. ABSOLUTE)
include(../../cmake/sources.cmake)
include(../../cmake/host_libraries.cmake)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

set(CMAKE_C_STANDARD 11)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
add_compile_definitions(_GNU_SOURCE PQBOOT_VERSION="0")
add_compile_options(-O1 -gline-tables-only -Wall -Wextra -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# The code under test guides the fuzzer. Cryptography and the harnesses would only distract it, and
# the kernels, which take most of the time and branch on nothing, run at full speed.
pqb_glob(guiding client/*.c)
pqb_glob(checked tests/sim/nor.c tests/sim/product.c tests/sim/sim.c tests/sim/steps.c
    tests/fuzz/support/craft.c tests/fuzz/support/device.c)
foreach(source IN LISTS PQBOOT_SOURCES)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    if(name MATCHES "^lib/crypto/portable/")
        list(APPEND kernels ${source})
    elseif(name MATCHES "^(lib/crypto|host/fleet/hpke)/"
            OR name MATCHES "^host/image/keys/(key|key_set|signer)\\.c")
        list(APPEND checked ${source})
    elseif(name MATCHES "^(arch|lib|firmware|host/(emulator|fleet|image|provision|server))/"
            OR name MATCHES "^host/(base/(csv_table|decode|ini_file|number)|lab/(projection|scenario))")
        list(APPEND guiding ${source})
    elseif(NOT name MATCHES "^host/(cli/commands|lab)/")
        list(APPEND checked ${source})
    endif()
endforeach()
set_source_files_properties(${checked} PROPERTIES COMPILE_OPTIONS "${sanitizers}")
set_source_files_properties(${guiding} PROPERTIES
    COMPILE_OPTIONS "${sanitizers};-fsanitize=fuzzer-no-link")
# Tracing the comparisons of base64 and the CRC would take most of a run, and teach nothing.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/recovery/smp_serial.c APPEND PROPERTY
    COMPILE_OPTIONS -O2 -fno-sanitize-coverage=trace-cmp)
set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS -O2)
add_library(product STATIC ${guiding} ${checked} ${kernels})
target_link_libraries(product PUBLIC ${host_dependencies} PkgConfig::cmocka)

# support/notary.c stands in for every signature.
foreach(function key_generate key_sign key_verifies pqb_tables_ensure pqb_slhdsa_verify
        pqb_mldsa_verify_streamed pqb_ed25519_verify_streamed)
    target_link_options(product PUBLIC LINKER:--wrap=${function})
endforeach()

# tests/sim/sim.c chooses the edition of these rules.
target_link_options(product PUBLIC
    LINKER:--wrap=pqb_rule_counter_floor,--wrap=pqb_rule_install_battery)

add_library(entry OBJECT support/driver.c support/notary.c)
target_compile_options(entry PRIVATE ${sanitizers})
target_link_libraries(entry PRIVATE product)

pqb_glob(harnesses tests/fuzz/fuzz_*.c)
foreach(harness IN LISTS harnesses)
    get_filename_component(name ${harness} NAME_WE)
    add_executable(${name} ${harness})
    target_compile_options(${name} PRIVATE ${sanitizers})
    target_link_libraries(${name} PRIVATE entry product ${sanitizers} -fsanitize=fuzzer)
endforeach()

target_sources(fuzz_checkin PRIVATE ../attest/fixture.c ../attest/mock_server.c ../ota/wire.c)
target_sources(fuzz_coap PRIVATE ../ota/wire.c)
target_sources(fuzz_mailbox PRIVATE ../attest/fixture.c ../attest/mock_server.c)
target_sources(fuzz_short PRIVATE ../attest/fixture.c ../ota/wire.c)
target_sources(fuzz_patch PRIVATE ../patches/mock_release.c ../patches/samples.c)
target_sources(fuzz_smp PRIVATE ../recovery/session.c ../recovery/wire.c)
target_link_options(fuzz_board PRIVATE LINKER:--wrap=process_run,--wrap=output_json)
target_link_options(fuzz_files PRIVATE LINKER:--wrap=fsync)
target_link_options(fuzz_patch PRIVATE LINKER:--wrap=pqb_coap_begin,--wrap=pqb_coap_fetch)
target_link_options(fuzz_server PRIVATE LINKER:--wrap=request_decrypt)

# The test client's CRC goes bit by bit, and is no part of the product.
set_source_files_properties(../recovery/wire.c PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")

# The monitor runs over mock registers, and its `__asm__ volatile("wfi")` becomes nothing.
pqb_glob(monitor firmware/monitor/monitor.c firmware/monitor/monitor_calls.c firmware/monitor/plain_csr.c
    firmware/monitor/virtual_core.c firmware/monitor/virtual_traps.c)
target_sources(fuzz_monitor PRIVATE ${monitor})
set_source_files_properties(${monitor} PROPERTIES COMPILE_OPTIONS
    "-fsanitize=fuzzer-no-link;-include;tests/fuzz/support/mock_csr.h;-D__asm__=;-Dvolatile(...)=")
