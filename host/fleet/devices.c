/* The tables of devices, their reports and their nonces. */
#include <string.h>

#include "host/fleet/attempts.h"
#include "host/fleet/catalogue.h"
#include "host/fleet/columns.h"
#include "host/fleet/silence.h"
#include "host/fleet/summaries.h"
#include "host/fleet/timeline.h"

#define FIRST_COLUMNS "first_image, first_content, " KEYS_COLUMNS
#define FIRST_FIELDS(number, bytes, f)                                                             \
    bytes((f).image), bytes((f).content), KEYS_FIELDS(number, bytes, (f).keys)
#define DEVICE_COLUMNS(table)                                                                      \
    table "id, class, factory_class, board, layout, handoff, " SOFTWARE_COLUMNS(                   \
        table) ", revoked, " FIRST_COLUMNS ", development"
#define DEVICE_FIELDS(number, bytes, d)                                                            \
    bytes((d).id), bytes((d).product_class), bytes((d).factory_class), bytes((d).board),           \
        bytes((d).layout), number((d).handoff), SOFTWARE_FIELDS(number, bytes, (d).factory),       \
        number((d).revoked), FIRST_FIELDS(number, bytes, (d).first), number((d).development)

/* clang-format off */
#define REPORT_COLUMNS(table) \
    "seen, failed, " SOFTWARE_COLUMNS(table) ", floor, trial, last_failure, mode, battery, " \
    "threat, stored_threat, alarm, offered, rejected, token, barrier, peak_rank, " \
    "peak_counter, peak_ed25519_key, peak_mldsa_keys, latest_token, latest_arrived, fell_to, " \
    "faults, fault_cause, fault_address, usual_gap, observed, silent, noted_battery, ratchet, " \
    "chain"
#define REPORT_VALUES \
    "$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, " \
    "$21, $22, $23, $24, $25, $26, $27, $28, $29, $30, $31, $32, $33, $34, $35, $36"
#define ALL_COLUMNS DEVICE_COLUMNS("d.") ", " REPORT_COLUMNS("r.") ", name, tags"
#define ALL_TABLES "devices d JOIN reports r ON r.id = d.id JOIN summaries s ON s.id = d.id"
#define ALL_OUT(d) \
    AS_OUT(DEVICE_FIELDS, d), AS_OUT(REPORT_FIELDS, (d).report), DB_TO_TEXT((d).name), \
    DB_TO_TEXT((d).tags)
/* clang-format on */
#define REPORT_FIELDS(number, bytes, r)                                                            \
    number((r).seen), number((r).failed), SOFTWARE_FIELDS(number, bytes, (r).runs),                \
        number((r).floor), number((r).trial), number((r).last_failure), number((r).mode),          \
        number((r).battery), number((r).threat), number((r).stored_threat), number((r).alarm),     \
        number((r).offered), number((r).rejected), bytes((r).token), number((r).barrier),          \
        number((r).peak.rank), number((r).peak.counter), IMAGE_KEYS_FIELDS(bytes, (r).peak.keys),  \
        bytes((r).trail.latest), number((r).trail.arrived), bytes((r).trail.fell_to),              \
        number((r).faults), number((r).fault_cause), number((r).fault_address),                    \
        number((r).interval), number((r).observed), number((r).silent), number((r).noted_battery), \
        number((r).ratchet), bytes((r).chain)

bool device_insert(fleet *self, const fleet_device *device, const uint8_t key[IDENTITY_KEY_SIZE]) {
    return DB_RUN(
               self->db,
               "INSERT INTO devices (" DEVICE_COLUMNS(
                   "") ", public_key) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, "
                       "$13, $14, $15, $16, $17, $18, $19, $20)",
               DB_IN(AS_IN(DEVICE_FIELDS, *device), {.bytes = key, .size = IDENTITY_KEY_SIZE})) &&
           DB_RUN(self->db, "INSERT INTO reports VALUES ($1, " REPORT_VALUES ")",
                  DB_IN(DB_BYTES(device->id), AS_IN(REPORT_FIELDS, device->report))) &&
           summary_insert(self, device);
}

#define UPDATED_COLUMNS "class, revoked, " SOFTWARE_COLUMNS("") ", " FIRST_COLUMNS ", development"

bool device_update(fleet *self, const fleet_device *device) {
    fleet_device locked = *device;
    return report_lock(self, &locked) &&
           DB_RUN(self->db,
                  "UPDATE devices SET (" UPDATED_COLUMNS ") = ($2, $3, $4, $5, $6, $7, $8, $9, "
                  "$10, $11, $12, $13, $14, $15) WHERE id = $1",
                  DB_IN(DB_BYTES(device->id), DB_BYTES(device->product_class),
                        DB_NUMBER(device->revoked), AS_IN(SOFTWARE_FIELDS, device->factory),
                        AS_IN(FIRST_FIELDS, device->first), DB_NUMBER(device->development))) &&
           summary_refresh(self, device->id);
}

void report_open(const fleet *self, fleet_device *device) {
    device->stored = device->report;
    device->has_rejected = false;
    device->report.failed = device_failed_checks(self, device);
}

