/* Checks in, installs what is offered, confirms it, reports that, and powers off. Each restart
 * along the way begins again at main. */
#include <stddef.h>

#include "examples/console.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/ota.h"

/* For a fast link. A radio wants PQB_COAP_DEFAULTS, and perhaps smaller blocks. */
static const pqb_coap_settings settings = {
    .block_size = 1024, .least_ms = 20, .first_ms = 100, .longest_ms = 500, .patience_ms = 10000};

static const char *explain(pqb_err reason) {
    switch (reason) {
#define EXPLAIN(symbol, number, name, explanation)                                                 \
    case PQB_ERR_##symbol:                                                                         \
        return name " (" explanation ")";
        PQB_REASONS(EXPLAIN)
    default:
        return "unknown";
    }
}

/* Says why a step failed, if it did. */
static bool succeeds(const char *step, pqb_err result) {
    if (result != PQB_OK) {
        print("sensor: no ");
        print(step);
        print(": ");
        print(explain(result));
        print("\n");
    }
    return result == PQB_OK;
}

static void update(const pqb_link *link, pqb_ota_place *place) {
    static pqb_ota ota;
    pqb_offer offer;
    pqb_ota_init(&ota, link, &settings, place);
    if (!succeeds("check-in", pqb_ota_check_in(&ota, &offer))) {
        return;
    }
    if (offer.size == 0) {
        print("sensor: checked in; nothing to install\n");
        return;
    }
    print("sensor: checked in; offered ");
    print_number(offer.size);
    print(" bytes\n");
    if (succeeds("download", pqb_ota_download(&ota, &offer, 0))) {
        print("sensor: downloaded; restarting to install\n");
        pqb_app_restart();
    }
}

int main(void) {
    pqb_ota_place *place = pqb_app_place();
    const pqb_link *link = pqb_board_link();
    if (!pqb_ota_is_checking_in(place)) {
        print_greeting("sensor");
    }
    if (!succeeds("confirmation", pqb_app_confirm())) {
        return 1;
    }
    if (link == NULL) {
        print("sensor: no check-in: there is no link\n");
    } else if (pqb_app_status()->trial) {
        /* Evidence says "on trial" until a boot has journalled the confirmation. */
        print("sensor: confirmed; restarting to report that\n");
        pqb_app_restart();
    } else {
        update(link, place);
    }
    return 0;
}
