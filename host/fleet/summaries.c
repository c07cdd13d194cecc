#include "host/fleet/summaries.h"

#include "host/fleet/attempts.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "host/fleet/rejections.h"
#include "host/fleet/settings.h"
#include "host/fleet/tags.h"
#include "host/image/keys/key.h"
#include "lib/crypto/bytes.h"

enum {
    NO_SITUATION = 0,
    NO_BAND = -1,
};

typedef struct {
    int64_t situation;
    int64_t band;
} summary;

/* These three must take in all that the planner, rollout.h and device_filter.h read, but the id. A
 * change to them needs a migration that clears the situations, attempts and counts. */

static void append_report(const device_report *report, buffer *facts) {
    VALUES_APPEND(facts, DB_NUMBER(report->seen != 0), DB_NUMBER(report->failed),
                  AS_IN(SOFTWARE_FIELDS, report->runs), DB_NUMBER(report->floor),
                  DB_NUMBER(report->trial), DB_NUMBER(report->offered),
                  DB_NUMBER(report->peak.rank), IMAGE_KEYS_FIELDS(DB_BYTES, report->peak.keys),
                  DB_NUMBER(report->threat), DB_NUMBER(report->alarm != 0),
                  DB_NUMBER(report_is_crashing(report)), DB_NUMBER(report->silent != 0),
                  DB_NUMBER(report->ratchet));
}

/* What it came from the factory with counts only while it still runs that. */
static void append_device(const fleet_device *device, buffer *facts) {
    const bool has_image = same_digest(device->report.runs.image, device->first.image);
    const bool has_bundle = same_digest(device->report.runs.bundle, device->factory.bundle);
    VALUES_APPEND(facts, DB_BYTES(device->product_class), DB_BYTES(device->factory_class),
                  DB_BYTES(device->board), DB_BYTES(device->layout), DB_NUMBER(device->revoked),
                  DB_NUMBER(device->development), DB_NUMBER(has_image), DB_NUMBER(has_bundle),
                  DB_NUMBER((int64_t)strlen(device->tags)), DB_TEXT(device->tags));
    if (has_image || device->report.seen == 0) {
        VALUES_APPEND(facts, DB_BYTES(device->first.content));
    }
    if (has_image || has_bundle) {
        VALUES_APPEND(facts, AS_IN(KEYS_FIELDS, device->first.keys));
    }
}

static void append_rejections(const fleet *self, const fleet_device *device, rejections rejected,
                              buffer *facts) {
    for (size_t i = 0; i < rejected.count; i++) {
        const rejection *item = &rejected.items[i];
        const fleet_release *release = release_by_id(self, item->release);
        if (release == NULL || !report_is_beyond(&device->report, release)) {
            VALUES_APPEND(facts, DB_NUMBER(item->release), DB_NUMBER(item->reverted),
                          DB_NUMBER(item->reason), DB_NUMBER(item->strikes >= MAX_STRIKES),
                          DB_NUMBER(item->rank), DB_NUMBER(item->version));
        }
    }
}

static bool summarise(const fleet *self, const fleet_device *device, rejections rejected,
                      summary *out) {
    AUTO_BUFFER facts = {0};
    uint8_t digest[DIGEST_SIZE] = {0};
    append_report(&device->report, &facts);
    append_device(device, &facts);
    append_rejections(self, device, rejected, &facts);
    const bool done = hash_bytes("SHA256", facts.data, facts.size, digest);
    out->situation = (int64_t)(pqb_load_le32(digest) / 2) << 32 | pqb_load_le32(digest + 4) | 1;
    out->band = device->report.seen != 0 && !device->revoked ? device->report.battery : NO_BAND;
    return done;
}

static bool move_count(fleet *self, count_kind kind, int64_t from, int64_t to, int64_t none) {
    return from == to ||
           ((from == none || count_add(self, (count_key){.kind = kind, .subject = from}, -1)) &&
            (to == none || count_add(self, (count_key){.kind = kind, .subject = to}, 1)));
}

