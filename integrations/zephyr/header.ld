/* Room for the image's header, which some versions of Zephyr do not leave on RISC-V. */
. = MAX(., CONFIG_ROM_START_OFFSET);
