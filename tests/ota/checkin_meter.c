/* Checks in, and prints the instructions that this took, the monitor's included. The link's own are
 * left out, since it spends them on waiting. */
#include <stddef.h>

#include "examples/console.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"

static const pqb_link *board;
static uint32_t in_link;

static uint32_t instructions(void) {
    uintptr_t count = 0;
    __asm__ volatile("csrr %0, minstret" : "=r"(count) : : "memory");
    return (uint32_t)count;
}

static bool send_datagram(void *context, const uint8_t *datagram, uint32_t size) {
    in_link -= instructions();
    const bool sent = board->send(context, datagram, size);
    in_link += instructions();
    return sent;
}

static bool receive_datagram(void *context, uint8_t *datagram, uint32_t capacity,
                             uint32_t timeout_ms, uint32_t *size) {
    in_link -= instructions();
    const bool received = board->receive(context, datagram, capacity, timeout_ms, size);
    in_link += instructions();
    return received;
}

int main(void) {
    static const pqb_coap_settings settings = PQB_COAP_DEFAULTS;
    static pqb_ota ota;
    pqb_offer offer;
    board = pqb_board_link();
    if (board == NULL) {
        return 0;
    }
    const pqb_link link = {.send = send_datagram,
                           .receive = receive_datagram,
                           .milliseconds = board->milliseconds,
                           .context = board->context};
    const uint32_t start = instructions();
    pqb_ota_init(&ota, &link, &settings, pqb_app_place());
    const pqb_err result = pqb_ota_check_in(&ota, &offer);
    print_number(instructions() - start - in_link);
    print(result == PQB_OK ? " instructions; nothing to install\n" : " instructions; it failed\n");
    return 0;
}
