# The CycloneDX lists in share/pqboot/sbom. They are made at every build, as the firmware is.
add_custom_target(sbom ALL VERBATIM
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/sbom ${PROJECT_BINARY_DIR} ${PROJECT_VERSION}
        ${CMAKE_C_COMPILER} ${OPENSSL_VERSION}
    COMMENT "Listing what the commands and the firmware contain")
add_dependencies(sbom pqboot pqboot-server firmware)
if(TARGET console)
    add_dependencies(sbom console)
endif()
install(FILES ${PROJECT_BINARY_DIR}/share/pqboot/sbom/pqboot-server.cdx.json
    DESTINATION share/pqboot/sbom COMPONENT server EXCLUDE_FROM_ALL)