static bool move_counts(fleet *self, summary from, summary to) {
    return move_count(self, COUNT_SITUATION, from.situation, to.situation, NO_SITUATION) &&
           move_count(self, COUNT_BATTERY, from.band, to.band, NO_BAND);
}

bool summary_insert(fleet *self, const fleet_device *device) {
    summary fresh;
    AUTO_TEXT folded = text_fold(device->name);
    return summarise(self, device, (rejections){0}, &fresh) &&
           DB_RUN(self->db, "INSERT INTO summaries VALUES ($1, $2, $3, $4, $5, $6)",
                  DB_IN(DB_BYTES(device->id), DB_NUMBER(fresh.situation), DB_NUMBER(fresh.band),
                        DB_TEXT(folded), DB_TEXT(device->name), DB_TEXT(device->tags))) &&
           move_counts(self, (summary){NO_SITUATION, NO_BAND}, fresh);
}

bool summary_is_stale(const fleet_device *device) {
    AUTO_BUFFER before = {0};
    AUTO_BUFFER after = {0};
    append_report(&device->stored, &before);
    append_report(&device->report, &after);
    return device->has_rejected || device->stored.battery != device->report.battery ||
           memcmp(before.data, after.data, after.size) != 0;
}

static bool load(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], fleet_device *device,
                 rejection_list *rejected) {
    device_ref which = {.name = db_name(self->db)};
    memcpy(which.id, id, sizeof which.id);
    return device_get(self, &which, device) && rejections_of(self, id, rejected);
}

static bool update(fleet *self, const fleet_device *device, rejections rejected) {
    summary old = {0};
    summary fresh;
    if (!DB_RUN(self->db, "SELECT situation, band FROM summaries WHERE id = $1",
                DB_IN(DB_BYTES(device->id)),
                DB_OUT(DB_TO_NUMBER(old.situation), DB_TO_NUMBER(old.band))) ||
        !summarise(self, device, rejected, &fresh)) {
        return false;
    }
    return (old.situation == fresh.situation && old.band == fresh.band) ||
           (DB_RUN(
                self->db, "UPDATE summaries SET situation = $2, band = $3 WHERE id = $1",
                DB_IN(DB_BYTES(device->id), DB_NUMBER(fresh.situation), DB_NUMBER(fresh.band))) &&
            move_counts(self, old, fresh));
}

bool summary_refresh(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE]) {
    fleet_device device;
    AUTO_REJECTIONS rejected = {0};
    return load(self, id, &device, &rejected) &&
           update(self, &device, rejections_in(&rejected.found));
}

bool summary_save_labels(fleet *self, const fleet_device *device) {
    AUTO_TEXT folded = text_fold(device->name);
    return DB_RUN(self->db, "UPDATE summaries SET folded = $2, name = $3, tags = $4 WHERE id = $1",
                  DB_IN(DB_BYTES(device->id), DB_TEXT(folded), DB_TEXT(device->name),
                        DB_TEXT(device->tags))) &&
           summary_refresh(self, device->id);
}

static bool fill_one(fleet *self, const device_id *id) {
    fleet_device device = {0};
    AUTO_REJECTIONS rejected = {0};
    return load(self, id->bytes, &device, &rejected) &&
           update(self, &device, rejections_in(&rejected.found)) &&
           attempts_adopt(self, &device, rejections_in(&rejected.found));
}

static bool fill_all(fleet *self) {
    device_id id;
    AUTO_BUFFER ids = {0};
    bool done = DB_RUN(self->db, "SELECT id FROM summaries WHERE situation = 0 ORDER BY id",
                       DB_OUT(DB_TO_BYTES(id.bytes)), DB_COLLECT(id, &ids)) &&
                releases_load(self) && settings_load(self);
    for (size_t i = 0; done && i < ids.size / sizeof id; i++) {
        done = fill_one(self, (const device_id *)ids.data + i);
    }
    return done && counts_gather(self);
}

bool summaries_fill(db *in) {
    AUTO_FLEET self = {.db = in};
    const bool done = fill_all(&self);
    self.db = NULL;
    return done;
}
