/* A description's [areas]: NAME = KIND, START, END[, since BUILD] */
#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "host/base/decode.h"
#include "host/image/board/keys.h"

#define SINCE "since "

static const char *const kinds[PQB_AREA_KINDS + 1] = {
    [PQB_AREA_HIDDEN] = "hidden",
    [PQB_AREA_BOOTLOADER] = "bootloader",
    [PQB_AREA_IMAGE] = "image",
    [PQB_AREA_TRAILER] = "trailer",
    [PQB_AREA_SECONDARY] = "secondary",
    [PQB_AREA_APP_RAM] = "app_ram",
    [PQB_AREA_APP_DEVICES] = "app_devices",
    [PQB_AREA_DATA] = "data",
};

static const char *const points[PQB_POINTS + 1] = {
    [PQB_POINT_NONE] = "",
    [PQB_POINT_PRIMARY] = "primary",
    [PQB_POINT_TRAILER] = "trailer",
    [PQB_POINT_PRIMARY_END] = "primary_end",
    [PQB_POINT_SPARE] = "spare",
    [PQB_POINT_SECONDARY_END] = "secondary_end",
    [PQB_POINT_DATA] = "data",
    [PQB_POINT_DATA_END] = "data_end",
    [PQB_POINT_JOURNAL] = "journal",
    [PQB_POINT_JOURNAL_END] = "journal_end",
    [PQB_POINT_CAPACITY] = "capacity",
};

/* ADDRESS, or ADDRESS + POINT */
static bool read_end(const ini_entry *entry, char *text, uint32_t *address, uint8_t *point) {
    uint32_t index = 0;
    if (!ini_size(entry, text_trim(strsep(&text, "+")), address) ||
        (text != NULL && !board_choice_read(entry, text_trim(text), points + 1, &index))) {
        return false;
    }
    *point = (uint8_t)(text != NULL ? index + 1 : PQB_POINT_NONE);
    return true;
}

bool board_area_read(const ini_entry *entry, board *out) {
    if (out->area_count == PQB_MAX_AREAS) {
        return INI_FAIL(entry, "there can be at most %d areas", PQB_MAX_AREAS);
    }
    board_area *area = &out->areas[out->area_count++];
    AUTO_TEXT copy = text_format("%s", entry->value);
    char *rest = copy;
    char *kind = strsep(&rest, ",");
    char *start = strsep(&rest, ",");
    char *end = strsep(&rest, ",");
    rest = rest != NULL ? text_trim(rest) : NULL;
    if (end == NULL ||
        (rest != NULL && (strncasecmp(rest, SINCE, strlen(SINCE)) != 0 ||
                          !number_parse_u32(text_trim(rest + strlen(SINCE)), &area->since)))) {
        return INI_FAIL(entry, "%s: an area is KIND, START, END, and may end with ', since BUILD'",
                        entry->key);
    }
    uint32_t index = 0;
    const bool read = board_choice_read(entry, text_trim(kind), kinds, &index) &&
                      read_end(entry, start, &area->start, &area->start_point) &&
                      read_end(entry, end, &area->end, &area->end_point);
    area->kind = (uint8_t)index;
    return read;
}

static void write_end(uint32_t address, uint8_t point, buffer *text) {
    buffer_printf(text, ", 0x%" PRIx32 "%s%s", address, point != PQB_POINT_NONE ? " + " : "",
                  points[point]);
}

void board_areas_write(const board *target, buffer *text) {
    buffer_printf(text, "[areas]\n");
    for (uint32_t i = 0; i < target->area_count; i++) {
        const board_area *area = &target->areas[i];
        buffer_printf(text, "%" PRIu32 " = %s", i + 1, kinds[area->kind]);
        write_end(area->start, area->start_point, text);
        write_end(area->end, area->end_point, text);
        if (area->since != 0) {
            buffer_printf(text, ", " SINCE "%" PRIu32, area->since);
        }
        buffer_printf(text, "\n");
    }
}
