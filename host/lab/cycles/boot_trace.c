#include "host/lab/cycles/boot_trace.h"

#include "host/image/board/rows.h"
#include "host/provision/folder.h"
#include "lib/format/wake_program.h"

/* The last wake left its program in RAM. */
static uint32_t wake_entry(const device_folder *folder) {
    const board_ram *ram = &folder->board.ram;
    pqb_wake_header header;
    for (uint32_t at = ram->application; at < ram->shared; at += PQB_WAKE_HEADER_SIZE) {
        if (pqb_wake_header_read(folder->ram + (at - ram->start), &header) &&
            header.address == at) {
            return at + PQB_WAKE_HEADER_SIZE;
        }
    }
    return 0;
}

bool trace_boot(const char *device, bool into_wake_program, cycle_count *count) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    const board *target = &folder.board;
    const uint32_t flash_used = layout_end(target);
    const uint32_t boot_end = target->boot_address + target->boot_size;
    const trace_range memory[] = {{target->flash_address, flash_used, folder.flash},
                                  {target->fuses_address, HARNESS_FUSES_SIZE, folder.fuses},
                                  {target->ram.start, target->ram.size, folder.ram},
                                  {0}};
    const trace_range data[] = {{boot_end, target->flash_address + flash_used - boot_end, NULL},
                                {0}};
    /* A boot only switches the devices off, so plain memory can stand in for them. */
    const trace_request request = {.name = device,
                                   .memory = memory,
                                   .filled = memory,
                                   .rest_is_memory = true,
                                   .code = {target->boot_address, target->boot_size, NULL},
                                   .data = data,
                                   .start = target->boot_address,
                                   .end = into_wake_program
                                              ? wake_entry(&folder)
                                              : board_image_address(target) + target->header_size};
    /* The application may have asked for its wake program, which a full boot must not heed. */
    uint32_t *wanted = &folder.shared->app_state.wake;
    const uint32_t asked = *wanted;
    *wanted = into_wake_program ? asked : 0;
    const bool traced = trace_run(&request, count);
    *wanted = asked;
    return traced;
}
