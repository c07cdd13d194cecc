/* What is done on the ESP32-C3 before an application or a wake program starts. */
#include "lib/crypto/bytes.h"
#include "ports/esp32/drivers.h"
#include "ports/esp32c3/app_state_copy.h"

_Static_assert(ESP_APP_STATE_COPY + sizeof(esp_app_state_copy) <= ESP_HIDDEN, "the copy must fit");

/* After deep sleep SRAM holds noise, which must not pass for a request or an answer. The boot then
 * zeroes that state and the mailbox, unless the status names the image that it is about to start.
 */
void pqb_esp_chip_restore_shared(bool slept) {
    esp_app_state_copy *kept = (esp_app_state_copy *)ESP_APP_STATE_COPY;
    pqb_shared *shared = &pqb_esp_shared;
    const bool is_kept = kept->magic == ESP_APP_STATE_SAVED;
    if (is_kept) {
        kept->magic = 0; /* a copy serves one wake */
    }
    if (!slept) {
        return;
    }
    pqb_fill(&shared->mailbox, 0, offsetof(pqb_mailbox, data));
    pqb_fill(&shared->status, 0, sizeof shared->status);
    if (is_kept) {
        pqb_copy(&shared->app_state, kept->words, sizeof shared->app_state);
        pqb_copy(&shared->status, &pqb_esp_hidden.status, sizeof shared->status);
    }
}

/* This chip has no APM. */
void pqb_esp_chip_confine_bus_masters(pqb_handoff handoff, bool for_wake_program) {
    (void)handoff;
    (void)for_wake_program;
}
