#include <stddef.h>

#include "pqboot_rtos.h"

static const pqb_link *board_link;
static void (*pause_thread)(void);

/* With no time to wait, the board's link takes what has come and does not idle. */
static bool receive(void *context, uint8_t *datagram, uint32_t capacity, uint32_t timeout_ms,
                    uint32_t *size) {
    const uint32_t began = board_link->milliseconds(context);
    while (board_link->receive(context, datagram, capacity, 0, size)) {
        if (*size != 0 || board_link->milliseconds(context) - began >= timeout_ms) {
            return true;
        }
        pause_thread();
    }
    return false;
}

const pqb_link *pqb_rtos_board_link(void (*pause)(void)) {
    static pqb_link link;
    board_link = pqb_board_link();
    if (board_link == NULL) {
        return NULL;
    }
    pause_thread = pause;
    link = *board_link;
    link.receive = receive;
    return &link;
}
