/* Leaves a virtio entropy device (virtio 1.1, 4.2.4 and 5.4) with a queue of buffers to fill, after
 * seeing it fill the first. The test compares `queue.used_index` with what it was then. */
#include "ports/qemu-virt/map.h"

#include <stdint.h>

#define REGISTER(offset) (*(volatile uint32_t *)(VIRT_DMA_DEVICES + 0x7000 + (offset)))

enum {
    PAGE_SIZE = 4096,
    BUFFERS = 128,
    DEVICE_WRITES = 2,

    GUEST_PAGE_SIZE = 0x28,
    QUEUE_SIZE = 0x38,
    QUEUE_ALIGN = 0x3C,
    QUEUE_PAGE = 0x40,
    QUEUE_NOTIFY = 0x50,
    STATUS = 0x70,
    STATUS_DRIVER_OK = 7,
};

typedef struct {
    struct {
        uint64_t address;
        uint32_t size;
        uint16_t flags;
        uint16_t next;
    } descriptors[BUFFERS];
    uint16_t available_flags;
    uint16_t available_index;
    uint16_t available[BUFFERS];
    uint8_t rest_of_page[PAGE_SIZE - 18 * BUFFERS - 4];
    uint16_t used_flags;
    uint16_t used_index;
    uint32_t used[2 * BUFFERS + 1];
} virtqueue;

static _Alignas(PAGE_SIZE) volatile virtqueue queue;
static uint32_t filled[BUFFERS];
static volatile uint16_t used_at_reset;

int main(void) {
    for (unsigned i = 0; i < BUFFERS; i++) {
        queue.descriptors[i].address = (uintptr_t)&filled[i];
        queue.descriptors[i].size = sizeof filled[i];
        queue.descriptors[i].flags = DEVICE_WRITES;
        queue.available[i] = (uint16_t)i;
    }
    queue.available_index = BUFFERS;
    REGISTER(GUEST_PAGE_SIZE) = PAGE_SIZE;
    REGISTER(QUEUE_SIZE) = BUFFERS;
    REGISTER(QUEUE_ALIGN) = PAGE_SIZE;
    REGISTER(QUEUE_PAGE) = (uintptr_t)&queue / PAGE_SIZE;
    REGISTER(STATUS) = STATUS_DRIVER_OK;
    REGISTER(QUEUE_NOTIFY) = 0;
    while (queue.used_index == 0) {
    }
    /* A busy host fills several at once. Reading a register waits until it has done so. */
    (void)REGISTER(STATUS);
    used_at_reset = queue.used_index;
    return 0;
}
