/* An application on the simulated device that checks in under the `locked` hand-off. */
#ifndef PQB_TESTS_OTA_DEVICE_H
#define PQB_TESTS_OTA_DEVICE_H

#include "pqboot/app_service.h"
#include "pqboot/ota.h"
#include "tests/attest/fixture.h"

static pqb_ota ota;
static pqb_offer offer;
static uint32_t restarts; /* in the latest check-in */

static inline pqb_err run_application(const void *client) {
    const pqb_coap *coap = client;
    pqb_ota_init(&ota, coap->link, &coap->settings, pqb_app_place());
    return pqb_ota_check_in(&ota, &offer);
}

static inline pqb_err answer_mailbox(const void *nothing) {
    (void)nothing;
    pqb_service_answer_mailbox(&harness.service);
    return PQB_OK;
}

/* Runs the application, and the bootloader whenever that restarts the device. */
static inline pqb_err check_in_over(const pqb_link *link, pqb_coap_settings settings) {
    const pqb_coap client = {.link = link, .settings = settings};
    for (restarts = 0;; restarts++) {
        const pqb_err result = sim_run(run_application, &client);
        if (result != SIM_RESET) {
            return result;
        }
        assert_true(pqb_ota_is_checking_in(pqb_app_place()) && restarts < 3);
        restart(PQB_CAUSE_SOFTWARE);
        if (sim_run(answer_mailbox, NULL) == SIM_POWER_CUT) {
            return SIM_POWER_CUT;
        }
    }
}

#endif
