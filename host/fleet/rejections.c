#include "host/fleet/rejections.h"

#include <stdlib.h>

#include "host/fleet/admission.h"
#include "host/fleet/attempts.h"
#include "host/fleet/batches.h"
#include "host/fleet/columns.h"
#include "host/fleet/summaries.h"
#include "host/fleet/timeline.h"
#include "lib/verify/rules.h"

#define REJECTION_FIELDS(number, bytes, r)                                                         \
    bytes((r).device), number((r).release), number((r).reverted), number((r).reason),              \
        number((r).failures), number((r).strikes), number((r).rank), number((r).version)

/* The first bootloader gives one reason for a restart and for a power cut. */
static int64_t strikes_for_revert(const pqb_claims *claims) {
    switch (claims->rejection.reason) {
    case PQB_ERR_TRIAL_UNCONFIRMED:
        return pqb_rules_of(claims->bootloader) == PQB_RULES_FIRST ? 1 : MAX_STRIKES;
    case PQB_ERR_TRIAL_WATCHDOG:
    case PQB_ERR_TRIAL_FAULT:
    case PQB_ERR_TRIAL_EXPIRED:
        return MAX_STRIKES;
    default:
        return 1;
    }
}

/* A dropped file's label is only its claim, and every release was verified when it was stored. */
static int64_t strikes_for_drop(const fleet *self, const fleet_device *device,
                                const fleet_release *release, uint32_t reason) {
    const device_state now = device_state_of(self, device);
    const admission expected = admission_predict(device, &now, release);
    switch (reason) {
    case PQB_ERR_IMAGE_DIGEST:
    case PQB_ERR_IMAGE_ED25519:
    case PQB_ERR_IMAGE_EMPTY:
    case PQB_ERR_IMAGE_NOT_PQ:
    case PQB_ERR_BUNDLE_SIGNATURE:
        return 0;
    case PQB_ERR_FLASH_READ:
    case PQB_ERR_FLASH_WRITE:
        return 1;
    case PQB_ERR_BUNDLE_ROOT:
    case PQB_ERR_BUNDLE_NO_ROOM: /* the fleet does not know a device's fuses */
        return release_has_bundle(release) ? MAX_STRIKES : 0;
    default:
        return expected.is_guess ? MAX_STRIKES : 1;
    }
}

static bool insert(fleet *self, const fleet_device *device, const rejection *item) {
    rejection total = *item;
    return DB_RUN(self->db,
                  "INSERT INTO rejections VALUES ($1, $2, $3, $4, $5, $6, $7, $8) "
                  "ON CONFLICT (device, release_id) DO UPDATE SET reverted = $3, reason = $4, "
                  "failures = rejections.failures + $5, strikes = rejections.strikes + $6, "
                  "rank = $7, version = $8 RETURNING strikes",
                  DB_IN(AS_IN(REJECTION_FIELDS, *item)), DB_OUT(DB_TO_NUMBER(total.strikes))) &&
           count_add(self, (count_key){.kind = COUNT_REJECTIONS, .subject = llabs(item->release)},
                     1) &&
           timeline_record_rejection(self, device, item) && attempt_reject(self, &total);
}

static bool names(const pqb_claims *claims, const fleet_release *release) {
    const uint8_t *label = claims->rejection.reverted ? release_digest(release) : release->label;
    return memcmp(claims->rejection.label, label, PQB_LABEL_SIZE) == 0;
}

bool rejection_record(fleet *self, fleet_device *device, const pqb_claims *claims) {
    const fleet_release *offered = release_by_id(self, device->report.offered);
    rejection item = {.reverted = claims->rejection.reverted,
                      .reason = claims->rejection.reason,
                      .failures = 1,
                      .rank = device->report.runs.rank,
                      .version = device->report.runs.version};
    memcpy(item.device, device->id, sizeof item.device);
    device->has_rejected = true;
    if (item.reverted) {
        item.strikes = strikes_for_revert(claims);
    } else if (offered != NULL && names(claims, offered)) {
        item.strikes = strikes_for_drop(self, device, offered, claims->rejection.reason);
    }
    /* One bundle may be a release, and the extract of several others. */
    for (size_t i = 0; item.strikes != 0 && i < self->release_count; i++) {
        item.release = self->releases[i].id;
        if (names(claims, &self->releases[i]) && !insert(self, device, &item)) {
            return false;
        }
    }
    return true;
}

/* A drop says nothing of how the file would fare under another bundle, and a lone bundle's fate
 * depends on the image that it was tried with. */
bool rejection_withholds(const rejection *item, const fleet_release *release,
                         const software *runs) {
    return item != NULL && item->strikes >= MAX_STRIKES &&
           (item->reverted || item->rank == runs->rank) &&
           (release_has_image(release) || item->version == runs->version);
}

const rejection *rejection_find(rejections rejected, int64_t release) {
    for (size_t i = 0; i < rejected.count; i++) {
        if (rejected.items[i].release == release) {
            return &rejected.items[i];
        }
    }
    return NULL;
}

static void keep_row(void *context) {
    rejection_list *list = context;
    buffer_append(&list->found, &list->row, sizeof list->row);
}

bool rejections_of(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], rejection_list *list) {
    return DB_RUN(self->db, "SELECT * FROM rejections WHERE device = $1 ORDER BY release_id",
                  DB_IN({.bytes = id, .size = PQB_DEVICE_ID_SIZE}),
                  DB_OUT(AS_OUT(REJECTION_FIELDS, list->row)), .visit = keep_row, .context = list);
}

void rejection_list_free(rejection_list *list) {
    buffer_free(&list->found);
}

bool rejections_load(fleet *self, const device_id *ids, size_t count, buffer *found) {
    rejection item = {0};
    AUTO_BUFFER sql = {0};
    buffer_printf(&sql, "SELECT * FROM rejections WHERE device IN ");
    ids_append(self, ids, count, &sql);
    buffer_printf(&sql, " ORDER BY device, release_id");
    return DB_RUN(self->db, (const char *)sql.data, .once = true,
                  DB_OUT(AS_OUT(REJECTION_FIELDS, item)), DB_COLLECT(item, found));
}

typedef struct {
    int64_t release;
    buffer devices;
} retrying;

static bool retry_one(fleet *self, void *context, size_t index) {
    const retrying *work = context;
    fleet_device device = {0};
    memcpy(device.id, work->devices.data + index * sizeof device.id, sizeof device.id);
    return report_lock(self, &device) &&
           DB_RUN(self->db,
                  "UPDATE rejections SET strikes = 0 WHERE device = $1 AND abs(release_id) = $2",
                  DB_IN(DB_BYTES(device.id), DB_NUMBER(work->release))) &&
           summary_refresh(self, device.id);
}

bool rejections_retry(fleet *self, int64_t release) {
    retrying work = {.release = release};
    device_id id;
    int64_t rows = 0;
    const bool done =
        DB_RUN(self->db,
               "SELECT device FROM rejections WHERE release_id IN ($1, -$1) AND strikes != 0",
               DB_IN(DB_NUMBER(release)), DB_OUT(DB_TO_BYTES(id.bytes)),
               DB_COLLECT(id, &work.devices), .rows = &rows) &&
        fleet_in_batches(
            self, &(batched_change){.count = (size_t)rows, .step = retry_one, .context = &work});
    buffer_free(&work.devices);
    return done;
}
