/* The formats that an ESP32's application may have inside a signed image. A signature says who made
 * an application, not that it is well formed, so every field is bounded here. The host runs this
 * too, to refuse what a device would. */
#ifndef PQB_LIB_FORMAT_ESP_IMAGE_H
#define PQB_LIB_FORMAT_ESP_IMAGE_H

#include "lib/crypto/source.h"
#include "lib/format/esp_settings.h"

#define ESP_MCUBOOT_MAGIC 0xACE637D3U
#define ESP_PAGE_SIZE 0x10000 /* the MMU's */

enum {
    ESP_IMAGE_MAGIC = 0xE9,
    ESP_MAX_SEGMENTS = 16,
};

/* Memory as loads and stores address it. Instructions are fetched from it at `code`. */
typedef struct {
    uint32_t data;
    uint32_t code;
    uint32_t size;
} esp_range;

/* What tells one chip from another. */
typedef struct {
    uint16_t id; /* in an image's header */
    /* Where an application's segments may go. None of it is the bootloader's at hand-off. */
    esp_range ram;
    esp_range kept_ram;
    esp_range window; /* all that the MMU maps */
    uint32_t primary; /* the primary slot's offset in the flash */
    /* Where the mask ROM puts the loader and its settings. */
    uint32_t loader;
    uint32_t settings;
    uint32_t input_pins; /* a bit for each GPIO that is not the flash's, UART0's or USB's */
    esp_speed fastest;
} esp_chip;

/* The start of an image in ESP-IDF's format, which is also the mask ROM's. Each segment follows as
 * its address, its size and its bytes. */
typedef struct {
    uint8_t magic;
    uint8_t segment_count;
    uint8_t flash_mode;
    uint8_t flash_size_and_speed;
    uint32_t entry;
    uint8_t write_protect_pin;
    uint8_t pin_drive[3];
    uint16_t chip_id;
    uint8_t least_revision[3];
    uint8_t most_revision[2];
    uint8_t reserved[4];
    uint8_t hash_appended;
} esp_image_header;
_Static_assert(sizeof(esp_image_header) == 24, "the header is a stored structure");

/* MCUboot's load header. Its segments are code and data for SRAM, then the same for kept RAM. It
 * goes on to name what the application maps for itself. */
typedef struct {
    uint32_t magic;
    uint32_t entry;
    struct {
        uint32_t address;
        uint32_t offset;
        uint32_t size;
    } segments[4];
} esp_load_header;

typedef enum {
    ESP_FORMAT_PLAIN, /* code that runs where it lies, from its first byte */
    ESP_FORMAT_IDF,
    ESP_FORMAT_MCUBOOT,
} esp_format;

/* By a payload's first word. ESP-IDF links for the start of a page, and erased bytes fill the
 * payload up to there. */
static inline esp_format pqb_esp_format_of(uint32_t first_word) {
    if (first_word == ESP_MCUBOOT_MAGIC) {
        return ESP_FORMAT_MCUBOOT;
    }
    return first_word == UINT32_MAX || (first_word & 0xFF) == ESP_IMAGE_MAGIC ? ESP_FORMAT_IDF
                                                                              : ESP_FORMAT_PLAIN;
}

typedef enum {
    ESP_SEGMENT_RAM,
    ESP_SEGMENT_KEPT_RAM,
    ESP_SEGMENT_MAPPED,
} esp_segment_kind;

typedef struct {
    esp_segment_kind kind;
    uint32_t offset;  /* in the slot */
    uint32_t address; /* for loads and stores */
    uint32_t size;
} esp_segment;

typedef struct {
    esp_format format;
    uint32_t entry;
    uint32_t count;
    esp_segment segments[ESP_MAX_SEGMENTS];
} esp_app;

/* `image` runs from a slot's start to the end of the payload, which starts at `start`. Each field
 * is read once. Returns NULL, or what is wrong. */
const char *pqb_esp_app_parse(esp_app *app, const esp_chip *chip, const pqb_source *image,
                              uint32_t start);

#endif
