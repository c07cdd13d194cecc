#include "host/lab/cycles/boot_trace.h"

#include "host/image/board/rows.h"
#include "host/provision/folder.h"

bool trace_boot(const char *device, cycle_count *count) {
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
                                   .end = board_image_address(target) + target->header_size};
    return trace_run(&request, count);
}
