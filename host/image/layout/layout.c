#include "host/image/layout/layout.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/error.h"
#include "host/image/layout/request.h"
#include "lib/format/layout.h"

const board *layout_board(const char *board_name, const char *path) {
    const board *named = board_find(board_name);
    if (named == NULL || path == NULL) {
        return named;
    }
    layout_request request;
    return layout_file_read(path, board_name != NULL ? named : NULL, &request)
               ? layout_plan(&request)
               : NULL;
}

bool layouts_equal(const pqb_layout *a, const pqb_layout *b) {
    const size_t rest = offsetof(pqb_layout, primary); /* padding comes before it */
    return a->sector_size == b->sector_size && a->write_unit == b->write_unit &&
           a->erased == b->erased &&
           memcmp((const uint8_t *)a + rest, (const uint8_t *)b + rest, sizeof *a - rest) == 0;
}

typedef struct variant {
    board board;
    const struct variant *next;
} variant;

const board *board_with_layout(const board *base, const pqb_layout *layout) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static const variant *variants;
    if (layouts_equal(&base->layout, layout)) {
        return base;
    }
    pthread_mutex_lock(&lock);
    const variant *found = variants;
    while (found != NULL &&
           (found->board.name != base->name || !layouts_equal(&found->board.layout, layout))) {
        found = found->next;
    }
    if (found == NULL) {
        buffer memory = {0};
        variant *added = (variant *)buffer_extend(&memory, 0, sizeof *added);
        *added = (variant){*base, variants};
        added->board.layout = *layout;
        found = variants = added;
    }
    pthread_mutex_unlock(&lock);
    return &found->board;
}

uint32_t layout_pmp_entries(const board *target, pqb_handoff handoff) {
    pqb_memory_map map;
    target->memory_map(&target->layout, &map);
    uint32_t most = 0;
    for (int trial = 0; trial <= 1; trial++) {
        pqb_pmp pmp;
        if (!pqb_pmp_plan(&pmp, &map, handoff, trial)) {
            return 0;
        }
        for (uint32_t i = most; i < PQB_PMP_ENTRIES; i++) {
            most = pmp.config[i] != 0 ? i + 1 : most;
        }
    }
    return most;
}

bool layout_install(const board *target, const char *path, buffer *bootloader) {
    const board *shipped = board_find(target->name);
    if (target == shipped) {
        return true;
    }
    /* The record is a word-aligned constant, wherever the linker put it. */
    static const pqb_layout_record wanted = {.mark = PQB_LAYOUT_MARK};
    for (size_t at = 0; at + sizeof wanted <= bootloader->size; at += 4) {
        pqb_layout_record *record = (pqb_layout_record *)(bootloader->data + at);
        if (memcmp(record->mark, wanted.mark, sizeof wanted.mark) == 0 &&
            layouts_equal(&record->layout, &shipped->layout)) {
            record->layout = target->layout;
            return true;
        }
    }
    return FAIL(ERROR_INPUT, "%s: it has no layout record of this pqboot's version", path);
}

static int by_offset(const void *a, const void *b) {
    const uint32_t first = ((const layout_row *)a)->region.offset;
    const uint32_t second = ((const layout_row *)b)->region.offset;
    return (first > second) - (first < second);
}

size_t layout_rows(const board *target, layout_row rows[LAYOUT_MAX_ROWS]) {
    const pqb_layout *layout = &target->layout;
    const layout_row own[] = {
        {"bundle 0", layout->bundles[0], false},
        {"bundle 1", layout->bundles[1], false},
        {"prepared keys", layout->tables, false},
        {"primary slot", layout->primary, false},
        {"spare", {layout->secondary.offset - layout->spare_size, layout->spare_size}, false},
        {"secondary slot", layout->secondary, false},
        {"journal", layout->journal, false},
    };
    size_t count = sizeof own / sizeof own[0];
    memcpy(rows, own, sizeof own);
    if (target->esp != NULL) {
        rows[count++] = (layout_row){"loader", {0, ESP_LOADER_FLASH_SIZE}, false};
        rows[count++] = (layout_row){"bootloader", {ESP_STAGE, ESP_BUNDLES - ESP_STAGE}, false};
    }
    for (size_t i = 0; i < PQB_MAX_PARTITIONS && layout->partitions[i].region.size != 0; i++) {
        rows[count] = (layout_row){.region = layout->partitions[i].region, .is_partition = true};
        snprintf(rows[count++].name, sizeof rows->name, "%s", layout->partitions[i].name);
    }
    qsort(rows, count, sizeof *rows, by_offset);
    return count;
}
