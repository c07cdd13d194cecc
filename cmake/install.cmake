# `cmake --install` and the Debian packages. The command and the CMake package find their files
# relative to themselves, so these folders are fixed and an installation can be moved.
include(CMakePackageConfigHelpers)

set_property(SOURCE host/cli/main.c APPEND PROPERTY COMPILE_DEFINITIONS
    PQBOOT_STATIC_OPENSSL=$<BOOL:${OPENSSL_USE_STATIC_LIBS}>)

set(generated ${PROJECT_BINARY_DIR}/sdk)
file(MAKE_DIRECTORY ${generated})
add_custom_command(OUTPUT ${generated}/pqboot.1.gz ${generated}/pqboot.bash DEPENDS pqboot
    COMMAND pqboot manual > ${generated}/pqboot.1
    COMMAND gzip -9nf ${generated}/pqboot.1
    COMMAND pqboot completion > ${generated}/pqboot.bash)
add_custom_target(manual ALL DEPENDS ${generated}/pqboot.1.gz ${generated}/pqboot.bash)
# Users are told to build `manual` and `firmware`, so those two must make all that is installed.
add_dependencies(manual pqboot-server sbom)
if(TARGET console)
    add_dependencies(manual console)
endif()
write_basic_package_version_file(${generated}/pqboot-config-version.cmake
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

# The component `server` is pqboot-server with all that it needs, and `pqboot` is everything.
install(TARGETS pqboot-server DESTINATION bin COMPONENT server EXCLUDE_FROM_ALL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/pqboot/boards DESTINATION share/pqboot
    COMPONENT server EXCLUDE_FROM_ALL FILES_MATCHING PATTERN board.ini PATTERN shipped.txt)
install(FILES ${PROJECT_BINARY_DIR}/share/pqboot/openapi.json DESTINATION share/pqboot
    COMPONENT server EXCLUDE_FROM_ALL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/pqboot/console DESTINATION share/pqboot OPTIONAL
    COMPONENT server EXCLUDE_FROM_ALL)
install(DIRECTORY profiles DESTINATION share/pqboot COMPONENT server EXCLUDE_FROM_ALL)
install(DIRECTORY docs DESTINATION share/doc/pqboot-server COMPONENT server EXCLUDE_FROM_ALL)
install(FILES CHANGELOG.md DESTINATION share/doc/pqboot-server COMPONENT server EXCLUDE_FROM_ALL)
set(service host/server/systemd/pqboot-server)
foreach(component "" "COMPONENT;server;EXCLUDE_FROM_ALL")
    install(FILES ${service}.service DESTINATION lib/systemd/system ${component})
    install(FILES ${service}.conf DESTINATION lib/sysusers.d ${component})
endforeach()

install(TARGETS pqboot pqboot-server DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/pqboot DESTINATION share)
install(DIRECTORY ${PROJECT_BINARY_DIR}/examples DESTINATION share/pqboot)
install(DIRECTORY include/pqboot DESTINATION include)
install(DIRECTORY integrations/cmake/package/ DESTINATION share/cmake/pqboot)
install(FILES ${generated}/pqboot-config-version.cmake DESTINATION share/cmake/pqboot)
install(DIRECTORY integrations/cmake/example DESTINATION share/pqboot
    PATTERN build EXCLUDE PATTERN keys EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/pqboot)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md SECURITY.md DESTINATION share/doc/pqboot)
install(FILES ${generated}/pqboot.1.gz DESTINATION share/man/man1)
install(FILES ${generated}/pqboot.bash DESTINATION share/bash-completion/completions RENAME pqboot)

set(CPACK_PACKAGE_CONTACT "pqboot" CACHE STRING "The Debian package's Maintainer field")
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "post-quantum secure boot for RISC-V microcontrollers")
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL pqboot server)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION embedded)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/host/server/systemd/postinst)

set(CPACK_DEBIAN_PQBOOT_PACKAGE_NAME pqboot)
set(CPACK_DEBIAN_PQBOOT_DESCRIPTION
    "The bootloader, the library that applications link, and a command that signs
firmware and provisions, emulates, updates and attests devices.")
# Libraries are found by dpkg-shlibdeps. These are the programs that the command starts.
set(CPACK_DEBIAN_PQBOOT_PACKAGE_DEPENDS "qemu-system-riscv | qemu-system-misc, gnuplot-nox | gnuplot")
set(CPACK_DEBIAN_PQBOOT_PACKAGE_RECOMMENDS
    "gcc-riscv64-unknown-elf, picolibc-riscv64-unknown-elf, cmake (>= 3.22), make | ninja-build")
set(CPACK_DEBIAN_PQBOOT_PACKAGE_SUGGESTS gdb-multiarch)
# It holds the other package's files too, and takes its place.
foreach(field PROVIDES CONFLICTS REPLACES)
    set(CPACK_DEBIAN_PQBOOT_PACKAGE_${field} pqboot-server)
endforeach()

set(CPACK_DEBIAN_SERVER_PACKAGE_NAME pqboot-server)
set(CPACK_DEBIAN_SERVER_DESCRIPTION
    "Only the server that devices check in with, and the commands that manage its fleet.")

if(NOT OPENSSL_USE_STATIC_LIBS)
    # Algorithms are fetched by name, so the symbols alone would allow an older one.
    set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS "libssl3t64 (>= 3.5) | libssl3 (>= 3.5)")
    string(APPEND CPACK_DEBIAN_PQBOOT_PACKAGE_DEPENDS ", ${CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS}")
endif()
include(CPack)
