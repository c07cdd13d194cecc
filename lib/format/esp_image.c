#include "lib/format/esp_image.h"

#include <stddef.h>

typedef struct {
    esp_app *app;
    const esp_chip *chip;
    const pqb_source *image;
    uint32_t start;
    bool has_entry;
} parser;

static const char truncated[] = "it is truncated";

/* No sum is formed, so nothing can wrap. */
static bool within(uint32_t base, uint32_t room, uint32_t address, uint32_t size) {
    return address >= base && size <= room && address - base <= room - size;
}

/* Whether the segment lies in the range, by either bus. If so it takes its data address. */
static bool place(parser *self, esp_segment *segment, esp_segment_kind kind, esp_range range) {
    if (within(range.code, range.size, segment->address, segment->size)) {
        self->has_entry |= within(segment->address, segment->size, self->app->entry, 2);
        segment->address += range.data - range.code;
    }
    segment->kind = kind;
    return within(range.data, range.size, segment->address, segment->size);
}

static const char *add(parser *self, uint32_t address, uint32_t offset, uint32_t size) {
    esp_segment segment = {.offset = offset, .address = address, .size = size};
    esp_range window = self->chip->window;
    window.size -= ESP_PAGE_SIZE; /* ESP-IDF gives the last page a meaning */
    if (size == 0) {
        return NULL;
    }
    if (!within(self->start, self->image->size - self->start, offset, size)) {
        return "a segment is not inside the signed payload";
    }
    if (place(self, &segment, ESP_SEGMENT_MAPPED, window)) {
        if ((address - offset) % ESP_PAGE_SIZE != 0) {
            return "a mapped segment is not aligned for pages of 64 KiB";
        }
    } else if (!place(self, &segment, ESP_SEGMENT_RAM, self->chip->ram) &&
               !place(self, &segment, ESP_SEGMENT_KEPT_RAM, self->chip->kept_ram)) {
        return "a segment is outside the application's memory";
    }
    self->app->segments[self->app->count++] = segment;
    return NULL;
}

static const char *parse_idf(parser *self, uint32_t at) {
    esp_image_header header;
    if (!pqb_source_read(self->image, at, &header, sizeof header)) {
        return truncated;
    }
    if (header.magic != ESP_IMAGE_MAGIC || header.segment_count > ESP_MAX_SEGMENTS) {
        return "its ESP-IDF header is not valid";
    }
    if (header.chip_id != self->chip->id) {
        return "it is for another chip";
    }
    self->app->entry = header.entry;
    at += sizeof header;
    const char *fault = NULL;
    for (uint32_t i = 0; i < header.segment_count && fault == NULL; i++) {
        struct {
            uint32_t address;
            uint32_t size;
        } head;
        if (!pqb_source_read(self->image, at, &head, sizeof head) ||
            !within(0, self->image->size, at + sizeof head, head.size)) {
            return truncated;
        }
        at += sizeof head;
        /* A segment for address 0 only pads the next one into place. */
        fault = head.address != 0 ? add(self, head.address, at, head.size) : NULL;
        at += head.size;
    }
    return fault;
}

static const char *parse_mcuboot(parser *self) {
    esp_load_header header;
    if (!pqb_source_read(self->image, self->start, &header, sizeof header)) {
        return truncated;
    }
    self->app->entry = header.entry;
    const char *fault = NULL;
    for (uint32_t i = 0; i < 4 && fault == NULL; i++) {
        fault = add(self, header.segments[i].address, header.segments[i].offset,
                    header.segments[i].size);
    }
    return fault;
}

static const char *parse(parser *self, uint32_t first_word) {
    esp_app *app = self->app;
    app->format = pqb_esp_format_of(first_word);
    if (app->format == ESP_FORMAT_MCUBOOT) {
        return parse_mcuboot(self);
    }
    if (app->format == ESP_FORMAT_IDF) {
        return parse_idf(self, first_word == UINT32_MAX ? ESP_PAGE_SIZE : self->start);
    }
    app->entry = self->chip->window.code + self->chip->primary + self->start;
    return add(self, app->entry, self->start, self->image->size - self->start);
}

const char *pqb_esp_app_parse(esp_app *app, const esp_chip *chip, const pqb_source *image,
                              uint32_t start) {
    parser self = {.app = app, .chip = chip, .image = image, .start = start};
    uint32_t first_word = 0;
    app->count = 0;
    if (!pqb_source_read(image, start, &first_word, sizeof first_word)) {
        return truncated;
    }
    const char *fault = parse(&self, first_word);
    return fault != NULL || self.has_entry ? fault : "its entry point is not in its code";
}
