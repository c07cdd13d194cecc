# The device's sources, laid out as in the checkout: for pqboot_add_port, and for an RTOS to compile
# with its own flags. The integrations find the client and the drivers relative to themselves.
install(DIRECTORY arch client firmware include integrations lib ports
    DESTINATION share/pqboot/source
    PATTERN build EXCLUDE PATTERN keys EXCLUDE REGEX "/integrations/cmake/(package|example)$" EXCLUDE)

# The conformance suite, which pqboot_add_port builds on request.
install(DIRECTORY tests/conformance DESTINATION share/pqboot/source/tests
    FILES_MATCHING PATTERN *.[chS])
install(FILES examples/console.c examples/console.h DESTINATION share/pqboot/source/examples)

install(DIRECTORY examples/port/ DESTINATION share/pqboot/example-port
    PATTERN build EXCLUDE PATTERN keys EXCLUDE PATTERN device EXCLUDE)
