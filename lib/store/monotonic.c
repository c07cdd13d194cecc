#include "lib/store/monotonic.h"

#include "lib/crypto/guard.h"

uint32_t pqb_monotonic_rank(const pqb_device *device) {
    const pqb_port *port = device->port;
    return port->monotonic_read != NULL ? port->monotonic_read(port->context) : 0;
}

uint32_t pqb_monotonic_counter(const pqb_device *device, const pqb_state *state) {
    const pqb_port *port = device->port;
    const uint32_t floor = pqb_monotonic_rank(device);
    const uint32_t rank =
        state->previous_bundle.present ? state->previous_bundle.rank : state->bundle.rank;
    return port->counter_read != NULL
               ? port->counter_read(port->context, rank > floor ? rank : floor)
               : 0;
}

pqb_err pqb_monotonic_retire_older(const pqb_device *device, const pqb_state *state) {
    const pqb_port *port = device->port;
    const uint32_t rank = state->bundle.rank;
    const uint32_t floor = pqb_monotonic_rank(device);
    const uint32_t counter = pqb_monotonic_counter(device, state);
    PQB_CONFIRM(rank >= floor && state->counter >= counter);
    if (state->phase == PQB_PHASE_TRIAL) {
        return PQB_OK;
    }
    /* The counter goes first, so that the rank in force is never without one. A raise that fails is
     * tried at each boot, and until then the journal holds the value. */
    if (port->counter_raise != NULL && state->counter > counter) {
        (void)port->counter_raise(port->context, rank, state->counter);
    }
    if (port->monotonic_raise != NULL && rank > floor) {
        (void)port->monotonic_raise(port->context, rank);
    }
    return PQB_OK;
}
