#include <inttypes.h>
#include <string.h>

#include "host/cli/commands.h"
#include "host/cli/options.h"
#include "host/cli/output.h"
#include "host/image/board/rows.h"
#include "host/image/layout/layout.h"

static json_t *report_rows(const board *target) {
    layout_row rows[LAYOUT_MAX_ROWS];
    const size_t count = layout_rows(target, rows);
    json_t *regions = json_array();
    AUTO_TABLE table = table_new(2, "Offset\tAddress\tEnd\t>KiB\tRegion");
    for (const layout_row *row = rows; row < rows + count; row++) {
        if (target->kind == BOARD_QEMU && strcmp(row->name, "bootloader") == 0) {
            continue; /* no programmer needs to know */
        }
        const uint32_t address = target->flash_address + row->region.offset;
        table_cell(&table, "0x%08" PRIx32, row->region.offset);
        table_cell(&table, "0x%08" PRIx32, address);
        table_cell(&table, "0x%08" PRIx32, address + row->region.size);
        table_cell(&table, "%" PRIu32, row->region.size / 1024);
        table_cell(&table, "%s%s", row->is_partition ? "partition " : "", row->name);
        json_array_append_new(regions,
                              json_pack("{ss sb sI sI sI}", "name", row->name, "partition",
                                        row->is_partition, "offset", (json_int_t)row->region.offset,
                                        "address", (json_int_t)address, "size",
                                        (json_int_t)row->region.size));
    }
    output_table(&table);
    return regions;
}

/* NULL for a board whose description has no [ram]. */
static json_t *describe_ram(const board_ram *ram) {
    return ram->size == 0
               ? NULL
               : json_pack("{sI sI sI sI so*}", "start", (json_int_t)ram->start, "size",
                           (json_int_t)ram->size, "application", (json_int_t)ram->application,
                           "shared", (json_int_t)ram->shared, "hidden",
                           ram->hidden != 0 ? json_integer(ram->hidden) : NULL);
}

static void report(const board *target) {
    const pqb_layout *layout = &target->layout;
    const uint32_t link = board_image_address(target) + target->header_size;
    const uint32_t locked = board_pmp_entries(target, PQB_HANDOFF_LOCKED);
    const uint32_t monitor = board_pmp_entries(target, PQB_HANDOFF_MONITOR);
    output_text("The flash of %s:\n\n", target->name);
    json_t *regions = report_rows(target);
    output_text("\nApplications are linked at 0x%08" PRIx32 ". A signed image can have %" PRIu32
                " KiB.\nThe PMP takes up to %" PRIu32 " entries under locked, and %" PRIu32
                " under monitor.\n",
                link, pqb_layout_capacity(layout) / 1024, locked, monitor);
    output_json(json_pack(
        "{ss sI sI sI sI s{sI sI} so sI sI s{sI sI} so*}", "board", target->name, "sector_size",
        (json_int_t)layout->sector_size, "slot_size", (json_int_t)layout->primary.size, "capacity",
        (json_int_t)pqb_layout_capacity(layout), "link_address", (json_int_t)link, "pmp_entries",
        "locked", (json_int_t)locked, "monitor", (json_int_t)monitor, "regions", regions,
        "flash_address", (json_int_t)target->flash_address, "header_size",
        (json_int_t)target->header_size, "bootloader", "address", (json_int_t)target->boot_address,
        "size", (json_int_t)target->boot_size, "ram", describe_ram(&target->ram)));
}

static bool run(const cli_args *args) {
    board target;
    if (!layout_board(cli_value(args, "board"), args->operand_count > 0 ? args->operands[0] : NULL,
                      &target)) {
        return false;
    }
    report(&target);
    return true;
}

static const cli_option options[] = {
    {.name = "board", .values = BOARD_VALUES, .help = "the board (the file's, or else qemu-virt)"},
    {0},
};

const cli_command layout_command = {
    .name = "layout",
    .operands = "[FILE]",
    .summary = "Check a flash layout, and print its addresses",
    .details =
        "FILE sets the size of the slots and names data partitions. Without it, the board's\n"
        "own layout is printed. share/pqboot/example/layout.ini is one to start from.",
    .options = options,
    .run = run,
};
