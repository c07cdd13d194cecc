/* The line on which the bootloader offers serial recovery. */
#ifndef PQBOOT_PORT_SERIAL_H
#define PQBOOT_PORT_SERIAL_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    /* Waits for a byte. False ends recovery, as a board may want after a long silence. */
    bool (*read)(void *context, uint8_t *byte);
    void (*write)(void *context, const void *data, uint32_t size);
    void *context;
    /* The largest upload that the board admits before a client stops waiting for its last response.
     * A larger one is admitted at the reset. Leave it 0 on a real board. */
    uint32_t prompt_size;
} pqb_serial;

#endif
