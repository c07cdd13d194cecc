/* Signing for, and provisioning, Espressif's chips. These are real boards, with no emulator. */
#ifndef PQB_HOST_PROVISION_ESP_H
#define PQB_HOST_PROVISION_ESP_H

#include "host/image/sign.h"
#include "host/provision/contents.h"

#define ESP_LOADER_FILE "loader.bin"
#define ESP_WAKE_STAGE_FILE "wake-stage.bin" /* in the board's folder only */
#define ESP_KEY_FILE "secret-key.bin"

/* Refuses a payload that the chip would not start. One in ESP-IDF's format first moves to the next
 * page of the slot, in `room`, which must then last as long as the request. */
bool esp_place_payload(const board *target, const char *name, sign_request *request, buffer *room);

/* Refuses a signed image that the chip would not start under this hand-off. */
bool esp_check_image(const board *target, const char *name, span file, pqb_handoff handoff);

/* Refuses a first bundle that the eFuses could not count. */
bool esp_check_epoch(const char *name, const esp_options *options, uint32_t epoch);

/* What an instruction and a byte of flash cost at each speed, for the device's budget. */
bool esp_rates(pqb_energy_rates rates[ESP_SPEED_COUNT]);

/* Writes the flash image, the ratchet and the loader in an empty folder, and unless the device is
 * for development, a new eFuse key. Gives the device secret. */
bool esp_write_files(const char *folder, const char *name, const device_contents *contents,
                     uint8_t secret[PQB_SECRET_SIZE]);

/* The shell commands that put a folder's files in a chip. The caller frees them. */
char *esp_flash_command(const board *target, const char *folder);
char *esp_ratchet_command(const board *target, const char *folder); /* which deletes its file */
char *esp_fuse_command(const board *target, const char *folder);

#endif
