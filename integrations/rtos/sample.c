/* What the samples of both systems do: confirm, check in, and install what is offered. Each restart
 * along the way begins here again. */
#include "sample.h"

#include <stddef.h>

#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"
#include "pqboot_rtos.h"

static void update(const sample_system *system, const pqb_link *link) {
    static const pqb_coap_settings settings = PQB_COAP_DEFAULTS;
    static pqb_ota ota;
    pqb_offer offer;
    pqb_ota_init(&ota, link, &settings, pqb_app_place());
    pqb_err result = pqb_ota_check_in(&ota, &offer);
    if (result != PQB_OK) {
        system->say("no check-in: ", pqb_rtos_reason(result));
    } else if (offer.size == 0) {
        system->say("checked in; ", "nothing to install");
    } else if ((result = pqb_ota_download(&ota, &offer, 0)) != PQB_OK) {
        system->say("no download: ", pqb_rtos_reason(result));
    } else {
        system->say("downloaded; ", "restarting to install");
        system->reboot();
    }
}

void sample_run(const sample_system *system) {
    const pqb_err confirmed = pqb_app_confirm();
    const pqb_link *link = pqb_rtos_board_link(system->pause);
    if (confirmed != PQB_OK) {
        system->say("no confirmation: ", pqb_rtos_reason(confirmed));
    } else if (link == NULL) {
        system->say("no check-in: ", "there is no link");
    } else if (pqb_app_status()->trial) {
        /* Evidence says "on trial" until a boot has journalled the confirmation. */
        system->say("confirmed; ", "restarting to report that");
        system->reboot();
    } else {
        update(system, link);
    }
    pqb_app_power_off();
}
