/* Recovery on the simulated device. A test queues requests, serves them all, and then goes through
 * the responses. */
#ifndef PQB_TESTS_RECOVERY_SESSION_H
#define PQB_TESTS_RECOVERY_SESSION_H

#include "tests/recovery/wire.h"
#include "tests/sim/sim.h"

extern buffer to_device;
extern buffer from_device;
/* See pqb_serial. Provisioning sets it to admit every upload at once. */
extern uint32_t session_prompt_size;

/* Provisions a device with version 1 and counter 1, under epoch 2, and boots it once. */
void provision(const sim_geometry *geometry);
span factory_image(void);

/* Powers on with the recovery input held, and returns the boot's result. */
pqb_err enter_recovery(void);

void request(wire_header header, cbor_item_t *body);

/* Gives the device all that is queued. Every earlier response must have been looked at. */
pqb_err serve(void);

/* The next response's body is this JSON, in which ' stands for ". Returns its header. */
wire_header expect_response(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