/* On SQLite, the transaction already has the only lock. */
bool report_lock(fleet *self, fleet_device *device) {
    const char *sql = db_has_one_writer(self->db)
                          ? "SELECT " REPORT_COLUMNS("") " FROM reports WHERE id = $1"
                          : "SELECT " REPORT_COLUMNS("") " FROM reports WHERE id = $1 FOR UPDATE";
    if (!DB_RUN(self->db, sql, DB_IN(DB_BYTES(device->id)),
                DB_OUT(AS_OUT(REPORT_FIELDS, device->report)))) {
        return false;
    }
    report_open(self, device);
    return true;
}

/* A statement that waits for a lock sees the other tables as they were before, so this takes two.
 */
bool device_lock(fleet *self, fleet_device *device, int64_t *found) {
    return (db_has_one_writer(self->db) ||
            DB_RUN(self->db, "SELECT FROM reports WHERE id = $1 FOR UPDATE",
                   DB_IN(DB_BYTES(device->id)))) &&
           DB_RUN(self->db, "SELECT " ALL_COLUMNS " FROM " ALL_TABLES " WHERE d.id = $1",
                  DB_IN(DB_BYTES(device->id)), DB_OUT(ALL_OUT(*device)), .rows = found);
}

bool report_save(fleet *self, fleet_device *device) {
    silence_learn(&device->stored, &device->report);
    return timeline_record(self, device) &&
           DB_RUN(self->db,
                  "UPDATE reports SET (" REPORT_COLUMNS("") ") = (" REPORT_VALUES ") WHERE id = $1",
                  DB_IN(DB_BYTES(device->id), AS_IN(REPORT_FIELDS, device->report))) &&
           (!summary_is_stale(device) ||
            (summary_refresh(self, device->id) && attempts_review(self, device)));
}

/* Searching takes no lock, which matters in a large fleet. */
bool barriers_pull_back(fleet *self, int64_t now) {
    enum {
        AT_A_TIME = 1000
    };
    for (int64_t rows = AT_A_TIME; rows == AT_A_TIME;) {
        device_id id;
        AUTO_BUFFER ids = {0};
        AUTO_BUFFER sql = {0};
        if (!DB_RUN(self->db, "SELECT id FROM reports WHERE barrier > $1 LIMIT $2",
                    DB_IN(DB_NUMBER(now + 2 * CLOCK_TOLERANCE), DB_NUMBER(AT_A_TIME)),
                    DB_OUT(DB_TO_BYTES(id.bytes)), DB_COLLECT(id, &ids), .rows = &rows)) {
            return false;
        }
        buffer_printf(&sql, "UPDATE reports SET barrier = $1 WHERE id IN ");
        ids_append(self, (const device_id *)ids.data, (size_t)rows, &sql);
        if (rows != 0 && !DB_RUN(self->db, (const char *)sql.data, .once = true,
                                 DB_IN(DB_NUMBER(now + CLOCK_TOLERANCE)))) {
            return false;
        }
    }
    return true;
}

bool device_find(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE], fleet_device *device,
                 uint8_t key[IDENTITY_KEY_SIZE], bool *found) {
    int64_t rows = 0;
    const bool done =
        DB_RUN(self->db, "SELECT " ALL_COLUMNS ", public_key FROM " ALL_TABLES " WHERE d.id = $1",
               DB_IN({.bytes = id, .size = PQB_DEVICE_ID_SIZE}),
               DB_OUT(ALL_OUT(*device), {key, IDENTITY_KEY_SIZE}), .rows = &rows);
    *found = done && rows != 0;
    return done;
}

bool device_read_credential(fleet *self, const uint8_t id[PQB_DEVICE_ID_SIZE],
                            device_credential *credential) {
    return DB_RUN(self->db, "SELECT revoked, public_key FROM devices WHERE id = $1",
                  DB_IN({.bytes = id, .size = PQB_DEVICE_ID_SIZE}),
                  DB_OUT(DB_TO_NUMBER(credential->revoked), DB_TO_BYTES(credential->key)),
                  .rows = &credential->found);
}

bool device_get(fleet *self, const device_ref *which, fleet_device *device) {
    uint8_t key[IDENTITY_KEY_SIZE];
    bool found = false;
    return device_find(self, which->id, device, key, &found) &&
           (found || FAIL(ERROR_INPUT, "%s: that device is not enrolled", which->name));
}

bool devices_load(fleet *self, const device_id *ids, size_t count, buffer *devices) {
    fleet_device device = {0};
    AUTO_BUFFER sql = {0};
    buffer_printf(&sql, "SELECT " ALL_COLUMNS " FROM " ALL_TABLES " WHERE d.id IN ");
    ids_append(self, ids, count, &sql);
    buffer_printf(&sql, " ORDER BY d.id");
    return DB_RUN(self->db, (const char *)sql.data, .once = true, DB_OUT(ALL_OUT(device)),
                  DB_COLLECT(device, devices));
}

bool nonce_spend(fleet *self, const uint8_t nonce[PQB_CHECKIN_NONCE_SIZE], int64_t made,
                 int64_t *fresh) {
    return DB_RUN(self->db, "INSERT INTO spent_nonces VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  DB_IN(DB_NUMBER(made), {.bytes = nonce, .size = PQB_CHECKIN_NONCE_SIZE}),
                  .rows = fresh);
}

bool nonces_forget_before(fleet *self, int64_t made) {
    return DB_RUN(self->db, "DELETE FROM spent_nonces WHERE made < $1", DB_IN(DB_NUMBER(made)));
}
