/* Signing for, and provisioning, Espressif's chips. These are real boards, with no emulator. */
#ifndef PQB_HOST_ESP_H
#define PQB_HOST_ESP_H

#include "host/device/device.h"
#include "host/signing/sign.h"
#include "ports/esp32/settings.h"

#define ESP_LOADER_FILE "loader.bin"
#define ESP_KEY_FILE "secret-key.bin"

#define ESP_BOARD(chip)                                                                            \
    {                                                                                              \
        .name = #chip, .flash_address = ESP_WINDOW, .header_size = ESP_HEADER_SIZE,                \
        .layout = ESP_LAYOUT, .memory_map = chip##_memory_map, .esp = &(chip),                     \
        .handoff = PQB_HANDOFF_MONITOR,                                                            \
        .risks = {[PQB_HANDOFF_LOCKED] = "isolation fails, since the application can rewrite "     \
                                         "all of the flash through its controller"},               \
    }

/* Refuses a payload that the chip would not start. One in ESP-IDF's format first moves to the next
 * page of the slot, in `room`, which must then last as long as the request. */
bool esp_place_payload(const board *target, const char *name, sign_request *request, buffer *room);

/* Refuses a signed image that the chip would not start under this hand-off. */
bool esp_check_image(const board *target, const char *name, span file, pqb_handoff handoff);

/* Reads "GPIO:EMPTY:FULL". */
bool esp_parse_battery(const board *target, const char *text, esp_battery_sensor *sensor);

/* Writes the flash image, the loader and a new eFuse key in an empty folder. Gives the device
 * secret that follows from the key. */
bool esp_write_files(const char *folder, const char *name, const device_contents *contents,
                     uint8_t secret[PQB_SECRET_SIZE]);

/* The shell commands that put a folder's files in a chip. The caller frees them. */
char *esp_flash_command(const board *target, const char *folder);
char *esp_fuse_command(const board *target, const char *folder);

#endif
