/* The options of `provision` that only Espressif's chips have. */
#ifndef PQB_HOST_CLI_ESP_OPTIONS_H
#define PQB_HOST_CLI_ESP_OPTIONS_H

#include "host/cli/cli.h"
#include "host/image/board/board.h"

/* clang-format off */
#define ESP_OPTIONS \
    {.name = "battery-adc", .values = "GPIO:EMPTY:FULL", \
     .help = "an ESP32's battery pin, and its voltages in mV"}, \
    {.name = "recovery-pin", .values = "GPIO:LEVEL", \
     .help = "an ESP32's pin that asks for serial recovery, when low or high"}, \
    {.name = "tamper-pin", .values = "GPIO:LEVEL", \
     .help = "an ESP32's pin that reports tampering, when low or high"}, \
    {.name = "flash-speed", .values = "SPEED", \
     .help = "the fastest that an ESP32 may read its flash: quad, dual, slow or rom"}, \
    {.name = "burn-epochs", \
     .help = "let an ESP32's bootloader burn an eFuse for each key epoch, which cannot be undone"}
/* clang-format on */

/* Reads them. Another board refuses any that is given. */
bool esp_read_options(const cli_args *args, const board *target, esp_options *options);

#endif
