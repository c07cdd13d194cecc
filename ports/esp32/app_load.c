#include "lib/crypto/bytes.h"
#include "lib/format/esp_image.h"
#include "lib/format/image.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32/hardware.h"

static uint32_t first_page(const esp_segment *segment) {
    return (ESP_PRIMARY + segment->offset) / ESP_PAGE_SIZE;
}

static void map_segments(const esp_app *app) {
    const esp_range *window = &pqb_esp_this_chip.window;
    bool announced = app->format != ESP_FORMAT_IDF;
    pqb_rom_cache_disable();
    pqb_esp_chip_mmu_reset();
    for (const esp_segment *segment = app->segments; segment < app->segments + app->count;
         segment++) {
        if (segment->kind != ESP_SEGMENT_MAPPED) {
            continue;
        }
        const uint32_t start = segment->address - window->data;
        for (uint32_t i = 0; i * ESP_PAGE_SIZE < start % ESP_PAGE_SIZE + segment->size; i++) {
            pqb_esp_chip_mmu_map(start / ESP_PAGE_SIZE + i, first_page(segment) + i);
        }
        /* ESP-IDF finds its own partition by the last entry. */
        if (!announced) {
            pqb_esp_chip_mmu_map(window->size / ESP_PAGE_SIZE - 1, first_page(segment));
            announced = true;
        }
    }
    pqb_rom_cache_invalidate();
    pqb_rom_cache_enable(0);
}

static bool copy_segments(const esp_app *app, const pqb_source *slot, bool resuming) {
    for (const esp_segment *segment = app->segments; segment < app->segments + app->count;
         segment++) {
        const bool wanted = segment->kind == ESP_SEGMENT_RAM ||
                            (segment->kind == ESP_SEGMENT_KEPT_RAM && !resuming);
        if (wanted && !pqb_source_read(slot, segment->offset, (void *)(uintptr_t)segment->address,
                                       segment->size)) {
            return false;
        }
    }
    return true;
}

/* What an application keeps in RTC RAM outlives sleep, its wake program and its requests, unless it
 * is replaced. */
static bool is_resuming(const pqb_status *status) {
    return (status->cause == PQB_CAUSE_WAKE || status->cause == PQB_CAUSE_MAILBOX ||
            pqb_esp_wake_program_asked(status)) &&
           pqb_equal(pqb_esp_hidden.status.image_digest, status->image_digest,
                     sizeof status->image_digest) == PQB_VALID;
}

const char *pqb_esp_app_load(const pqb_boot_report *report, uint32_t *entry) {
    /* The header is read again here, so it is held to the size that was admitted. */
    const pqb_source slot = {
        .read = pqb_esp_cached_read, .base = ESP_PRIMARY, .size = report->image_size};
    pqb_image image;
    esp_app app;
    if (pqb_image_peek(&slot, &image) != PQB_OK) {
        return "it changed after its check";
    }
    const pqb_source payload = pqb_source_slice(&slot, 0, image.header_size + image.payload_size);
    const char *fault = pqb_esp_app_parse(&app, &pqb_esp_this_chip, &payload, image.header_size);
    if (fault != NULL) {
        return fault;
    }
    if (app.format == ESP_FORMAT_PLAIN) {
        pqb_esp_cache_refresh();
        *entry = app.entry;
    } else if (report->status->handoff != PQB_HANDOFF_LOCKED) {
        return "its format needs the locked hand-off";
    } else if (!copy_segments(&app, &payload, is_resuming(report->status))) {
        return "the flash could not be read";
    } else {
        map_segments(&app); /* after which the bootloader can read no flash */
        pqb_esp_app_entry = app.entry;
        *entry = (uint32_t)(uintptr_t)pqb_esp_enter_on_rom_stack;
    }
    return NULL;
}
