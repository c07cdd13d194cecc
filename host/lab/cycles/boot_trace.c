#include "host/lab/cycles/boot_trace.h"

#include "host/provision/folder.h"
#include "ports/qemu-virt/map.h"

enum {
    PAGE = 0x1000,
    PCI_CONFIG_SIZE = 256 * PAGE,
    FLASH_USED = VIRT_JOURNAL + VIRT_JOURNAL_SIZE,
};

bool trace_boot(const char *device, cycle_count *count) {
    AUTO_DEVICE folder = {0};
    if (!device_folder_open(&folder, device)) {
        return false;
    }
    /* A boot only switches the devices off, so plain memory can stand in for them. */
    const trace_range memory[] = {{VIRT_FLASH, FLASH_USED, folder.flash},
                                  {VIRT_FUSES, HARNESS_FUSES_SIZE, folder.fuses},
                                  {VIRT_RAM, VIRT_RAM_SIZE, folder.ram},
                                  {VIRT_DMA_DEVICES, VIRT_VIRTIO_COUNT * PAGE, NULL},
                                  {VIRT_PCI_CONFIG, PCI_CONFIG_SIZE, NULL},
                                  {0}};
    const trace_range filled[] = {memory[0], memory[1], memory[2], {0}};
    const trace_range data[] = {{VIRT_FLASH + VIRT_BOOT_SIZE, FLASH_USED - VIRT_BOOT_SIZE, NULL},
                                {0}};
    const trace_request request = {.name = device,
                                   .memory = memory,
                                   .filled = filled,
                                   .code = {VIRT_FLASH, VIRT_BOOT_SIZE, NULL},
                                   .data = data,
                                   .start = VIRT_FLASH,
                                   .end = VIRT_FLASH + VIRT_PRIMARY + VIRT_HEADER_SIZE};
    return trace_run(&request, count);
}
