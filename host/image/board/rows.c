#include "host/image/board/rows.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/base/buffer.h"

static int by_offset(const void *a, const void *b) {
    const uint32_t first = ((const layout_row *)a)->region.offset;
    const uint32_t second = ((const layout_row *)b)->region.offset;
    return (first > second) - (first < second);
}

size_t layout_rows(const board *target, layout_row rows[LAYOUT_MAX_ROWS]) {
    const pqb_layout *layout = &target->layout;
    const pqb_region spare = {pqb_layout_point(layout, PQB_POINT_SPARE), layout->spare_size};
    const pqb_region boot = {target->boot_address - target->flash_address, target->boot_size};
    const pqb_region fuses = {target->fuses_address - target->flash_address, layout->sector_size};
    const layout_row own[] = {
        {"bundle 0", layout->bundles[0], false, "layout", "bundles"},
        {"bundle 1", layout->bundles[1], false, "layout", "bundles"},
        {"prepared keys", layout->tables, false, "layout", "tables"},
        {"primary slot", layout->primary, false, "layout", "primary"},
        {"spare", spare, false, "layout", "secondary"},
        {"secondary slot", layout->secondary, false, "layout", "secondary"},
        {"journal", layout->journal, false, "layout", "journal"},
    };
    size_t count = sizeof own / sizeof own[0];
    memcpy(rows, own, sizeof own);
    if (target->kind == BOARD_ESPRESSIF) {
        rows[count++] = (layout_row){"loader", {0, ESP_LOADER_ROOM}, false, "espressif", "loader"};
    }
    if (board_boots_from_flash(target)) {
        rows[count++] = (layout_row){"bootloader", boot, false, "bootloader", "address"};
    }
    if (board_has_fuses_in_flash(target)) {
        rows[count++] = (layout_row){"secret", fuses, false, "fuses", "address"};
    }
    for (size_t i = 0; i < PQB_MAX_PARTITIONS && layout->partitions[i].region.size != 0; i++) {
        rows[count] = (layout_row){.region = layout->partitions[i].region, .is_partition = true};
        snprintf(rows[count++].name, sizeof rows->name, "%s", layout->partitions[i].name);
    }
    qsort(rows, count, sizeof *rows, by_offset);
    return count;
}

static uint64_t end_of(const layout_row *row) {
    return (uint64_t)row->region.offset + row->region.size;
}

uint32_t layout_end(const board *target) {
    layout_row rows[LAYOUT_MAX_ROWS];
    const size_t count = layout_rows(target, rows);
    uint64_t end = pqb_layout_point(&target->layout, PQB_POINT_DATA_END);
    for (const layout_row *row = rows; row < rows + count; row++) {
        end = end_of(row) > end ? end_of(row) : end;
    }
    return (uint32_t)end;
}

char *layout_find_misplaced(const board *target, layout_row *row) {
    layout_row rows[LAYOUT_MAX_ROWS];
    const size_t count = layout_rows(target, rows);
    const uint32_t sector = target->layout.sector_size;
    const layout_row *before = NULL;
    for (size_t i = 0; i < count; i++) {
        *row = rows[i];
        if ((row->region.offset | row->region.size) % sector != 0) {
            return text_format("'%s' is not whole sectors of 0x%" PRIx32 " bytes", row->name,
                               sector);
        }
        if (end_of(row) > target->flash_size) {
            return text_format("'%s' does not fit in the flash", row->name);
        }
        if (row->region.size == 0) {
            continue;
        }
        if (before != NULL && row->region.offset < end_of(before)) {
            return text_format("'%s' overlaps '%s', which ends at offset 0x%" PRIx64, row->name,
                               before->name, end_of(before));
        }
        before = &rows[i];
    }
    return NULL;
}
