/* Updates over the air: the check-in, and the download of what it offers. */
#ifndef PQBOOT_OTA_H
#define PQBOOT_OTA_H

#include "pqboot/coap.h"
#include "pqboot/language.h"
#include "pqboot/offer.h"

PQB_BEGIN_DECLS

/* What must outlive a restart. Keep it in pqb_app_place(). Its fields are private. */
typedef struct {
    uint8_t seed[PQB_COAP_SEED_SIZE];
    uint8_t staged[32]; /* the blob whose install was last requested */
    uint8_t rejections; /* the status's count at that time */
    uint8_t seeded;
    uint8_t asked; /* the pqb_request whose answer is due */
} pqb_ota_place;

/* About 4.5 KiB. Its fields are private. */
typedef struct {
    pqb_coap coap;
    pqb_ota_place *place;
    PQB_ALIGNAS(4) uint8_t chunk[1024];
    uint8_t tags[1024];
} pqb_ota;

/* Readies `ota`, and sends nothing. Call it at every start. `link` and `place` must last as long as
 * `ota`. The settings, such as PQB_COAP_DEFAULTS, are copied. */
void pqb_ota_init(pqb_ota *ota, const pqb_link *link, const pqb_coap_settings *settings,
                  pqb_ota_place *place);

/* Reports to the server, and has the bootloader take its threat level. Most check-ins are short:
 * one datagram each way. The others are full, and carry the device's evidence. The offer's size is
 * 0 if there is nothing to install. A release that pqb_ota_download staged, and that is no longer
 * on offer, is cancelled.
 *
 * Under the `locked` hand-off a short one leaves the level for the next boot, and seldom restarts
 * the device. A full one restarts it two or three times. Call this again after each restart, before
 * any other asking call, and it carries on where it was. */
pqb_err pqb_ota_check_in(pqb_ota *ota, pqb_offer *offer);

/* Whether the device restarted in the middle of a check-in. */
bool pqb_ota_is_checking_in(const pqb_ota_place *place);

/* Stages an offered release, from the first sector that is not in the secondary slot already, and
 * requests its install. The next restart installs it. It takes the smallest that works of the
 * release's patches, its compressed image and its whole image.
 *
 * Unless `awake_ms` is 0, it returns PQB_ERR_DOWNLOAD_PAUSED at the first sector's end after that
 * time; in a patch, at the first from which it can resume cheaply, up to 24 KiB of it later.
 * The offer may be kept over sleep. After a power-on, check in again. */
pqb_err pqb_ota_download(pqb_ota *ota, const pqb_offer *offer, uint32_t awake_ms);

/* Does what pqb_ota_download does, but always with the whole image. An application that calls only
 * this one links no decoder, and its downloads do not show which release it ran. */
pqb_err pqb_ota_download_whole(pqb_ota *ota, const pqb_offer *offer, uint32_t awake_ms);

PQB_END_DECLS

#endif
