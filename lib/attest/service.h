/* The services that the bootloader or its monitor gives an application. They know no board.
 *
 * They run after a boot has passed its image, one call at a time, and need the port's secret,
 * flash and retention RAM. They use at most PQB_SERVICE_STACK bytes of stack, and never
 * the boot's scratch, so the work area may overlay that. The signing cache takes the end of the
 * layout's `tables` region, which they write on first use.
 *
 * The work area and the stack hold secrets during a call, and a reset may interrupt it. So every
 * hand-off must wipe or hide both, whether or not its boot answered anything. */
#ifndef PQB_LIB_ATTEST_SERVICE_H
#define PQB_LIB_ATTEST_SERVICE_H

#include "lib/format/pmp.h"
#include "lib/store/store.h"

enum {
    PQB_SERVICE_WORK_SIZE = 26 * 1024,
    PQB_SERVICE_STACK = 3584,
};

typedef struct {
    _Alignas(8) uint8_t bytes[PQB_SERVICE_WORK_SIZE];
} pqb_service_work;

typedef struct {
    /* What the boot left. */
    pqb_store *store;
    pqb_status *status;
    const pqb_inputs *inputs;
    bool *request_waits; /* whether the mailbox holds a request that is yet to be answered */

    pqb_service_work *work;
    pqb_handoff handoff;
    const pqb_pmp_registers *pmp;
    /* Optional: the application's copy of `status`, whose threat levels are kept current. */
    pqb_status *shown;
    /* Optional: fills `out` from the board's random source, however poor. It gets port->context. */
    void (*entropy)(void *context, uint8_t out[PQB_ENTROPY_SIZE]);
} pqb_service;

/* The caller vouches that the application may read and write `capacity` bytes at `buffer`. */
typedef struct {
    uint32_t request; /* pqb_request */
    uint32_t argument;
    uint8_t *buffer; /* at any alignment */
    uint32_t size;   /* of the input, and afterwards of the answer: 0 on failure */
    uint32_t capacity;
} pqb_call;

/* Answers one request. It reads the buffer once, and writes only a finished answer to it. */
pqb_err pqb_service_answer(const pqb_service *service, pqb_call *call);

/* Serves the slot for short check-ins, and then any request that this boot found in the mailbox.
 * Call it before the application is given the status. */
void pqb_service_answer_mailbox(const pqb_service *service);

#endif
