#include "ports/qemu-virt/buses.h"

#include <stdint.h>

#include "ports/qemu-virt/map.h"

#define CONFIG(type, function, offset)                                                             \
    (*(volatile __typeof__(type) *)(uintptr_t)(VIRT_PCI_CONFIG + (function)*0x1000U + (offset)))

enum {
    VIRTIO_STRIDE = 0x1000,
    VIRTIO_STATUS = 0x70,

    PCI_FUNCTIONS = 256, /* eight for each slot */
    PCI_ID = 0x00,
    PCI_COMMAND = 0x04,
    PCI_COMMAND_IO = 0x01,
    PCI_BAR0 = 0x10,
    PCI_ID_SERIAL = 0x00021B36,
    LINK_FUNCTION = 8 * VIRT_LINK_SLOT,
};

/* fw_cfg is a bus master too, but each of its transfers ends within the store that starts it. */
void pqb_virt_stop_bus_masters(void) {
    for (uintptr_t i = 0; i < VIRT_VIRTIO_COUNT; i++) {
        *(volatile uint32_t *)(VIRT_DMA_DEVICES + i * VIRTIO_STRIDE + VIRTIO_STATUS) = 0;
    }
    /* A bridge that may not master the bus stops whatever lies behind it. */
    for (uint32_t function = 0; function < PCI_FUNCTIONS; function++) {
        CONFIG(uint16_t, function, PCI_COMMAND) = 0;
    }
}

void pqb_virt_link_assign(void) {
    if (CONFIG(uint32_t, LINK_FUNCTION, PCI_ID) == PCI_ID_SERIAL) {
        CONFIG(uint32_t, LINK_FUNCTION, PCI_BAR0) = VIRT_LINK - VIRT_PCI_IO;
        CONFIG(uint16_t, LINK_FUNCTION, PCI_COMMAND) = PCI_COMMAND_IO;
    }
}
