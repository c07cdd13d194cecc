/* The services of the simulated device, behind the PMP layout of the default board. */
#ifndef PQB_TESTS_ATTEST_FIXTURE_H
#define PQB_TESTS_ATTEST_FIXTURE_H

#include "host/fleet/attest/evidence.h"
#include "lib/format/protocol.h"
#include "tests/sim/steps.h"

#define NONCE ((span){(const uint8_t *)"a nonce that has thirty-two byte", 32})

typedef struct {
    pqb_service service;
    pqb_service_work work;
    pqb_pmp_registers pmp;
    uint8_t buffer[PQB_MAILBOX_CAPACITY]; /* the application's */
    span answer;                          /* the last, in `buffer` */
} service_harness;

extern service_harness harness;

/* Sets the harness up as the bootloader does after a boot. */
void hand_off(pqb_handoff handoff);

/* A boot that must succeed, and then the `locked` hand-off. */
void restart(pqb_cause cause);

/* A new device that runs V1, after the `locked` hand-off. */
void start_services(void);

/* One call, which a power cut may end. */
pqb_err serve(pqb_request request, uint32_t argument, span input);

/* Evidence for NONCE, which must parse. It points into harness.buffer. */
evidence challenge(pqb_measure measure);

/* What a verifier expects of the device, if it runs `image` and is asked for NONCE. It is valid
 * until the next call. */
expectation expecting(span image);

/* Asserts that a challenge is answered, and that its evidence is trusted. */
evidence expect_trusted(span image);

#endif
