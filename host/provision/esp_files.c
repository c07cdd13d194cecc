/* What `provision` makes for a chip. It runs neither esptool nor espefuse. */
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <string.h>

#include "host/base/error.h"
#include "host/base/file.h"
#include "host/provision/esp.h"
#include "lib/format/esp_image.h"
#include "lib/format/ratchet_record.h"

enum {
    FLASH_MODE_DIO = 2,
    FLASH_4_MIB_AT_40_MHZ = 0x20,
    NO_WRITE_PROTECT_PIN = 0xEE,
    CHECKSUM_SEED = 0xEF,
};

static void append_segment(buffer *image, uint32_t address, span bytes, uint8_t *checksum) {
    const uint32_t head[2] = {address, (uint32_t)bytes.size};
    buffer_append(image, head, sizeof head);
    buffer_append(image, bytes.data, bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        *checksum ^= bytes.data[i];
    }
}

/* The mask ROM's format: the checksum ends a block of 16 bytes, and a SHA-256 follows. */
static void make_loader(const board_espressif *chip, span code, const esp_settings *settings,
                        buffer *image) {
    const esp_image_header header = {.magic = ESP_IMAGE_MAGIC,
                                     .segment_count = 2,
                                     .flash_mode = FLASH_MODE_DIO,
                                     .flash_size_and_speed = FLASH_4_MIB_AT_40_MHZ,
                                     .entry = chip->loader,
                                     .write_protect_pin = NO_WRITE_PROTECT_PIN,
                                     .chip_id = (uint16_t)chip->chip_id,
                                     .most_revision = {0xFF, 0xFF},
                                     .hash_appended = 1};
    uint8_t checksum = CHECKSUM_SEED;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    buffer_append(image, &header, sizeof header);
    append_segment(image, chip->settings, (span){(const uint8_t *)settings, sizeof *settings},
                   &checksum);
    append_segment(image, chip->loader, code, &checksum);
    buffer_extend(image, 0, 15 - image->size % 16);
    buffer_append(image, &checksum, 1);
    SHA256(image->data, image->size, digest);
    buffer_append(image, digest, sizeof digest);
}

static bool read_program(const device_contents *contents, const char *name, size_t most,
                         buffer *out) {
    AUTO_TEXT path = text_format("%s/%s", contents->board_folder, name);
    return file_read(path, most, out);
}

static bool read_programs(const device_contents *contents, buffer *loader, buffer *wake_stage,
                          buffer *stage) {
    const board_espressif *chip = &contents->board->esp;
    return read_program(contents, ESP_LOADER_FILE, chip->loader_size, loader) &&
           read_program(contents, ESP_WAKE_STAGE_FILE, ESP_WAKE_STAGE_ROOM, wake_stage) &&
           contents_read_bootloader(contents, chip->stage_size, stage) &&
           ((loader->size > 0 && wake_stage->size > 0 &&
             (loader->size | wake_stage->size | stage->size) % 4 == 0) ||
            FAIL(ERROR_INPUT, "%s: its loader or bootloader is damaged", contents->board_folder));
}

static void place_stage(const buffer *bytes, uint8_t *place, esp_stage *stage) {
    memcpy(place, bytes->data, bytes->size);
    stage->size = (uint32_t)bytes->size;
    SHA256(bytes->data, bytes->size, stage->sha256);
}

static bool add_bootloader(const device_contents *contents, const uint8_t *secret, uint8_t *flash,
                           buffer *loader) {
    const board *target = contents->board;
    AUTO_BUFFER code = {0};
    AUTO_BUFFER wake_stage = {0};
    AUTO_BUFFER stage = {0};
    esp_settings settings = {.format_version = ESP_SETTINGS_VERSION,
                             .handoff = contents->handoff,
                             .options = contents->esp};
    if (!read_programs(contents, &code, &wake_stage, &stage) || !esp_rates(settings.energy)) {
        return false;
    }
    place_stage(&stage, flash + (target->boot_address - target->flash_address), &settings.stage);
    place_stage(&wake_stage, flash + ESP_WAKE_STAGE, &settings.wake_stage);
    memcpy(settings.roots, contents->roots, sizeof settings.roots);
    if (contents->development) {
        settings.development = ESP_DEVELOPMENT;
        memcpy(settings.development_secret, secret, sizeof settings.development_secret);
    }
    make_loader(&target->esp, span_of(&code), &settings, loader);
    memcpy(flash, loader->data, loader->size);
    return true;
}

bool esp_write_files(const char *folder, const char *name, const device_contents *contents,
                     uint8_t secret[PQB_SECRET_SIZE]) {
    static const uint8_t label[] = ESP_SECRET_LABEL;
    AUTO_BUFFER key = {0};
    AUTO_BUFFER loader = {0};
    AUTO_BUFFER image = {0};
    uint8_t *flash = buffer_extend(&image, 0xFF, contents->board->flash_size);
    if (RAND_priv_bytes(buffer_extend(&key, 0, ESP_KEY_SIZE), ESP_KEY_SIZE) != 1 ||
        HMAC(EVP_sha256(), key.data, ESP_KEY_SIZE, label, sizeof label - 1, secret, NULL) == NULL) {
        return FAIL(ERROR_INTERNAL, "%s: OpenSSL cannot make the device secret", name);
    }
    const mode_t mode = contents->development ? 0600 : 0666;
    return contents_write_flash(contents, name, secret, flash) &&
           contents_split_ratchet(contents->board, folder, flash) &&
           add_bootloader(contents, secret, flash, &loader) &&
           device_file_create(folder, DEVICE_FLASH, &image, mode) &&
           device_file_create(folder, ESP_LOADER_FILE, &loader, mode) &&
           (contents->development || device_file_create(folder, ESP_KEY_FILE, &key, 0600));
}

bool esp_check_epoch(const char *name, const esp_options *options, uint32_t epoch) {
    return options->epoch_fuses == 0 || epoch <= ESP_MOST_FUSED_EPOCH ||
           FAIL(ERROR_INPUT, "%s: its epoch is %u, and --burn-epochs has eFuses for up to %d", name,
                epoch, ESP_MOST_FUSED_EPOCH);
}

/* A path as one word of a shell command, which no tool takes for an option. */
static char *quote(const char *folder, const char *name) {
    AUTO_BUFFER word = {0};
    buffer_printf(&word, "'%s", folder[0] == '-' || folder[0] == '@' ? "./" : "");
    for (; *folder != '\0'; folder++) {
        buffer_append(&word, *folder == '\'' ? "'\\''" : folder, *folder == '\'' ? 4 : 1);
    }
    return text_format("%s/%s'", (const char *)word.data, name);
}

char *esp_flash_command(const board *target, const char *folder) {
    AUTO_TEXT path = quote(folder, DEVICE_FLASH);
    return text_format("esptool --chip %s write-flash 0 %s", target->esp.chip, path);
}

char *esp_ratchet_command(const board *target, const char *folder) {
    AUTO_TEXT path = quote(folder, DEVICE_RATCHET);
    return text_format("esptool --chip %s write-flash 0x%X %s && rm %s", target->esp.chip,
                       pqb_ratchet_region(&target->layout).offset, path, path);
}

char *esp_fuse_command(const board *target, const char *folder) {
    AUTO_TEXT path = quote(folder, ESP_KEY_FILE);
    return text_format("espefuse --chip %s --port \"$PORT\" burn-key BLOCK_KEY%d %s HMAC_UP",
                       target->esp.chip, ESP_KEY, path);
}
