/* Sleeps into its wake program, wake.c, which counts wakes in RTC RAM. Every so often it checks in,
 * and installs what is offered. A new version keeps itself only once it has reached the server. */
#include <inttypes.h>

#include "esp_attr.h"
#include "esp_event.h"
#include "esp_log.h"
#include "esp_netif.h"
#include "nvs_flash.h"
#include "pqboot/app.h"
#include "pqboot/app_service.h"
#include "pqboot/app_wake.h"
#include "pqboot/ota.h"
#include "pqboot/udp_link.h"
#include "protocol_examples_common.h"

static const char tag[] = "sensor";

RTC_DATA_ATTR uint32_t wakes;
static bool online;

/* The link calls this once it has something to send. */
static bool go_online(void) {
    online = online || example_connect() == ESP_OK;
    pqb_app_feed_watchdog();
    return online;
}

static bool succeeds(const char *step, pqb_err result) {
    if (result != PQB_OK) {
        ESP_LOGW(tag, "no %s: reason 0x%X", step, (unsigned)result);
    }
    return result == PQB_OK;
}

/* The check-in restarts the chip for the bootloader's part, and goes on when it is called again. */
static void check_in(const pqb_link *link) {
    static const pqb_coap_settings settings = PQB_COAP_DEFAULTS;
    static pqb_ota ota;
    pqb_offer offer;
    pqb_ota_init(&ota, link, &settings, pqb_app_place());
    if (!succeeds("check-in", pqb_ota_check_in(&ota, &offer))) {
        return;
    }
    ESP_LOGI(tag, "checked in; offered %" PRIu32 " bytes", offer.size);
    if (pqb_app_status()->trial) {
        /* The next boot journals the confirmation, and its check-in reports it. */
        if (succeeds("confirmation", pqb_app_confirm())) {
            pqb_app_restart();
        }
    } else if (offer.size != 0 && succeeds("download", pqb_ota_download(&ota, &offer, 0))) {
        pqb_app_restart();
    }
}

void app_main(void) {
    const pqb_status *status = pqb_app_status();
    /* A wake comes here whenever the wake program may not run, as on trial. */
    const bool woke = status->cause == PQB_CAUSE_WAKE;
    wakes += woke;
    ESP_LOGI(tag, "version %u.%u.%u, wake %" PRIu32 "%s", status->version.major,
             status->version.minor, status->version.revision, wakes,
             status->trial ? ", on trial" : "");
    if (status->may_check_in && (!woke || status->trial || wakes % CONFIG_SENSOR_WAKES == 0)) {
        pqb_udp_link udp;
        ESP_ERROR_CHECK(nvs_flash_init());
        ESP_ERROR_CHECK(esp_netif_init());
        ESP_ERROR_CHECK(esp_event_loop_create_default());
        check_in(pqb_udp_link_open(&udp, CONFIG_SENSOR_SERVER, CONFIG_SENSOR_PORT, go_online));
        pqb_udp_link_close(&udp);
    }
    if (online) {
        (void)example_disconnect();
    }
    pqb_app_sleep_into_wake_program(CONFIG_SENSOR_SLEEP_SECONDS * 1000);
}
