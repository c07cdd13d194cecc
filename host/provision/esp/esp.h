/* Signing for, and provisioning, Espressif's chips. These are real boards, with no emulator. */
#ifndef PQB_HOST_PROVISION_ESP_ESP_H
#define PQB_HOST_PROVISION_ESP_ESP_H

#include "host/cli/cli.h"
#include "host/emulator/device.h"
#include "host/image/sign.h"
#include "lib/format/esp_settings.h"

#define ESP_LOADER_FILE "loader.bin"
#define ESP_KEY_FILE "secret-key.bin"

#define ESP_BOARD(chip, later)                                                                     \
    {                                                                                              \
        .name = #chip, .flash_address = ESP_WINDOW, .header_size = ESP_HEADER_SIZE,                \
        .layout = ESP_LAYOUT, .memory_map = chip##_memory_map, .esp = &(chip),                     \
        .later_areas = (later), .flash_size = ESP_STAGE, .erase_block = ESP_SECTOR_SIZE,           \
        .handoff = PQB_HANDOFF_MONITOR,                                                            \
        .risks = {[PQB_HANDOFF_LOCKED] = "isolation fails, since the application can rewrite "     \
                                         "all of the flash through its controller"},               \
    }

/* Refuses a payload that the chip would not start. One in ESP-IDF's format first moves to the next
 * page of the slot, in `room`, which must then last as long as the request. */
bool esp_place_payload(const board *target, const char *name, sign_request *request, buffer *room);

/* Refuses a signed image that the chip would not start under this hand-off. */
bool esp_check_image(const board *target, const char *name, span file, pqb_handoff handoff);

/* The options of `provision` that only these chips have. */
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

/* Refuses a first bundle that the eFuses could not count. */
bool esp_check_epoch(const char *name, const esp_options *options, uint32_t epoch);

/* What an instruction and a byte of flash cost at each speed, for the device's budget. */
bool esp_rates(pqb_energy_rates rates[ESP_SPEED_COUNT]);

/* Writes the flash image and the loader in an empty folder, and unless the device is for
 * development, a new eFuse key. Gives the device secret. */
bool esp_write_files(const char *folder, const char *name, const device_contents *contents,
                     uint8_t secret[PQB_SECRET_SIZE]);

/* The shell commands that put a folder's files in a chip. The caller frees them. */
char *esp_flash_command(const board *target, const char *folder);
char *esp_fuse_command(const board *target, const char *folder);

#endif
