#include "host/image/input/segments.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/image/container.h"

enum {
    MAX_SEGMENTS = 1 << 18,
    MAX_GAP = 128 << 10, /* more than any alignment explains */
};

static segment *items_of(const segment_list *list) {
    return (segment *)(void *)list->items.data;
}

static size_t count_of(const segment_list *list) {
    return list->items.size / sizeof(segment);
}

static uint64_t end_of(const segment *item) {
    return item->address + item->size;
}

static const char *label_of(const segment *item) {
    return item->label[0] != '\0' ? item->label : "the segment";
}

void segments_free(segment_list *list) {
    buffer_free(&list->items);
    buffer_free(&list->bytes);
}

bool segments_add(segment_list *list, const char *label, uint64_t address, const void *data,
                  size_t size) {
    const size_t count = count_of(list);
    if (size > CONTAINER_MAX_FILE - list->bytes.size || count == MAX_SEGMENTS) {
        return FAIL(ERROR_INPUT, "%s: it loads more than the limit of %d bytes or %d segments",
                    list->path, CONTAINER_MAX_FILE, MAX_SEGMENTS);
    }
    if (address > UINT64_MAX - size) {
        return FAIL(ERROR_INPUT, "%s: a segment passes the end of the address space", list->path);
    }
    if (count > 0 && label[0] == '\0' && end_of(&items_of(list)[count - 1]) == address) {
        items_of(list)[count - 1].size += size;
    } else if (size > 0) {
        segment item = {.address = address, .size = size, .offset = list->bytes.size};
        snprintf(item.label, sizeof item.label, "%s", label);
        buffer_append(&list->items, &item, sizeof item);
    }
    buffer_append(&list->bytes, data, size);
    return true;
}

bool segments_exclude(segment_list *list, uint32_t address) {
    segment *items = items_of(list);
    for (size_t i = 0; i < count_of(list); i++) {
        if (items[i].address == address) {
            items[i] = items[count_of(list) - 1];
            list->items.size -= sizeof(segment);
            return true;
        }
    }
    return FAIL(ERROR_INPUT, "%s: no segment starts at 0x%08" PRIx32 ", so none can be left out",
                list->path, address);
}

static int by_address(const void *left, const void *right) {
    const uint64_t a = ((const segment *)left)->address;
    const uint64_t b = ((const segment *)right)->address;
    return (a > b) - (a < b);
}

bool segments_sort(segment_list *list) {
    segment *items = items_of(list);
    if (count_of(list) == 0) {
        return FAIL(ERROR_INPUT, "%s: it has nothing to load into flash", list->path);
    }
    qsort(items, count_of(list), sizeof *items, by_address);
    for (size_t i = 1; i < count_of(list); i++) {
        if (items[i].address < end_of(&items[i - 1])) {
            return FAIL(ERROR_INPUT, "%s: %s at 0x%08" PRIx64 " overlaps %s at 0x%08" PRIx64,
                        list->path, label_of(&items[i]), items[i].address, label_of(&items[i - 1]),
                        items[i - 1].address);
        }
    }
    return true;
}

static bool refuse_segment(const segment_list *list, const segment *item, const char *where) {
    return FAIL(ERROR_INPUT,
                "%s: %s at 0x%08" PRIx64 " (%zu bytes) is %s; leave it out with --exclude "
                "0x%08" PRIx64 ", or remove it with objcopy",
                list->path, label_of(item), item->address, item->size, where, item->address);
}

static bool starts_in(const segment *item, firmware_slot slot) {
    return item->address >= slot.address && item->address - slot.address < slot.size;
}

/* A signed image may have its trailer marks far away, at the slot's end. */
static bool is_signed(const segment_list *list) {
    const segment *first = items_of(list);
    return container_has_magic((span){list->bytes.data + first->offset, first->size});
}

void segments_move_if_marked(segment_list *list, uint32_t mark, firmware_slot slot) {
    segment *items = items_of(list);
    const bool moves = items->address < slot.size && items->size >= sizeof mark &&
                       memcmp(list->bytes.data + items->offset, &mark, sizeof mark) == 0;
    for (size_t i = 0; moves && i < count_of(list); i++) {
        items[i].address += slot.address;
    }
}

bool segments_check(const segment_list *list, firmware_slot slot) {
    const segment *items = items_of(list);
    size_t inside = 0;
    for (size_t i = 0; i < count_of(list); i++) {
        inside += starts_in(&items[i], slot) ? 1 : 0;
    }
    if (inside == 0) {
        return FAIL(ERROR_INPUT,
                    "%s: it is not linked for the primary slot at 0x%08" PRIx32 ": %s is at "
                    "0x%08" PRIx64 "; link it for the board, or give --board or --slot-address",
                    list->path, slot.address, label_of(items), items->address);
    }
    for (size_t i = 0; i < count_of(list); i++) {
        if (!starts_in(&items[i], slot)) {
            AUTO_TEXT where = text_format("outside the slot, 0x%08" PRIx32 " to 0x%08" PRIx64,
                                          slot.address, (uint64_t)slot.address + slot.size);
            return refuse_segment(list, &items[i], where);
        }
        const uint64_t gap = i > 0 ? items[i].address - end_of(&items[i - 1]) : 0;
        if (gap > MAX_GAP && !is_signed(list)) {
            AUTO_TEXT where = text_format("%" PRIu64 " KiB away from the rest", gap >> 10);
            return refuse_segment(list, &items[i], where);
        }
    }
    return true;
}

bool segments_flatten(const segment_list *list, uint8_t fill, buffer *out, uint64_t *address) {
    const segment *items = items_of(list);
    const uint64_t size = end_of(&items[count_of(list) - 1]) - items->address;
    if (size > CONTAINER_MAX_FILE) {
        return FAIL(ERROR_INPUT, "%s: its addresses span more than the limit of %d bytes",
                    list->path, CONTAINER_MAX_FILE);
    }
    *address = items->address;
    uint8_t *binary = buffer_extend(out, fill, (size_t)size);
    for (size_t i = 0; i < count_of(list); i++) {
        memcpy(binary + (items[i].address - *address), list->bytes.data + items[i].offset,
               items[i].size);
    }
    return true;
}
