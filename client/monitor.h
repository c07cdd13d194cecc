/* How the application's library reaches the monitor. */
#ifndef PQB_CLIENT_MONITOR_H
#define PQB_CLIENT_MONITOR_H

#include "pqboot/app_board.h"

static inline bool pqb_under_monitor(void) {
    return pqb_board.shared->status.handoff == PQB_HANDOFF_MONITOR;
}

/* Has the monitor answer a request, in place: `size` is the input's, and then the answer's. The
 * buffer is in the application's RAM or the shared pages. Only under the `monitor` hand-off. */
static inline pqb_err pqb_monitor_service(pqb_request request, uint32_t argument, void *buffer,
                                          uint32_t *size, uint32_t capacity) {
    const pqb_call_result result = pqb_board.monitor_call(PQB_CALL_SERVICE, request, argument,
                                                          (uintptr_t)buffer, *size, capacity);
    *size = (uint32_t)result.value;
    return (pqb_err)result.status;
}

#endif
