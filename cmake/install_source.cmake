# The device's sources, laid out as in the checkout: for pqboot_add_port, and for an RTOS to compile
# with its own flags. The integrations find the client and the drivers relative to themselves.
install(DIRECTORY arch client firmware include integrations lib ports
    DESTINATION share/pqboot/source
    PATTERN build EXCLUDE PATTERN keys EXCLUDE REGEX "/integrations/cmake/(package|example)$" EXCLUDE)
