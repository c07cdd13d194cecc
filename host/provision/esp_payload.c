/* Applications, judged by the parser that the device uses. */
#include <string.h>

#include "host/base/error.h"
#include "host/provision/esp.h"
#include "lib/format/esp_image.h"
#include "lib/format/image.h"

/* `slot` runs from the image's header to the end of its payload. */
static bool parse(const board *target, const char *name, span slot, uint32_t start, esp_app *app) {
    const pqb_source source = pqb_source_memory(slot.data, (uint32_t)slot.size);
    const esp_chip chip = board_esp_chip(target);
    const char *fault = pqb_esp_app_parse(app, &chip, &source, start);
    return fault == NULL ||
           FAIL(ERROR_INPUT, "%s: %s cannot start it: %s", name, target->name, fault);
}

/* With no variable in RTC RAM, NuttX's section for it holds only alignment. The load header names
 * it, but the binary ends before it. Anything larger, or partly there, is a file cut short. */
static void add_empty_sections(buffer *slot, uint32_t start) {
    enum {
        FIRST_KEPT = 2,
        MOST_ALIGNMENT = 32,
    };
    esp_load_header header;
    const size_t end = slot->size;
    if (end - start < sizeof header) {
        return;
    }
    memcpy(&header, slot->data + start, sizeof header);
    for (size_t i = FIRST_KEPT; header.magic == ESP_MCUBOOT_MAGIC && i < 4; i++) {
        const size_t last = (size_t)header.segments[i].offset + header.segments[i].size;
        if (header.segments[i].size != 0 && header.segments[i].offset >= end && last > slot->size &&
            last - end <= MOST_ALIGNMENT) {
            buffer_extend(slot, 0, last - slot->size);
        }
    }
}

bool esp_place_payload(const board *target, const char *name, sign_request *request, buffer *room) {
    const span payload = request->payload;
    const uint32_t start = request->header_size;
    if (payload.size > target->layout.primary.size) {
        return true; /* signing refuses it, and says by how much */
    }
    const bool moves = payload.size > 0 && payload.data[0] == ESP_IMAGE_MAGIC;
    buffer_extend(room, 0xFF, moves ? ESP_PAGE_SIZE : start);
    buffer_append(room, payload.data, payload.size);
    add_empty_sections(room, start);
    request->payload = (span){room->data + start, room->size - start};
    esp_app app;
    return parse(target, name, span_of(room), start, &app);
}

bool esp_check_image(const board *target, const char *name, span file, pqb_handoff handoff) {
    const pqb_source source = pqb_source_memory(file.data, (uint32_t)file.size);
    pqb_image image;
    esp_app app;
    if (pqb_image_peek(&source, &image) != PQB_OK) {
        return FAIL(ERROR_INPUT, "%s: it is not a signed image", name);
    }
    return parse(target, name, (span){file.data, (size_t)image.header_size + image.payload_size},
                 image.header_size, &app) &&
           (handoff == PQB_HANDOFF_LOCKED || app.format == ESP_FORMAT_PLAIN ||
            FAIL(ERROR_INPUT,
                 "%s: an application in ESP-IDF's or MCUboot's format needs M-mode, "
                 "and so --handoff locked",
                 name));
}
